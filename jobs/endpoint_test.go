package jobs_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const lbaas = "/load-balancer/v2/lbaas/"

type octaviaView struct {
	ID, Address string
	Status      string   `json:"provisioning_status"`
	Port        string   `json:"vip_port_id"`
	Ranges      []string `json:"allowed_cidrs"`
	Idle        int      `json:"timeout_client_data"`
	Listeners   []struct{ ID string }
}

func (m meddled) octavia(path string) []octaviaView {
	var reply struct{ Loadbalancers, Listeners, Pools, Members []octaviaView }
	m.OutsideInto(lbaas+path, &reply)
	return slices.Concat(reply.Loadbalancers, reply.Listeners, reply.Pools, reply.Members)
}

// stepwise works a request to its success, and looks at the cloud after every job.
func (m meddled) stepwise(request *models.Request, look func()) {
	m.t.Helper()
	for ; !m.Reread(request).Ended(); look() {
		m.WorkSome(1)
	}
	m.Succeed(request)
	if findings := audit(m.t, m.Portal, nil); findings != nil {
		m.t.Fatal(findings)
	}
}

// serving counts the members, and fails if one's server is not running.
func (m meddled) serving() (count int) {
	m.t.Helper()
	var reply struct {
		Servers []struct {
			Status    string
			Task      string `json:"OS-EXT-STS:task_state"`
			Addresses any
		}
	}
	m.OutsideInto("/compute/v2.1/servers/detail", &reply)
	for _, pool := range m.octavia("pools") {
		for _, member := range m.octavia("pools/" + pool.ID + "/members") {
			running := false
			for _, server := range reply.Servers {
				running = running || server.Status == "ACTIVE" && server.Task == "" && mentions(server.Addresses, "addr:"+member.Address+" ")
			}
			if !running {
				m.t.Fatalf("the member %+v has no running server among %+v", member, reply.Servers)
			}
			if member.Status == "ACTIVE" {
				count++
			}
		}
	}
	return count
}

func targeting(names ...string) intake.Item {
	return endpoint(func(s *spec.Endpoint) { s.Targets = names })
}

func TestAnEndpointsMembersComeBeforeOthersGoAndGoBeforeTheirServers(t *testing.T) {
	t.Parallel()
	m := tenanted(t, targeting("vm"), server("vm", nil), network())
	atLeast := func(least int) func() {
		return func() {
			if count := m.serving(); count < least {
				t.Fatalf("%d members serve, want %d", count, least)
			}
		}
	}
	m.stepwise(m.Apply(targeting("next"), server("next", nil)), atLeast(1))

	replaced := server("next", func(s *spec.Server) { s.Image = "ubuntu-24.04" })
	m.stepwise(m.Submit(intake.Order{Items: []intake.Item{replaced}, AllowReplace: true}), atLeast(0))

	m.stepwise(m.Apply(targeting("fleet"), pool(3, nil)), atLeast(0))
	m.stepwise(m.Apply(pool(3, onUbuntu)), atLeast(3))
	m.stepwise(m.Apply(pool(2, onUbuntu)), atLeast(2))
	wantEqual(t, 2, m.Cloud.Census()["member"])

	// A pool takes its endpoint along to another network, but only with leave to.
	moved := []intake.Item{item("other", &spec.Network{CIDR: "10.7.0.0/24"}), pool(2, func(s *spec.Pool) { s.Server.Network = "other" })}
	m.refusal(models.System, applying(moved...), models.CodeDestructiveChange, "the load balancer www")
	m.stepwise(m.Submit(intake.Order{Items: moved, AllowReplace: true}), atLeast(0))
	wantEqual(t, 2, m.serving())

	m.stepwise(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "net"}, {Name: "other"}}, Cascade: true}), atLeast(0))
	wantCloud(t, m.Portal, nil)
}

func TestEachSideOfAnEndpointGetsItsOwnOverride(t *testing.T) {
	t.Parallel()
	sides := func(public, internal *spec.Override) intake.Item {
		return endpoint(func(s *spec.Endpoint) { s.Public, s.Internal = public, internal })
	}
	office := func() *spec.Override {
		return &spec.Override{SourceRanges: []string{"192.0.2.9/24"}, IdleTimeout: "5m"}
	}
	m := tenanted(t, network(), server("vm", nil), sides(office(), nil))
	address := m.Resource("www").Outputs["public_ip"]
	public := func() octaviaView {
		port := m.Outside(http.MethodGet, "/network/v2.0/floatingips/"+m.id("www/floating_ip"), "")["port_id"]
		for _, balancer := range m.octavia("loadbalancers") {
			if balancer.Port == port && len(balancer.Listeners) == 1 {
				return m.octavia("listeners?id=" + balancer.Listeners[0].ID)[0]
			}
		}
		t.Fatal("the public address leads to no listener")
		return octaviaView{}
	}
	m.stepwise(m.Apply(sides(office(), &spec.Override{})), func() { wantEqual(t, []string{"192.0.2.0/24"}, public().Ranges) })
	internal := m.octavia("listeners?id=" + m.id("www/listener"))[0]
	if internal.Ranges != nil || internal.Idle != 50_000 || public().Idle != 300_000 {
		t.Errorf("internal is %+v, and public %+v", internal, public())
	}

	m.stepwise(m.Apply(sides(&spec.Override{}, &spec.Override{})), func() { public() })
	if now := public(); now.ID != internal.ID || m.Cloud.Census()["loadbalancer"] != 1 {
		t.Errorf("public is %+v, in %v", now, m.Cloud.Census())
	}
	wantEqual(t, "http://"+address, m.Resource("www").Outputs["public_url"])

	for _, url := range []string{"https://shop.example.org", "https://shop.example.org/new"} {
		m.Succeed(m.Apply(sides(&spec.Override{URL: url}, &spec.Override{})))
		if www := m.Resource("www"); www.Outputs["public_url"] != url || m.Cloud.Census()["floatingip"]+len(www.Uses) != 0 {
			t.Errorf("www gives %v, in %v", www.Outputs, m.Cloud.Census())
		}
	}
}
