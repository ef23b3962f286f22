package jobs_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f test"

type census = map[string]int

func item(name string, s spec.Spec) intake.Item { return intake.Item{Name: name, Spec: s} }

func network() intake.Item { return item("net", &spec.Network{CIDR: "10.42.0.0/24"}) }

func volume(name string, gb int) intake.Item { return item(name, &spec.Volume{SizeGB: gb}) }

func group(name string, ports ...string) intake.Item {
	s := new(spec.SecurityGroup)
	for _, port := range ports {
		s.Rules = append(s.Rules, spec.Rule{Ports: port})
	}
	return item(name, s)
}

func server(name string, edit func(*spec.Server)) intake.Item {
	s := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}
	if edit != nil {
		edit(s)
	}
	return item(name, s)
}

// environment is three servers with a volume and a public address each.
func environment() (items []intake.Item, names []string) {
	items = []intake.Item{network(), group("web", "22", "443")}
	for i := range 3 {
		data := fmt.Sprint("data-", i)
		items = append(items, volume(data, 1), server(fmt.Sprint("node-", i), func(s *spec.Server) {
			s.Zone, s.SecurityGroups, s.PublicIP, s.Volumes = "zone-b", []string{"web"}, true, []string{data}
		}))
	}
	for _, item := range items {
		names = append(names, item.Name)
	}
	return items, names
}

var wholeEnvironment = census{
	"network": 1, "subnet": 1, "router": 1, "router_interface": 1, "security_group": 1, "security_group_rule": 2,
	"port": 3, "floatingip": 3, "server": 3, "volume": 3, "attachment": 3,
}

func wantCloud(t *testing.T, p *jobstest.Portal, want census) {
	t.Helper()
	if diff := cmp.Diff(want, p.Cloud.Census(), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("the cloud (-want +got):\n%s", diff)
	}
}

func TestAnEnvironmentComesAndGoes(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		items, names := environment()
		request := p.Succeed(p.Apply(items...))
		if request.Progress.Done != 22 || request.Progress.Total != 22 {
			t.Errorf("progress = %+v, want 22 of 22", request.Progress)
		}
		wantCloud(t, p, wholeEnvironment)
		outputs := p.Resource("node-1").Outputs
		if outputs["zone"] != "zone-b" || outputs["server_id"] == "" || outputs["private_ip"] == "" || outputs["public_ip"] == "" {
			t.Errorf("outputs = %v", outputs)
		}
		p.Succeed(p.Delete(names...))
		wantCloud(t, p, nil)
	})
}

// changes lists the calls that changed something since call number `from`, with IDs left out.
func changes(p *jobstest.Portal, from int) (calls []string) {
	for _, call := range p.Cloud.Calls()[from:] {
		if call.Method != http.MethodGet && call.Service != simcloud.Identity {
			calls = append(calls, call.Method+" "+strings.Trim(pathNoise.ReplaceAllString(call.Path, ""), "/"))
		}
	}
	return calls
}

var pathNoise = regexp.MustCompile(`^/\w+/v[\d.]+|/[0-9a-f-]{32,}|/[\w-]+-slipway-.*|/(files-|box-store-|app_)[0-9a-f]{12}`)

func TestWhatGoesWithItsParentCostsNoCall(t *testing.T) {
	p := jobstest.New(t)
	items, names := environment()
	p.Succeed(p.Apply(items...))
	from := len(p.Cloud.Calls())
	p.Succeed(p.Delete(names...))
	for _, call := range changes(p, from) {
		if strings.Contains(call, "subnets") || strings.Contains(call, "rules") || strings.Contains(call, "attachments") {
			t.Errorf("needless call: %s", call)
		}
	}
}

func TestUpdatesInPlace(t *testing.T) {
	with := func(edit func(*spec.Server)) intake.Item {
		return server("vm", func(s *spec.Server) {
			s.SecurityGroups, s.Volumes, s.SSHKey, s.BootDiskGB = []string{"web"}, []string{"data"}, publicKey, 5
			edit(s)
		})
	}
	unchanged := func(*spec.Server) {}
	for name, test := range map[string]struct {
		item intake.Item
		want []string
	}{
		"the same again": {with(unchanged), nil},
		"its own zone":   {with(func(s *spec.Server) { s.Zone = "zone-a" }), nil},
		"a rule":         {group("web", "22", "8443"), []string{"DELETE security-group-rules", "POST security-group-rules"}},
		"DNS":            {item("net", &spec.Network{CIDR: "10.42.0.0/24", DNS: []string{"192.0.2.53"}}), []string{"PUT subnets"}},
		"no router":      {item("net", &spec.Network{CIDR: "10.42.0.0/24", Routed: new(false)}), []string{"PUT routers/remove_router_interface", "DELETE routers"}},
		"groups":         {with(func(s *spec.Server) { s.SecurityGroups = []string{"other"} }), []string{"PUT ports"}},
		"no groups":      {with(func(s *spec.Server) { s.SecurityGroups = nil }), []string{"PUT ports"}},
		"public address": {with(func(s *spec.Server) { s.PublicIP = true }), []string{"POST floatingips"}},
		"attach":         {with(func(s *spec.Server) { s.Volumes = []string{"data", "spare"} }), []string{"POST servers/os-volume_attachments"}},
		"detach":         {with(func(s *spec.Server) { s.Volumes = nil }), []string{"DELETE servers/os-volume_attachments"}},
		"grow":           {volume("data", 2), []string{"POST volumes/action"}},
		"grow boot disk": {with(func(s *spec.Server) { s.BootDiskGB = 6 }), []string{"POST volumes/action"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := jobstest.New(t)
			p.Succeed(p.Apply(network(), group("web", "22", "443"), group("other"), volume("data", 1), volume("spare", 1), with(unchanged)))
			id, from := p.Resource("vm").Outputs["server_id"], len(p.Cloud.Calls())
			p.Succeed(p.Apply(test.item))
			if diff := cmp.Diff(test.want, changes(p, from), cmpopts.EquateEmpty()); diff != "" {
				t.Errorf("calls (-want +got):\n%s", diff)
			}
			if vm := p.Resource("vm"); vm.Outputs["server_id"] != id || vm.State != models.ResourceReady {
				t.Errorf("the server is %s, with outputs %v", vm.State, vm.Outputs)
			}
			p.Succeed(p.Delete("vm", "net", "web", "other", "data", "spare"))
			wantCloud(t, p, nil)
		})
	}
}

func TestASharedNetworkIsEnough(t *testing.T) {
	p := jobstest.New(t, simcloud.Routers, simcloud.Volume)
	p.Succeed(p.Apply(item("net", &spec.Network{Existing: "campus"}), server("vm", nil)))
	wantCloud(t, p, census{"port": 1, "server": 1})
	if outputs := p.Resource("net").Outputs; outputs["network_id"] == "" || outputs["subnet_id"] == "" {
		t.Errorf("outputs = %v", outputs)
	}
	from := len(p.Cloud.Calls())
	p.Succeed(p.Delete("net", "vm"))
	if diff := cmp.Diff([]string{"DELETE servers", "DELETE ports"}, changes(p, from)); diff != "" {
		t.Errorf("the shared network must be left alone (-want +got):\n%s", diff)
	}
}

func TestServersAndVolumesMeetInOneZone(t *testing.T) {
	inB := item("data", &spec.Volume{SizeGB: 1, Zone: "zone-b"})
	for name, test := range map[string]struct {
		zone, want string
		volume     intake.Item
	}{
		"the server follows its volume": {"", "zone-b", inB},
		"the volume follows its server": {"zone-b", "zone-b", volume("data", 1)},
		"neither has a zone":            {"", "zone-a", volume("data", 1)},
	} {
		t.Run(name, func(t *testing.T) {
			p := jobstest.New(t)
			// Nova would put the next server in the other zone.
			p.Succeed(p.Apply(network(), server("first", func(s *spec.Server) { s.Zone = test.want })))
			p.Succeed(p.Apply(test.volume, volume("more", 1), server("vm", func(s *spec.Server) {
				s.Zone, s.Volumes, s.BootDiskGB = test.zone, []string{"data", "more"}, 2
			})))
			for _, name := range []string{"vm", "data", "more"} {
				if zone := p.Resource(name).Outputs["zone"]; zone != test.want {
					t.Errorf("%s is in %s, want %s", name, zone, test.want)
				}
			}
		})
	}
}

func TestAVolumeMovesBetweenServersInOneRequest(t *testing.T) {
	p := jobstest.New(t)
	holding := func(name string, volumes ...string) intake.Item {
		return server(name, func(s *spec.Server) { s.Zone, s.Volumes = "zone-a", volumes })
	}
	p.Succeed(p.Apply(network(), volume("data", 1), holding("a", "data"), holding("b")))
	p.Succeed(p.Apply(holding("b", "data"), holding("a")))
	p.Succeed(p.Delete("a"))
	if got := p.Cloud.Census()["attachment"]; got != 1 {
		t.Errorf("%d attachments after the old holder is gone, want 1", got)
	}
}

func TestGroupsThatAllowEachOtherComeAndGo(t *testing.T) {
	p := jobstest.New(t)
	from := func(name string, others ...string) intake.Item {
		s := &spec.SecurityGroup{Rules: []spec.Rule{{Direction: "egress"}, {Ports: "22"}, {Ports: "22"}, {Protocol: "icmp", From: "::/0"}}}
		for _, other := range others {
			s.Rules = append(s.Rules, spec.Rule{From: other})
		}
		return item(name, s)
	}
	p.Succeed(p.Apply(from("default", "default", "db"), from("db", "default")))
	wantCloud(t, p, census{"security_group": 2, "security_group_rule": 7})
	p.Succeed(p.Delete("default", "db"))
	wantCloud(t, p, nil)
}

func TestReplacingANetworkRebuildsWhatIsOnItAndKeepsData(t *testing.T) {
	p := jobstest.New(t)
	items, _ := environment()
	p.Succeed(p.Apply(items...))
	before, data := p.Resource("node-0").Outputs, p.Resource("data-0").Outputs["volume_id"]
	p.Succeed(p.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{item("net", &spec.Network{CIDR: "10.7.0.0/24"})}}))
	wantCloud(t, p, wholeEnvironment)
	if after := p.Resource("node-0").Outputs; after["server_id"] == before["server_id"] || !strings.HasPrefix(after["private_ip"], "10.7.0.") {
		t.Errorf("outputs went from %v to %v", before, after)
	}
	if p.Resource("data-0").Outputs["volume_id"] != data {
		t.Error("the volume was replaced")
	}
}

func TestAServerBootsWhileItsRouterIsBeingBuilt(t *testing.T) {
	p := jobstest.New(t)
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/routers", Status: http.StatusTooManyRequests})
	request := p.Apply(network(), server("vm", nil))
	p.RunFor(time.Minute)
	if vm, net := p.Resource("vm"), p.Resource("net"); vm.State != models.ResourceReady || net.State != models.ResourceProvisioning {
		t.Errorf("the server is %s and its network is %s", vm.State, net.State)
	}
	heal()
	p.Succeed(request)
}

func TestPollsGrowWithServicesAndNotWithObjects(t *testing.T) {
	reads := func(servers int) (count int) {
		p := jobstest.New(t)
		items := []intake.Item{network()}
		for i := range servers {
			items = append(items, server(fmt.Sprint("vm-", i), nil), volume(fmt.Sprint("data-", i), 1))
		}
		from := len(p.Cloud.Calls())
		p.Succeed(p.Apply(items...))
		for _, call := range p.Cloud.Calls()[from:] {
			if call.Method == http.MethodGet {
				count++
			}
		}
		return count
	}
	if few, many := reads(2), reads(10); few == 0 || many > few {
		t.Errorf("%d reads for 2 servers, and %d for 10", few, many)
	}
}

func TestARequestThatComesBeforeTheCatalogIsCarriedOut(t *testing.T) {
	p := jobstest.On(t, storetest.SQLite(t))
	heal := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Image})
	good := p.Apply(network(), server("vm", nil))
	bad := p.Apply(server("typo", func(s *spec.Server) { s.Image = "debain-12" }))
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(good), models.ReasonBackoff, "Glance")
	heal()
	p.Succeed(good)
	wantFailure(t, p.Reread(bad), models.FailureRefused, `did you mean "debian-12"?`)
}
