package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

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

	monitor := lbaas + "healthmonitors/" + m.id("www/monitor")
	for _, drift := range [][2]string{
		{monitor, `{"healthmonitor": {"expected_codes": "200"}}`}, {monitor, `{"healthmonitor": {"url_path": "/x"}}`}, {record, `{"ttl": 86400}`},
	} {
		m.byHand(http.MethodPut, drift[0], drift[1])
		wantEqual(t, 1, len(m.sweep()))
	}
	wantEqual(t, any(300.0), m.Outside(http.MethodGet, record, "")["ttl"])
	check := m.Outside(http.MethodGet, monitor, "")
	wantEqual(t, []any{"200-499", "/"}, []any{check["expected_codes"], check["url_path"]})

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

func TestAChangeToABalancerInErrorIsBlocked(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), endpoint(nil))
	balancer := m.id("www/endpoint")
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPut:
			w.Header().Set("X-Openstack-Request-Id", "req-1")
			w.WriteHeader(http.StatusConflict)
			fmt.Fprintf(w, `{"faultstring": "Load Balancer %s is immutable and cannot be updated."}`, balancer)
		case strings.HasSuffix(r.URL.Path, balancer):
			fmt.Fprint(w, `{"loadbalancer": {"provisioning_status": "ERROR"}}`)
		default:
			m.Cloud.ServeHTTP(w, r)
		}
	}
	request := m.Apply(endpoint(func(s *spec.Endpoint) { s.Internal = &spec.Override{IdleTimeout: "1m"} }))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "It is in ERROR")
}

func TestWhatAnAbandonedEndpointLeavesIsListedAndCanBeRemoved(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	before := m.Cloud.Census()
	m.Succeed(m.Apply(namesExample().forms[1]))
	if _, err := m.Intake.Abandon(t.Context(), models.System, m.Delete("www").ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.RunFor(jobstest.SweepInterval)
	orphans := listOrphans(t, m.Portal)
	wantEqual(t, 9, len(orphans))
	for _, orphan := range orphans {
		m.MustWrite(t, func(tx *models.Tx) error { _, err := tx.RemoveOrphan(models.System, orphan.ID); return err })
	}
	m.RunFor(2 * time.Minute)
	wantCloud(t, m.Portal, before)
	wantEqual(t, 0, len(listOrphans(t, m.Portal)))
}

func TestAFailedServerKeepsNoOtherOutOfAnEndpoint(t *testing.T) {
	t.Parallel()
	for balancers, public := range map[int]*spec.Override{1: {}, 2: {IdleTimeout: "5m"}} {
		www := func(targets ...string) intake.Item {
			return endpoint(func(s *spec.Endpoint) { s.Targets, s.Public, s.Internal = targets, public, &spec.Override{} })
		}
		m := tenanted(t, network(), server("s1", nil))
		request := m.Apply(www("doomed", "s1", "s2"), server("doomed", nil), server("s2", nil))
		m.Settle()
		wantFailure(t, m.Reread(request), models.FailureFault, "doomed")
		wantEqual(t, 2*balancers, m.serving())
		wantEqual(t, balancers, m.Cloud.Census()["listener"])
		wantEqual(t, 1, m.Cloud.Census()["floatingip"])

		// Here the server has failed before the request, and the member that is dropped must stay.
		request = m.Apply(www("doomed", "s2", "s3"), server("s3", nil))
		m.Settle()
		wantFailure(t, m.Reread(request), models.FailureDependency, "doomed has failed")
		wantEqual(t, 3*balancers, m.serving())
		m.Succeed(m.Apply(www("s2", "s3")))
		wantEqual(t, 2*balancers, m.serving())
	}
}

func TestASlowServerKeepsNoOtherOutOfAnEndpoint(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("s1", nil), server("s2", nil), server("s3", nil))
	m.Cloud.SetQuota(simcloud.Compute, "instances", 3)
	from := len(m.Cloud.Calls())
	request := m.Apply(targeting("slow", "s1", "s2", "s3"), server("slow", nil))
	m.RunFor(time.Minute)
	wantEqual(t, 3, m.serving())
	wantEqual(t, 3, strings.Count(strings.Join(changes(m.Portal, from), " "), "/members")) // they took turns
	m.Cloud.SetQuota(simcloud.Compute, "instances", 4)
	m.Succeed(request)
	wantEqual(t, 4, m.serving())
}

func TestAnEndpointsLabelsMayChangeOnlyInCase(t *testing.T) {
	t.Parallel()
	tier := func(public, internal string) intake.Item {
		return endpoint(func(s *spec.Endpoint) {
			s.Public = &spec.Override{Labels: map[string]string{"tier": public}}
			s.Internal = &spec.Override{Labels: map[string]string{"tier": internal}}
		})
	}
	m := tenanted(t, network(), server("vm", nil), tier("gold", "GOLD"))
	m.Succeed(m.Apply(tier("Gold", "Gold")))
	tags := m.Outside(http.MethodGet, lbaas+"loadbalancers/"+m.id("www/endpoint"), "")["tags"]
	wantEqual(t, any([]any{m.object("www/endpoint").Marker, "tier=Gold"}), tags)
}

func TestAFailedServerKeepsNoOldMemberOfAPoolInAnEndpoint(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(2, nil))
	m.Apply(targeting("doomed", "fleet"), server("doomed", nil))
	m.Settle()
	wantEqual(t, 2, m.serving())
	m.Apply(pool(1, nil))
	m.Settle()
	wantEqual(t, 1, m.serving())
	wantEqual(t, models.ResourceReady, m.Resource("fleet").State)
}
