package jobs_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// whereabouts has each type's name in the simulator's census, and the path that an ID completes.
var whereabouts = map[infra.Type]struct{ counted, path string }{
	"network":             {"network", "/network/v2.0/networks/"},
	"existing_network":    {"", "/network/v2.0/networks/"},
	"subnet":              {"subnet", "/network/v2.0/subnets/"},
	"router":              {"router", "/network/v2.0/routers/"},
	"router_interface":    {"router_interface", "/network/v2.0/ports/"},
	"security_group":      {"security_group", "/network/v2.0/security-groups/"},
	"security_group_rule": {"security_group_rule", "/network/v2.0/security-group-rules/"},
	"port":                {"port", "/network/v2.0/ports/"},
	"floating_ip":         {"floatingip", "/network/v2.0/floatingips/"},
	"keypair":             {"keypair", "/compute/v2.1/os-keypairs/"},
	"server":              {"server", "/compute/v2.1/servers/"},
	"volume":              {"volume", "/volume/v3/{project}/volumes/"},
	"volume_attachment":   {"attachment", "/volume/v3/{project}/volumes/"},

	"image":                   {"image", "/image/v2/images/"},
	"server_image":            {"image", "/image/v2/images/"},
	"volume_image":            {"image", "/image/v2/images/"},
	"volume_snapshot":         {"snapshot", "/volume/v3/{project}/snapshots/"},
	"floating_ip_association": {"", "/network/v2.0/floatingips/"},
	"server_interface":        {"", "/network/v2.0/ports/"},

	"load_balancer":     {"loadbalancer", "/load-balancer/v2/lbaas/loadbalancers/"},
	"listener":          {"listener", "/load-balancer/v2/lbaas/listeners/"},
	"balancer_pool":     {"lb_pool", "/load-balancer/v2/lbaas/pools/"},
	"health_monitor":    {"healthmonitor", "/load-balancer/v2/lbaas/healthmonitors/"},
	"member":            {"member", "/load-balancer/v2/lbaas/pools/{parent}/members/"},
	"dns_record":        {"recordset", "/dns/v2/zones/{parent}/recordsets/"},
	"catalog_service":   {"catalog_service", "/identity/v3/services/"},
	"catalog_endpoint":  {"catalog_endpoint", "/identity/v3/endpoints/"},
	"container":         {"container", "/object-store/v1/AUTH_{project}/"},
	"database_instance": {"database_instance", "/database/v1.0/{project}/instances/"},
	"container_key":     {"container_key", "/object-store/v1/AUTH_{project}/{parent}?key="},
	"database_user":     {"database_user", "/database/v1.0/{project}/instances/{parent}/users/"},
	"server_metadata":   {"", "/compute/v2.1/servers/"},

	"project":                {"project", "/identity/v3/projects/"},
	"project_access":         {"", "/identity/v3/projects/"},
	"user":                   {"user", "/identity/v3/users/"},
	"role_grant":             {"role_grant", "/identity/v3/"},
	"application_credential": {"application_credential", "/identity/v3/users/{user}/application_credentials/"},
	"server_group":           {"server_group", "/compute/v2.1/os-server-groups/"},
	"compute_quota":          {"compute_quota", "/compute/v2.1/os-quota-sets/"},
	"volume_quota":           {"volume_quota", "/volume/v3/{project}/os-quota-sets/"},
	"network_quota":          {"network_quota", "/network/v2.0/quotas/"},
}

// standing returns the team's resources by ID, and their rows without the tombstones.
func standing(t *testing.T, p *jobstest.Portal) (map[string]*models.Resource, []*models.Object) {
	t.Helper()
	db := p.Read(context.WithoutCancel(t.Context()))
	page, err := db.Resources(p.Default.ID, models.ResourceFilter{})
	if err != nil {
		t.Fatal(err)
	}
	resources := map[string]*models.Resource{}
	for _, resource := range page.Items {
		resources[resource.ID] = resource
	}
	rows, err := db.Objects(slices.Collect(maps.Keys(resources))...)
	if err != nil {
		t.Fatal(err)
	}
	return resources, rows
}

// audit holds the rows against the cloud, which it reads with none of the drivers' code. Each object
// of a ready resource must be there under its recorded ID and as its params say, and the cloud must
// hold nothing that no row has, apart from what is counted in `foreign`.
func audit(t *testing.T, p *jobstest.Portal, foreign census) (findings []string) {
	t.Helper()
	resources, rows := standing(t, p)
	ids, claimed, surplus := map[infra.Ref]string{}, map[string]bool{}, p.Cloud.Census()
	for _, row := range rows {
		if row.Wanted || ids[row.Ref] == "" {
			ids[row.Ref] = row.CloudID
		}
	}
	for _, row := range rows {
		at, known := whereabouts[row.Type]
		if !known {
			t.Fatalf("add %s to whereabouts", row.Type)
		}
		var view map[string]any
		if row.CloudID != "" {
			user := ids[infra.NewRef(cmp.Or(resources[row.ResourceID].Identity, row.Ref.Resource()), "user")]
			path := strings.NewReplacer("{user}", user, "{parent}", row.Facts.Parent).Replace(at.path) + row.CloudID
			if row.Type == "keypair" && user != "" {
				path += "?user_id=" + user
			}
			if strings.HasPrefix(at.path, "/object-store/") && row.HomeID != "" {
				surplus[at.counted]-- // Swift shows it only to its own project, so it is only counted
				continue
			}
			view = p.Outside(http.MethodGet, path, "")
		}
		if link, ok := row.Params.(*infra.Attachment); ok && (ids[link.Server] == "" || !mentions(view["attachments"], ids[link.Server]) && view["status"] != "reserved") {
			view = nil
		}
		if key := at.counted + row.CloudID; view != nil && at.counted != "" && !claimed[key] {
			claimed[key] = true
			surplus[at.counted]--
		}
		switch {
		case resources[row.ResourceID].State != models.ResourceReady:
		case view == nil:
			findings = append(findings, fmt.Sprintf("missing: %s (%s)", row.Ref, row.CloudID))
		case !row.Settled() || !asAsked(row.Params, view, ids) || !routesAsAsked(row.Params, view, rows):
			findings = append(findings, fmt.Sprintf("differs: %s is %s, wants %+v and has %v", row.Ref, row.State, row.Params, view))
		}
	}
	for _, counted := range slices.Sorted(maps.Keys(surplus)) {
		// A quota that is found to be as asked, since that is the default, has no record in the cloud.
		if extra := surplus[counted] - foreign[counted]; extra > 0 || extra < 0 && !strings.HasSuffix(counted, "_quota") {
			findings = append(findings, fmt.Sprintf("no row: %d of the type %s", extra, counted))
		}
	}
	return findings
}

func asAsked(params infra.Params, view map[string]any, ids map[infra.Ref]string) bool {
	switch want := params.(type) {
	case *infra.Network:
		return want.Physical == (view["provider:network_type"] == "vlan")
	case *infra.ProjectQuota:
		for key, limit := range want.Limits {
			name := map[string]string{"servers": "instances", "vcpus": "cores", "ram_gb": "ram", "volume_gb": "gigabytes", "public_ips": "floatingip"}[key]
			if key == "ram_gb" {
				limit *= 1024
			}
			if view[name] != float64(limit) {
				return false
			}
		}
		return true
	case *infra.Container:
		return containerAsAsked(want, view)
	case *infra.ContainerKey:
		return view["X-Container-Meta-Temp-Url-Key-2"] != nil
	case *infra.DatabaseLogin:
		return mentions(view["databases"], infra.DatabaseName)
	case *infra.Database:
		return databaseAsAsked(want, view)
	case *infra.Subnet:
		return view["cidr"] == want.CIDR && fmt.Sprint(view["dns_nameservers"]) == fmt.Sprint(want.DNS)
	case *infra.Association:
		return view["port_id"] == ids[want.Port]
	case *infra.Interface:
		return view["device_id"] == ids[want.Server]
	case *infra.Port:
		groups, _ := view["security_groups"].([]any)
		return len(groups) == max(1, len(want.Groups)) && mentions(view["fixed_ips"], want.Address) &&
			!slices.ContainsFunc(want.Groups, func(group infra.Ref) bool { return !mentions(groups, ids[group]) })
	case *infra.Server:
		return infra.PowerOf(fmt.Sprint(view["status"])) == cmp.Or(want.Power, "running") && mentions(view["flavor"], want.Flavor)
	case *infra.FetchedImage:
		return view["status"] == "active" && view["min_disk"] == float64(want.MinDiskGB)
	case *infra.ServerImage, *infra.VolumeImage:
		return view["status"] == "active"
	case *infra.Volume:
		size, _ := view["size"].(float64)
		return int(size) >= want.SizeGB
	default:
		return true
	}
}

func mentions(value any, id string) bool { return strings.Contains(fmt.Sprint(value), id) }
