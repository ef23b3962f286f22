package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func above(key string, most int) models.TeamChange {
	return models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAbove, Thresholds: map[string]*int{key: &most}}}
}

func TestADeferredDatabaseCountsWithThePoolThatWillPlaceIt(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), deferredDatabase())
	member := m.Member(t, m.Default, "member", models.Member)
	users := func(replicas int) intake.Item {
		return pool(replicas, func(s *spec.Pool) { s.Server.Uses = []string{"db"} })
	}
	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(0)}})
	m.Succeed(m.Apply(users(0)))
	for _, asked := range []intake.Item{users(1), shop(spec.Values{"database": true})} {
		m.refusal(member, applying(asked), models.CodeLimitExceeded, "volume_gb")
	}

	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(1)}})
	m.Apply(users(1))
	m.refusal(member, applying(volume("data", 1)), models.CodeLimitExceeded, "1 used")
	m.Succeed(m.Apply(users(0)))
	wantEqual(t, 0, len(m.Resource("db").Uses))

	m.changeTeam(above("volume_gb", 0))
	request := m.submitAs(member, models.DefaultTeam, users(1))
	m.wantHeld(request, models.ReasonApproval, "volume_gb (1 asked for")
	m.Succeed(m.approve(request))
	wantEqual(t, models.ResourceReady, m.Resource("db").State)
}

func TestWhatCannotBeCountedIsAboveAThreshold(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t} // which has yet to read its flavors
		m.changeTeam(above("vcpus", 100))
		request := m.submitAs(m.Member(t, m.Default, "member", models.Member), models.DefaultTeam, network(), server("vm", nil))
		m.wantHeld(request, models.ReasonApproval, "vcpus (an amount with no known bound")
	})
}

func TestOnlyAnAdminTakesAServerOutOfTheMaximumsReach(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), volume("data", 1))
	member := m.Member(t, m.Default, "member", models.Member)
	leaseRule(t, m.Portal, models.LeaseChange{Max: new("2d"), Shorten: true})
	forgetting := func(name string) intake.Order {
		return intake.Order{Action: models.ActionDelete, Keep: true, Items: []intake.Item{{Name: name}}}
	}
	m.refusal(member, forgetting("vm"), models.CodeForbidden, "would never expire")
	if _, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, forgetting("data")); err != nil {
		t.Fatal(err)
	}
	m.Succeed(m.Submit(forgetting("vm")))
}

func TestALockStopsTheRetryOfAReplacement(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	rebuild := acting(models.ActionRebuild, "vm")
	rebuild.AllowReplace = true
	old, request := m.id("vm/server"), m.Submit(rebuild)
	m.refusal(models.System, acting(models.ActionLock, "vm"), models.CodeConflict, "Cancel that first")
	cancel(t, m.Portal, request)
	m.act(models.ActionLock)
	_, err := m.Intake.Retry(t.Context(), models.System, request.ID, models.Idempotency{})
	wantEqual(t, models.CodeLocked, models.CodeOf(err))

	m.act(models.ActionUnlock)
	again, err := m.Intake.Retry(t.Context(), models.System, request.ID, models.Idempotency{})
	if err != nil {
		t.Fatal(err)
	}
	m.Succeed(again)
	if m.id("vm/server") == old {
		t.Error("the retry succeeded, and rebuilt nothing")
	}
}

func TestAHeldPlanShowsTheLeaseThatApprovalWouldGive(t *testing.T) {
	t.Parallel()
	m := meddled{jobstest.New(t), t}
	date := m.Now().Add(240 * time.Hour).Truncate(time.Second)
	request := m.askers()(until("1h", volume("timed", 1)), until(date.Format(time.RFC3339), volume("dated", 1)))
	m.Clock.Step(48 * time.Hour)
	plan, err := intake.PlanOf(m.Read(t.Context()), approver, request)
	if err != nil {
		t.Fatal(err)
	}
	m.approve(request)
	for _, planned := range plan.Resources {
		wantEnd(t, m.Portal, planned.Name, *planned.ExpiresAt)
	}
}

func TestACredentialDoesNotKeepAnExpiredDatabaseRunning(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), database(nil), bucket(spec.Bucket{}),
		credential("plain", "db"), until("30d", credential("leased", "db")), locked(credential("kept", "db")), credential("key", "files"))
	member := m.Member(t, m.Default, "member", models.Member)
	leaseRule(t, m.Portal, models.LeaseChange{Max: new("1m"), Shorten: true})
	m.Succeed(m.Apply(until("1m", bucket(spec.Bucket{}))))
	m.refusal(member, acting(models.ActionLock, "plain"), models.CodeForbidden, "only an admin of the portal may lock a credential")
	m.RunFor(2*time.Minute + jobstest.LeaseGrace)
	wantEqual(t, "db has expired, but is not deleted while it is in use by kept.", m.Resource("db").Lease.Hindrance)

	m.Succeed(m.Submit(acting(models.ActionUnlock, "kept")))
	m.RunFor(jobstest.LeaseGrace / 4)
	m.Settle()
	wantEqual(t, map[string]string{"net": "ready", "files": "ready", "key": "ready"}, powers(t, m.Portal))
}

func TestTheApprovalOfARolledBackRequestServesOnce(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		request, member := m.approve(m.askers()(volume("data", 1))), m.Member(t, m.Default, "other", models.Member)
		if _, err := m.Intake.CancelAndRollBack(t.Context(), member, request.ID, models.Idempotency{}); err != nil {
			t.Fatal(err)
		}
		m.Settle()
		retry := func() *models.Request {
			again, err := m.Intake.Retry(t.Context(), member, request.ID, models.Idempotency{})
			if err != nil {
				t.Fatal(err)
			}
			return again
		}
		m.Succeed(retry())
		m.Succeed(m.Delete("data"))
		again := retry()
		m.wantHeld(again, models.ReasonApproval, "need approval")
		m.Succeed(m.approve(again))
		wantResources(t, m.Portal, "data ready")
	})
}
