package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func wantResources(t *testing.T, p *jobstest.Portal, want string) {
	t.Helper()
	page, err := p.Read(t.Context()).Resources(p.Default.ID, models.ResourceFilter{})
	var got []string
	for _, resource := range page.Items {
		got = append(got, resource.Name+" "+string(resource.State))
	}
	if err != nil || strings.Join(got, ", ") != want {
		t.Fatalf("resources = %q (%v), want %q", got, err, want)
	}
}

func TestARollbackUndoesOnlyWhatItsRequestDid(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		p.Succeed(p.Apply(network(), group("web", "22"), volume("old", 1)))
		before := p.Cloud.Census()
		request := p.Submit(intake.Order{RollBack: true, Items: []intake.Item{
			network(), group("web", "443"), volume("old", 2), volume("new", 1),
			server("doomed", func(s *spec.Server) { s.Volumes, s.SecurityGroups, s.PublicIP = []string{"new"}, []string{"web"}, true }),
		}})
		// When the request has ended, so has its rollback.
		for !p.Reread(request).Ended() {
			p.WorkSome(1)
		}
		wantFailure(t, p.Reread(request), models.FailureFault, "the hypervisor failed")
		wantCloud(t, p, before)
		wantResources(t, p, "net ready, old ready, web ready")
		if rules := p.Resource("web").Spec.(*spec.SecurityGroup).Rules; len(rules) != 1 || rules[0].Ports != "22" {
			t.Errorf("rules = %+v, want the old one", rules)
		}
		if size := p.Resource("old").Spec.(*spec.Volume).SizeGB; size != 2 {
			t.Errorf("the grown volume is %d GB; to shrink it would lose its data", size)
		}
	})
}

func TestARollbackLeavesWhatOthersHaveBuiltOn(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
	request := p.Apply(network(), group("web"), volume("data", 1))
	p.Apply(server("theirs", nil))
	p.RunFor(time.Minute)
	if _, err := p.Intake.CancelAndRollBack(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	p.Settle()
	wantFailure(t, p.Reread(request), models.FailureCancelled, "Cancelled by system")
	wantResources(t, p, "net ready, theirs ready")
}

func TestATimeoutRollsBackAndARetryStartsAgain(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 0)
	request := p.Submit(intake.Order{RollBack: true, Timeout: time.Minute, Items: []intake.Item{network(), server("vm", nil)}})
	p.Settle()
	wantFailure(t, p.Reread(request), models.FailureTimeout, "quota")
	wantCloud(t, p, nil)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 1)
	p.Succeed(retry(t, p, request))
	wantResources(t, p, "net ready, vm ready")
}

func TestAnAbandonedRequestLeavesOrphansThatAnAdminRemoves(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		items, names := everyType()
		p.Succeed(p.Apply(items...))
		heal := p.Cloud.Inject(simcloud.Fault{Path: "/(servers|floatingips)/", Method: http.MethodDelete})
		request := p.Delete(names...)
		p.RunFor(time.Minute)
		calls := len(p.Cloud.Calls())
		abandoned, err := p.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{})
		if err != nil {
			t.Fatal(err)
		}
		wantFailure(t, abandoned, models.FailureAbandoned, "Abandoned by system")
		wantResources(t, p, "")
		heal()
		p.RunFor(2 * jobstest.SweepInterval)
		if touched := changes(p, calls); touched != nil {
			t.Fatalf("orphans were touched unasked: %v", touched)
		}

		// All but the router link and the attachment, which carry no marker.
		orphans := listOrphans(t, p)
		if len(orphans) != 10 {
			t.Fatalf("%d orphans of %v", len(orphans), p.Cloud.Census())
		}
		for _, orphan := range orphans {
			p.MustWrite(t, func(tx *models.Tx) error { _, err := tx.RemoveOrphan(models.System, orphan.ID); return err })
		}
		p.RunFor(2 * time.Minute)
		wantCloud(t, p, nil)
		if left := listOrphans(t, p); len(left) != 0 {
			t.Errorf("%d orphans are still listed", len(left))
		}
	})
}

func TestAbandoningAnUpdateKeepsTheResource(t *testing.T) {
	p := jobstest.New(t)
	p.Succeed(p.Apply(volume("data", 1)))
	shrinkQuota(p)
	request := p.Apply(volume("data", 500))
	p.RunFor(time.Minute)
	if _, err := p.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	p.RunFor(jobstest.SweepInterval)
	wantResources(t, p, "data failed")
	if orphans := listOrphans(t, p); len(orphans) != 0 {
		t.Errorf("orphans = %+v", orphans)
	}
	p.Succeed(p.Apply(volume("data", 1)))
}

func TestWhatIsKeptStaysAndIsNoOrphan(t *testing.T) {
	p := jobstest.New(t)
	items, _ := everyType()
	p.Succeed(p.Apply(items...))
	p.Succeed(p.Submit(intake.Order{Action: models.ActionDelete, Keep: true, Cascade: true, Items: []intake.Item{{Name: "net"}, {Name: "web"}, {Name: "data"}}}))
	p.RunFor(2 * jobstest.SweepInterval)
	wantResources(t, p, "")
	wantCloud(t, p, oneOfEach)
	if orphans := listOrphans(t, p); len(orphans) != 0 {
		t.Errorf("orphans = %+v", orphans)
	}
}

func listOrphans(t *testing.T, p *jobstest.Portal) []*models.Orphan {
	t.Helper()
	page, err := p.Read(t.Context()).Orphans(models.System, models.Paging{})
	if err != nil {
		t.Fatal(err)
	}
	return page.Items
}

func TestAPauseHoldsCallsAndDeadlines(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		building := p.Submit(intake.Order{Timeout: time.Minute, Items: []intake.Item{network(), server("vm", nil)}})
		p.RunFor(time.Second)
		p.MustWrite(t, func(tx *models.Tx) error { return tx.PauseCloud(models.System, "simcloud") })
		calls := len(p.Cloud.Calls())
		later := p.Submit(intake.Order{Timeout: time.Minute, Items: []intake.Item{volume("data", 1)}})
		p.RunFor(6 * time.Minute)
		if made := p.Cloud.Calls()[calls:]; len(made) > 0 {
			t.Errorf("calls while paused: %v", made)
		}
		wantWait(t, p.Reread(building), models.ReasonPaused, "paused the cloud simcloud")
		wantWait(t, p.Reread(later), models.ReasonPaused, "paused the cloud simcloud")
		p.MustWrite(t, func(tx *models.Tx) error { return tx.ResumeCloud(models.System, "simcloud") })
		p.Succeed(building)
		p.Succeed(later)
	})
}

func TestHurryingSkipsThePauseBetweenTries(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/security-groups", Times: 1, Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"300"}}})
	request := p.Apply(group("web"))
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(request), models.ReasonBackoff, "429")
	if _, err := p.Intake.Hurry(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	if p.Drain(); p.Reread(request).State != models.RequestSucceeded {
		t.Errorf("it is still waiting: %+v", p.Reread(request).Waiting)
	}
}

func TestARollbackLeavesWhatALaterRequestWasPromised(t *testing.T) {
	p := jobstest.New(t)
	shrinkQuota(p)
	request := p.Submit(intake.Order{RollBack: true, Timeout: time.Minute, Items: []intake.Item{volume("data", 1), group("web"), volume("big", 500)}})
	p.RunFor(30 * time.Second)
	p.Apply(volume("data", 1))
	p.Settle()
	wantResources(t, p, "data ready")
	if advice := p.Reread(request).Failure.Advice; !strings.Contains(advice, "Rolled back: web and big. Left as changed") || !strings.HasSuffix(advice, ": data.") {
		t.Errorf("advice = %q", advice)
	}
}

func TestTheRollbackOfARetryLeavesWhatWasFinishedBeforeIt(t *testing.T) {
	p := jobstest.New(t)
	shrinkQuota(p)
	request := p.Apply(volume("data", 1), volume("big", 500))
	p.Drain()
	cancel(t, p, request)
	p.RunFor(time.Minute)
	if _, err := p.Intake.CancelAndRollBack(t.Context(), models.System, retry(t, p, request).ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	p.Settle()
	wantResources(t, p, "data ready")
}

func TestAnAutomaticRepairDoesNotStandInTheWayOfARollback(t *testing.T) {
	m := toMeddleWith(t)
	shrinkQuota(m.Portal)
	m.Submit(intake.Order{RollBack: true, Timeout: 3 * jobstest.SweepInterval, Items: []intake.Item{group("web", "22", "80"), volume("big", 500)}})
	m.Drain()
	m.byHand(http.MethodDelete, "/network/v2.0/security-group-rules/"+m.id("web/rule"), "")
	m.Settle()
	wantCloud(t, m.Portal, oneOfEach)
}

func TestAfterARestoreABrokenServerIsKeptForAPersonToJudge(t *testing.T) {
	p := jobstest.On(t, storetest.Postgres(t)) // which a second process may open
	p.Drain()
	request := p.Submit(intake.Order{RollBack: true, Items: []intake.Item{network(), server("doomed", nil)}})
	p.Drain()
	// The server breaks while the portal is away, for all it knows after weeks of use.
	p.Clock.Step(time.Minute)
	if _, err := p.Pool().ExecContext(t.Context(), "CREATE TABLE backup_marks AS SELECT 0 AS taken_at"); err != nil {
		t.Fatal(err)
	}
	restored, err := models.Open(t.Context(), p.Options)
	if err != nil {
		t.Fatal(err)
	}
	defer restored.Close()
	from := len(p.Cloud.Calls())
	if request = p.Succeed(request); request.RollsBack || changes(p, from) != nil {
		t.Errorf("rolls back: %v; calls: %v", request.RollsBack, changes(p, from))
	}
	wantResources(t, p, "doomed degraded, net ready")
}

// shrinkQuota has the cloud refuse big volumes for a quota that Slipway does not read, and so only once a request runs.
func shrinkQuota(p *jobstest.Portal) { p.Cloud.SetQuota(simcloud.Volume, "per_volume_gigabytes", 100) }
