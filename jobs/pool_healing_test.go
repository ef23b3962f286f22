package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func withDatabase(s *spec.Pool) { s.Server.Uses = []string{"db"} }

// fewestFor returns the fewest servers that run over the next stretch of time.
func (m meddled) fewestFor(duration time.Duration) int {
	fewest := len(m.active())
	for end := m.Now().Add(duration); m.Now().Before(end); m.WorkSome(1) {
		fewest = min(fewest, len(m.active()))
	}
	return fewest
}

func TestADatabaseThatFailsCostsItsPoolNoServer(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), database(nil), pool(2, withDatabase))
	before := fmt.Sprint(m.active()[0].ID, m.active()[1].ID)
	m.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{database(func(s *spec.Database) { s.Flavor = "unplaceable" })}})
	m.Settle()
	m.RunFor(time.Minute)
	m.Succeed(m.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{database(nil)}}))
	m.RunFor(16 * time.Minute)
	if wantAllReady(t, m.Portal); len(m.active()) != 2 || fmt.Sprint(m.active()[0].ID, m.active()[1].ID) != before {
		t.Errorf("servers = %v, want still %s", m.active(), before)
	}
}

func TestAPoolHealsBesideADatabaseThatCouldNotGrow(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), database(nil), pool(2, withDatabase))
	mend := m.Cloud.Inject(simcloud.Fault{
		Service: simcloud.Database, Method: http.MethodPost, Effect: simcloud.FailBefore, Status: http.StatusBadRequest,
		Header: http.Header{"Content-Type": {"application/json"}}, Body: `{"badRequest": {"code": 400, "message": "Not today."}}`,
	})
	m.Apply(sized(20))
	m.Settle()
	mend()
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.active()[0].ID, "")
	if m.sweep(); m.Resource("db").State != models.ResourceFailed {
		t.Fatalf("db is %s", m.Resource("db").State)
	}
	m.wantFleet(2)
}

func TestAServerThatStillRunsGoesOnlyOnceItIsReplaced(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(2, func(s *spec.Pool) { s.Server.PublicIP = true }))
	for name := range strings.SplitSeq(m.Resource("fleet").Outputs["servers"], ", ") {
		m.byHand(http.MethodDelete, "/network/v2.0/floatingips/"+m.id(infra.NewRef(name, "floating_ip")), "")
	}
	if fewest := m.fewestFor(7 * time.Minute); fewest != 2 || m.Cloud.Census()["floatingip"] != 2 {
		t.Errorf("the pool went down to %d servers, and the cloud holds %v", fewest, m.Cloud.Census())
	}
	m.wantFleet(2)
}

func TestAStoppedServerIsReplaced(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(1, nil))
	stopped := m.active()[0].ID
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/compute/v2.1/servers/detail" || r.URL.RawQuery != "" || len(m.active()) != 1 || m.active()[0].ID != stopped {
			m.Cloud.ServeHTTP(w, r)
			return
		}
		_, _ = fmt.Fprintf(w, `{"servers": [{"id": %q, "status": "SHUTOFF"}]}`, stopped)
	}
	m.sweep()
	if m.wantFleet(1); m.active()[0].ID == stopped {
		t.Error("the stopped server is still the pool's")
	}
}

func TestHealingDoesNotGoOnWithARollThatHasStopped(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(2, nil))
	hash, spared := m.Resource("fleet").Outputs["config_hash"], m.active()[1].ID
	cancel(t, m.Portal, m.Apply(pool(2, onUbuntu)))
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.active()[0].ID, "")
	m.sweep()
	now := m.active()
	if len(now) != 2 || !strings.Contains(fmt.Sprint(now), spared) || strings.Count(fmt.Sprint(now), hash) != 2 || m.Resource("fleet").State != models.ResourceDegraded {
		t.Fatalf("fleet is %s with %v; want two of %s, %s among them", m.Resource("fleet").State, now, hash, spared)
	}
	m.Succeed(m.Apply(pool(2, onUbuntu)))
	m.wantFleet(2)
}

func TestAPoolSpreadsThoughItsDatabaseMayNot(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(4, withDatabase), database(func(s *spec.Database) {
		s.Binding, s.AllowedZones = spec.WaitForFirstConsumer, []string{"zone-b"}
	}))
	if m.wantFleet(4); m.Resource("db").Placement.Zone != "zone-b" {
		t.Errorf("db is placed as %+v", m.Resource("db").Placement)
	}
}

func TestAPoolRollsBesideAFailedTargetOfItsEndpoint(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(2, nil))
	m.Apply(server("vm", func(s *spec.Server) { s.Flavor = "unplaceable" }), targeting("vm", "fleet"))
	m.Settle()
	m.Succeed(m.Apply(pool(3, onUbuntu)))
	if m.serving() != 3 {
		t.Errorf("%d members serve, want 3", m.serving())
	}
}
