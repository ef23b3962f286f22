package jobs_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// estate is a project that someone has built in by hand. It keeps IDs by the names that they were given.
type estate struct {
	*jobstest.Portal
	t       *testing.T
	id      map[string]string
	offered *infra.Inventory
}

func emptyEstate(t *testing.T) *estate {
	e := &estate{Portal: jobstest.New(t), t: t, id: map[string]string{}}
	clouds, err := e.Read(t.Context()).Clouds()
	if err != nil {
		t.Fatal(err)
	}
	e.offered = clouds[0].Inventory("")
	return e
}

// newEstate has the server web, with all that a spec can name, on a port that Nova made.
func newEstate(t *testing.T) *estate {
	e := emptyEstate(t)
	public, _ := e.offered.ExternalNetwork("")
	e.post("router", "/network/v2.0/routers", `{"router": {"external_gateway_info": {"network_id": %q}}}`, public.ID)
	e.network("Prod Net", "10.1.0.0/24", true)
	e.post("group", "/network/v2.0/security-groups", `{"security_group": {"name": "web"}}`)
	e.rule(`"protocol": "tcp", "port_range_min": 22, "port_range_max": 22`)
	e.rule(`"protocol": "udp", "remote_group_id": "` + e.id["group"] + `"`)
	e.Outside(http.MethodPost, "/compute/v2.1/os-keypairs", `{"keypair": {"name": "my laptop", "public_key": "`+publicKey+`"}}`)
	e.volume("données", "")
	e.server("web", fmt.Sprintf(`"imageRef": %q, "networks": [{"uuid": %q}], "security_groups": [{"name": "web"}], "key_name": "my laptop"`,
		e.image(), e.id["Prod Net"]))
	e.post("", "/compute/v2.1/servers/"+e.id["web"]+"/os-volume_attachments", `{"volumeAttachment": {"volumeId": %q}}`, e.id["données"])
	return e
}

func (e *estate) post(name, path, body string, args ...any) {
	e.t.Helper()
	made := e.Outside(http.MethodPost, path, fmt.Sprintf(body, args...))
	if made == nil {
		e.t.Fatalf("POST %s: not found", path)
	}
	e.id[name], _ = made["id"].(string)
	e.RunFor(15 * time.Second)
}

func (e *estate) image() string {
	image, _ := e.offered.Image("debian-12")
	return image.ID
}

func (e *estate) network(name, cidr string, routed bool) {
	e.post(name, "/network/v2.0/networks", `{"network": {"name": %q}}`, name)
	e.subnet(name, cidr)
	if routed {
		e.Outside(http.MethodPut, "/network/v2.0/routers/"+e.id["router"]+"/add_router_interface", `{"subnet_id": "`+e.id["subnet"]+`"}`)
	}
}

func (e *estate) subnet(network, cidr string) {
	e.post("subnet", "/network/v2.0/subnets", `{"subnet": {"network_id": %q, "cidr": %q, "ip_version": 4, "dns_nameservers": ["192.0.2.53"]}}`, e.id[network], cidr)
}

func (e *estate) rule(terms string) {
	e.post("", "/network/v2.0/security-group-rules", `{"security_group_rule": {"security_group_id": %q, "direction": "ingress", %s}}`, e.id["group"], terms)
}

func (e *estate) volume(name, image string) {
	if image != "" {
		image = `, "imageRef": "` + image + `"`
	}
	e.post(name, "/volume/v3/{project}/volumes", `{"volume": {"name": %q, "size": 5, "availability_zone": "zone-a"%s}}`, name, image)
}

func (e *estate) server(name, fields string) {
	flavor, _ := e.offered.Flavor("m1.small")
	e.post(name, "/compute/v2.1/servers", `{"server": {"name": %q, "flavorRef": %q, "availability_zone": "zone-a", %s}}`, name, flavor.ID, fields)
}

// bootFromVolume makes a server whose system disk Nova deletes with it.
func (e *estate) bootFromVolume(name, more string) {
	e.volume("root", e.image())
	e.server(name, fmt.Sprintf(`"networks": [{"uuid": %q}], "block_device_mapping_v2": [%s
		{"uuid": %q, "boot_index": 0, "source_type": "volume", "destination_type": "volume", "delete_on_termination": true}]`,
		e.id["Prod Net"], more, e.id["root"]))
}

// importable has the project read afresh for a team.
func (e *estate) importable(team string) (found *intake.Importable) {
	e.t.Helper()
	for _, maxAge := range []time.Duration{0, time.Hour} {
		var err error
		if found, err = e.Intake.Importable(e.t.Context(), models.System, team, maxAge); err != nil {
			e.t.Fatal(err)
		}
		e.Drain()
	}
	return found
}

// importAll also checks that neither the import nor the sweeps after it change anything.
func (e *estate) importAll() (names []string) {
	e.t.Helper()
	from := len(e.Cloud.Calls())
	items := intake.Items(e.importable(models.DefaultTeam).Candidates)
	e.Succeed(e.Apply(items...))
	e.RunFor(2 * jobstest.SweepInterval)
	if calls := changes(e.Portal, from); len(calls) > 0 {
		e.t.Fatalf("the import changed the cloud: %v", calls)
	}
	for _, item := range items {
		if names = append(names, item.Name); e.Resource(item.Name).State != models.ResourceReady {
			e.t.Fatalf("after a sweep %s is %s", item.Name, e.Resource(item.Name).State)
		}
	}
	return names
}
