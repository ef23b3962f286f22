package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestTheSameFileAgainLeavesTheLeaseAlone(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	start := p.Now().Truncate(time.Second)
	file := func() []intake.Item {
		return []intake.Item{until(start.Add(10*time.Minute).Format(time.RFC3339), volume("dated", 1)), until("10m", volume("timed", 1))}
	}
	p.Succeed(p.Apply(file()...))
	p.Succeed(p.Submit(intake.Order{Action: models.ActionExtend, Items: file()[:1], ExpiresAt: "1d"}))
	dated, timed := *p.Resource("dated").Lease.ExpiresAt, *p.Resource("timed").Lease.ExpiresAt
	p.RunFor(11 * time.Minute)
	for _, change := range p.Succeed(p.Apply(file()...)).Changes {
		wantEqual(t, models.VerbNone, change.Verb)
	}
	p.Succeed(p.Apply(volume("dated", 2)))
	wantEnd(t, p, "dated", dated)
	wantEnd(t, p, "timed", timed)
	wantRefused(t, p, models.System, applying(until("2020-01-01", volume("late", 1))), models.CodeInvalid, "has passed")
	wantRefused(t, p, models.System, applying(until("2040-01-01 10:00", volume("vague", 1))), models.CodeInvalid, "no time zone")
}

func TestTheMaximumHoldsForLeasesAndLocks(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	owner, member := p.Member(t, p.Default, "owner", models.Owner), p.Member(t, p.Default, "member", models.Member)
	p.Succeed(p.Apply(network(), server("old", nil), until("30d", server("long", nil)), locked(server("kept", nil))))
	leaseRule(t, p, models.LeaseChange{Max: new("2d")})

	wantEqual(t, false, p.Resource("old").Lease.Runs())
	wantRefused(t, p, member, acting(models.ActionExtend, "long"), models.CodeConflict, "already further ahead")
	for _, expiry := range []string{"3d", "never"} {
		wantRefused(t, p, models.System, applying(until(expiry, server("new", nil))), models.CodeInvalid, "at most 2d")
	}
	wantRefused(t, p, owner, acting(models.ActionLock, "old"), models.CodeForbidden, "only an admin")
	wantRefused(t, p, owner, applying(locked(server("new", nil))), models.CodeForbidden, "only an admin")
	wantRefused(t, p, owner, acting(models.ActionUnlock, "kept"), models.CodeForbidden, "only an admin")
	if _, err := p.Intake.Submit(t.Context(), owner, models.DefaultTeam, acting(models.ActionLock, "net")); err != nil {
		t.Fatal(err)
	}
	wantRefused(t, p, member, acting(models.ActionUnlock, "net"), models.CodeForbidden, "an owner of the team")

	leaseRule(t, p, models.LeaseChange{Shorten: true})
	wantEnd(t, p, "old", p.Now().Add(48*time.Hour))
	wantEnd(t, p, "long", p.Now().Add(48*time.Hour))
	wantEqual(t, true, p.Resource("kept").Lease.ExpiresAt == nil && p.Resource("net").Lease.ExpiresAt == nil)
	p.Clock.Step(time.Hour)
	p.Succeed(p.Submit(acting(models.ActionExtend, "old")))
	wantEnd(t, p, "old", p.Now().Add(48*time.Hour))
}

func TestALockStopsEveryWayOfLosingAResource(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(network(), locked(server("vm", nil)), locked(desk(nil))))
	rebuild := acting(models.ActionRebuild, "vm")
	rebuild.AllowReplace = true
	for _, order := range []intake.Order{
		acting(models.ActionDelete, "vm"),
		acting(models.ActionDelete, "desk"),
		{Action: models.ActionDelete, Items: []intake.Item{{Name: "vm"}}, Keep: true},
		{Action: models.ActionDelete, Items: []intake.Item{{Name: "net"}}, Cascade: true},
		{Items: []intake.Item{server("vm", func(s *spec.Server) { s.Image = "ubuntu-24.04" })}, AllowReplace: true},
		{Items: []intake.Item{item("net", &spec.Network{CIDR: "10.9.0.0/24"})}, AllowReplace: true},
		rebuild,
	} {
		wantRefused(t, p, models.System, order, models.CodeLocked, "unlock that first")
	}
	p.Succeed(p.Submit(acting(models.ActionStop, "vm")))

	request := p.Submit(intake.Order{RollBack: true, Items: []intake.Item{
		locked(volume("kept", 1)), volume("undone", 1), server("bad", func(s *spec.Server) { s.Flavor = "unplaceable" }),
	}})
	p.Settle()
	wantEqual(t, models.RequestFailed, p.Reread(request).State)
	if left := powers(t, p); left["kept"] == "" || left["undone"] != "" || left["bad"] != "" {
		t.Fatalf("the rollback left %v", left)
	}
}

func TestALeaseStartsAtApprovalAndEndsWithoutOne(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	owner, member := p.Member(t, p.Default, "owner", models.Owner), p.Member(t, p.Default, "member", models.Member)
	submit := func(actor models.Actor, order intake.Order) *models.Request {
		request, err := p.Intake.Submit(t.Context(), actor, models.DefaultTeam, order)
		if err != nil {
			t.Fatal(err)
		}
		return request
	}
	p.Succeed(submit(member, applying(locked(network()))))
	p.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAlways}}, p.Intake.Policy())
		return err
	})
	unlocked := network()
	unlocked.Locked = new(false)
	request := submit(owner, applying(unlocked, until("5m", server("vm", nil))))
	p.Clock.Step(time.Hour)
	if _, err := p.Intake.Approve(t.Context(), models.Actor{ID: "admin", Name: "admin", Admin: true}, request.ID, intake.Decision{}); err != nil {
		t.Fatal(err)
	}
	wantEnd(t, p, "vm", p.Now().Add(5*time.Minute))
	expire(p, "vm")
	wantEqual(t, "shelved", powers(t, p)["vm"])
	p.Succeed(submit(member, intake.Order{Action: models.ActionExtend, Items: []intake.Item{{Name: "vm"}}, ExpiresAt: "5m"}))
	wantEqual(t, "running", powers(t, p)["vm"])
	p.RunFor(6*time.Minute + jobstest.LeaseGrace)
	wantEqual(t, map[string]string{"net": "ready"}, powers(t, p))
	wantEqual(t, true, p.Resource("net").Lease.Lock == nil)
}
