package jobs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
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

func TestABusyBalancerIsNoSetback(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), endpoint(nil))
	var tries []time.Time
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPut {
			if tries = append(tries, m.Now()); len(tries) < 10 {
				m.Clock.Step(time.Second)
				m.Outside(http.MethodPut, lbaas+"loadbalancers/"+m.id("www/endpoint"), `{"loadbalancer": {"name": "busy"}}`)
			}
		}
		m.Cloud.ServeHTTP(w, r)
	}
	request := m.Apply(endpoint(func(s *spec.Endpoint) { s.Internal = &spec.Override{IdleTimeout: "1m"} }))
	m.RunFor(10 * time.Second)
	wantWait(t, m.Reread(request), models.ReasonCloud, "Octavia is changing the listener of www")
	wantEqual(t, 0, len(m.object("www/listener").Setbacks))
	m.Succeed(request)
	if took := tries[9].Sub(tries[0]); took > 15*time.Second {
		t.Errorf("ten tries took %s", took)
	}
}

func TestAnEndpointsDriftIsMended(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), namesExample().forms[1])
	wantEqual(t, []string(nil), m.sweep())
	record := fmt.Sprintf("/dns/v2/zones/%s/recordsets/%s", m.object("www/host").Facts.Parent, m.id("www/host"))
	m.byHand(http.MethodPut, lbaas+"listeners/"+m.id("www/listener"), `{"listener": {"allowed_cidrs": ["10.0.0.0/8"], "timeout_client_data": 1}}`)
	m.byHand(http.MethodPut, lbaas+"pools/"+m.id("www/backends"), `{"pool": {"session_persistence": {"type": "SOURCE_IP"}}}`)
	m.byHand(http.MethodDelete, lbaas+"pools/"+m.id("www/backends")+"/members/"+m.id("www/member"), "")
	m.byHand(http.MethodPut, record, `{"records": ["192.0.2.1"]}`)
	m.byHand(http.MethodPatch, "/identity/v3/endpoints/"+m.id("www/catalog:public"), `{"endpoint": {"url": "http://elsewhere.test"}}`)
	m.RunFor(4 * jobstest.SweepInterval) // a service's sweep passes over what another's is having mended
	wantEqual(t, []string(nil), audit(t, m.Portal, nil))
	wantEqual(t, models.ResourceReady, m.Resource("www").State)

	// A new balancer has a new address, so that takes a person.
	m.byHand(http.MethodDelete, lbaas+"loadbalancers/"+m.id("www/endpoint")+"?cascade=true", "")
	m.sweep()
	wantEqual(t, models.ResourceDegraded, m.Resource("www").State)
	m.stepwise(m.Submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "www"}}, AllowReplace: true}), func() {})
	wantEqual(t, 0, len(listOrphans(t, m.Portal)))
}

func TestABalancerThatBreaksIsTriedAgainAndLeavesNothing(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	doomed := endpoint(nil)
	doomed.Name = "doomed"
	request := m.Apply(doomed)
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureFault, "Octavia could not make the load balancer doomed")
	wantEqual(t, 0, m.Cloud.Census()["loadbalancer"])

	m.Cloud.SetQuota(simcloud.LoadBalancer, "load_balancer", 0)
	request = m.Apply(endpoint(nil))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonQuota, "Quota has been met")
}

func TestAnEndpointInAnIdentityKeepsItsNamesInThePortalsProject(t *testing.T) {
	t.Parallel()
	m := tenanted(t, identity(nil), within(network()), server("vm", nil))
	www, enough := namesExample().forms[1], roles("member", "load-balancer_member")
	m.refusal(models.System, applying(www), models.CodeInvalid, "needs the role load-balancer_member in lab")
	m.stepwise(m.Apply(www, enough), func() {})
	wantEqual(t, m.id("lab/identity"), m.Outside(http.MethodGet, lbaas+"loadbalancers/"+m.id("www/endpoint"), "")["project_id"])
	m.refusal(models.System, applying(roles("member")), models.CodeInvalid, "must keep load-balancer_member")
	if calls := m.sweep(); calls != nil || m.Resource("www").State != models.ResourceReady {
		t.Errorf("a sweep made %s", strings.Join(calls, ", "))
	}
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "lab"}}, Cascade: true}))
	wantCloud(t, m.Portal, nil)
}
