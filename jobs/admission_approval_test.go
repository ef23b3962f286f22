package jobs_test

import (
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

var approver = models.Actor{ID: "approver", Name: "approver", Admin: true}

func (m meddled) changeTeam(change models.TeamChange) {
	m.t.Helper()
	m.MustWrite(m.t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, change, m.Intake.Policy())
		return err
	})
}

// askers returns how a member applies things, in a team whose requests all need approval.
func (m meddled) askers() func(...intake.Item) *models.Request {
	m.changeTeam(models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAlways}})
	member := m.Member(m.t, m.Default, "member", models.Member)
	return func(items ...intake.Item) *models.Request { return m.submitAs(member, models.DefaultTeam, items...) }
}

func (m meddled) approve(request *models.Request) *models.Request {
	m.t.Helper()
	request, err := m.Intake.Approve(m.t.Context(), approver, request.ID, intake.Decision{})
	if err != nil {
		m.t.Fatal(err)
	}
	return request
}

func (m meddled) cannotApprove(actor models.Actor, request *models.Request, d intake.Decision, words string) {
	m.t.Helper()
	if _, err := m.Intake.Approve(m.t.Context(), actor, request.ID, d); models.CodeOf(err) == "" || !strings.Contains(err.Error(), words) {
		m.t.Errorf("got %v, want %q", err, words)
	}
}

func TestTheDeadlineStartsAtApproval(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		ask := m.askers()
		request, forgotten := ask(volume("data", 1)), ask(volume("other", 1))
		m.Clock.Step(48 * time.Hour)
		m.Drain()
		m.wantHeld(request, models.ReasonApproval, "All of the team's requests need approval")
		if trouble, err := m.Read(t.Context()).Trouble(models.Monitor{StuckAfter: time.Minute}); err != nil || len(trouble.Causes) > 0 {
			t.Errorf("a wait for approval is not stuck: %+v, %v", trouble, err)
		}
		wantCloud(t, m.Portal, nil)
		wantEqual(t, 20*time.Minute, m.approve(request).Deadline.Sub(m.Now()))
		m.RunFor(20 * time.Second)
		m.wantStates("[succeeded queued]", m.approve(request), forgotten)

		m.Clock.Step(5 * 24 * time.Hour)
		m.Drain()
		wantFailure(t, m.Reread(forgotten), models.FailureTimeout, "Not started within 168h")
		m.cannotApprove(approver, forgotten, intake.Decision{}, "has ended")
	})
}

func TestAnApprovedRequestStillWaitsForQuota(t *testing.T) {
	m := cramped(t, 1)
	request := m.approve(m.askers()(volume("data", 2)))
	m.wantHeld(request, models.ReasonQuota, "the whole quota is 1")
	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 2)
	wantEqual(t, "approver", m.Succeed(request).Approval().By)
}

func TestNobodyApprovesTheirOwn(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.askers()
	maker := m.Member(t, m.Default, "maker", models.Owner)
	var first, second *models.Token
	m.MustWrite(t, func(tx *models.Tx) (err error) {
		if first, _, err = tx.CreateToken(maker, m.Default, "first", models.Owner, ""); err == nil {
			second, _, err = tx.CreateToken(first.Actor(), m.Default, "second", models.Member, "")
		}
		return err
	})
	maker.Admin = true
	own, byToken := m.submitAs(maker, models.DefaultTeam, volume("a", 1)), m.submitAs(second.Actor(), models.DefaultTeam, volume("b", 1))
	m.MustWrite(t, func(tx *models.Tx) error { return tx.RevokeToken(maker, m.Default, second.ID) })
	m.cannotApprove(maker, own, intake.Decision{}, "your own")
	m.cannotApprove(maker, byToken, intake.Decision{}, "a token that you made")
	m.cannotApprove(first.Actor(), own, intake.Decision{}, "Only an admin")
	m.wantHeld(own, models.ReasonApproval, "")
}

func TestWhatWasApprovedIsWhatRuns(t *testing.T) {
	m := tenanted(t, quota(spec.Amounts{"volume_gb": 5}), volume("beside", 1))
	request := m.askers()(volume("data", 1), volume("beside", 1))
	seen := intake.Decision{Plan: request.Approval().Plan}
	m.changeTeam(models.TeamChange{Identity: new("lab")})
	m.cannotApprove(approver, request, seen, "plan has changed")
	m.wantHeld(request, models.ReasonApproval, "Its plan has changed")
	m.cannotApprove(approver, request, seen, "plan has changed")

	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(0)}})
	m.cannotApprove(approver, request, intake.Decision{}, "can no longer run as it was asked for: limits.volume_gb")
	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": nil}})

	m.Apply(volume("beside", 3)) // which the plan leaves alone, and so must not shrink again
	m.Succeed(m.approve(request))
	wantEqual(t, "lab", m.Resource("data").Identity)
	wantEqual(t, 3, m.Resource("beside").Spec.(*spec.Volume).SizeGB)
}

func TestHeldRequestsHaveNoTwinsAndYieldToNewerOnes(t *testing.T) {
	m := tenanted(t, volume("old", 1))
	ask := m.askers()
	first := ask(volume("data", 1), volume("logs", 1))
	wantEqual(t, first.ID, ask(volume("data", 1), volume("logs", 1)).ID)
	sharing := ask(volume("data", 1), volume("more", 1))
	edited := ask(volume("logs", 2))
	m.wantStates("[cancelled queued queued]", first, sharing, edited)
	wantFailure(t, m.Reread(first), models.FailureSuperseded, "before it could start")

	deleted := m.Submit(intake.Order{Action: models.ActionDelete, MustExist: true, Items: []intake.Item{{Name: "logs"}}})
	grown := ask(volume("old", 2))
	m.Submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "old"}}})
	m.wantStates("[succeeded cancelled queued]", deleted, edited, grown)
	m.wantStates("[succeeded cancelled]", ask(volume("old", 1)), grown)

	if _, err := m.Intake.CancelAndRollBack(t.Context(), models.System, sharing.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.Settle()
	wantResources(t, m.Portal, "old ready")
}

func TestWhatLooksAfterAnApprovedRequestNeedsNoApproval(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	ask, member := m.askers(), m.Member(t, m.Default, "other", models.Member)
	request := m.approve(ask(network(), pool(2, nil), server("vm", nil)))
	cancel(t, m.Portal, request)
	again, err := m.Intake.Retry(t.Context(), member, request.ID, models.Idempotency{})
	if err != nil {
		t.Fatal(err)
	}
	m.Succeed(again)
	for _, action := range []models.Action{models.ActionStop, models.ActionRepair, models.ActionDelete} {
		request, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, intake.Order{Action: action, Items: []intake.Item{{Name: "vm"}}})
		if err != nil || request.Awaiting() {
			t.Fatalf("%s: %+v, %v", action, request, err)
		}
	}
}

func TestARollbackLeavesWhatWasAdmittedAfterIt(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	held := m.askers()(volume("data", 1), volume("logs", 1))
	shrinkQuota(m.Portal)
	undone := m.Submit(intake.Order{RollBack: true, Timeout: time.Minute, Items: []intake.Item{volume("data", 1), volume("big", 500)}})
	m.Succeed(m.approve(held))
	m.wantStates("[failed]", undone)
	wantResources(t, m.Portal, "data ready, logs ready")
}

func TestAnIdentitysWholeQuotaCountsOnce(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(10)}})
	m.refusal(models.System, applying(identity(nil)), models.CodeLimitExceeded, "0 used, 1000 more asked for, 10 allowed")
	m.Succeed(m.Apply(quota(spec.Amounts{"volume_gb": 8}), within(volume("inside", 6)), volume("outside", 2)))
	m.refusal(models.System, applying(volume("more", 1)), models.CodeLimitExceeded, "10 used, 1 more asked for, 10 allowed")
	m.Succeed(m.Apply(within(volume("more", 1))))
	m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(9)}})
	m.refusal(models.System, applying(within(volume("last", 1))), models.CodeLimitExceeded, "9 used, 1 more asked for, 9 allowed")
}

func TestAllowListsBindOnlyWhatIsNew(t *testing.T) {
	m := tenanted(t, network(), server("old", nil), pool(1, nil))
	m.changeTeam(models.TeamChange{Allowed: models.Allowed{"flavors": {"m1.medium"}, "images": {"ubuntu-24.04"}}})
	for words, item := range map[string]intake.Item{
		`spec.flavor: "m1.small" is not among the flavors that the team may use: m1.medium`: server("new", nil),
		`spec.image: "debian-12" is not among the images`:                                   item("disk", &spec.Volume{SizeGB: 20, Image: "debian-12"}),
		`spec.server.flavor: "m1.tiny"`:                                                     pool(2, nil),
		`spec.flavor: "m1.large"`:                                                           item("db", &spec.Database{Flavor: "m1.large", SizeGB: 1, Network: "net"}),
		"cannot bring its own":                                                              item("own", &spec.Image{URL: "https://images.example.org/own.qcow2"}),
	} {
		m.refusal(models.System, applying(item), models.CodeInvalid, words)
	}
	m.Succeed(m.Apply(server("old", func(s *spec.Server) { s.PublicIP = true }), pool(1, nil), item("kept", &spec.Snapshot{Source: "old"})))
	m.Apply(server("copy", func(s *spec.Server) { s.Flavor, s.Image = "m1.medium", "kept" }))

	m.changeTeam(models.TeamChange{Allowed: models.Allowed{"regions": {"RegionTwo"}}})
	here := bucket(spec.Bucket{})
	here.Region = "RegionOne"
	m.refusal(models.System, applying(here), models.CodeInvalid, `region: "RegionOne" is not among the regions`)
	m.Apply(bucket(spec.Bucket{}))
	wantEqual(t, "RegionTwo", m.Resource(here.Name).Region)
}
