package jobs_test

import (
	"maps"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestALeaseWarnsShelvesAndDeletes(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		leaseRule(t, p, models.LeaseChange{Default: new("12m")})
		end := p.Now().Add(12 * time.Minute)
		p.Succeed(p.Apply(until("12m", network()), volume("data", 1), server("vm", nil)))
		wantEnd(t, p, "vm", end)

		expire(p, "vm")
		wantEqual(t, map[string]string{"net": "ready", "data": "ready", "vm": "shelved"}, powers(t, p))
		for _, eventType := range []string{models.EventLeaseEnding, models.EventLeaseEnded} {
			wantEqual(t, 2, len(toldOf(t, p, eventType)))
		}
		wantEqual(t, end.Add(-jobstest.LeaseWarning), toldOf(t, p, models.EventLeaseEnding)[0].Time.UTC())
		wantRefused(t, p, models.System, acting(models.ActionUnshelve, "vm"), models.CodeExpired, "Extend its lease")

		p.RunFor(end.Add(jobstest.LeaseGrace - time.Second).Sub(p.Now()))
		wantEqual(t, "shelved", powers(t, p)["vm"])
		p.RunFor(time.Second)
		p.Settle()
		wantEqual(t, map[string]string{"data": "ready"}, powers(t, p))
		wantCloud(t, p, census{"volume": 1})
	})
}

func TestTheGraceDoesNotRunWhileSlipwayIsDown(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(until("10m", volume("data", 1))))
	for range 2 { // from before the warning ahead, and then from early in the grace
		p.Clock.Step(30 * 24 * time.Hour)
		p.RunFor(time.Minute)
		if left := p.Resource("data").Lease.DeleteAt.Sub(p.Now()); left < jobstest.LeaseGrace/2 {
			t.Fatalf("only %v of the grace is left", left)
		}
	}
	wantEqual(t, 1, len(toldOf(t, p, models.EventLeaseEnded)))
	p.RunFor(jobstest.LeaseGrace)
	wantEqual(t, 0, len(powers(t, p)))
}

func TestExtendingBringsAllBackAsItWas(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	stopped := func(expiry string) intake.Item {
		return until(expiry, server("vm", func(s *spec.Server) { s.Power = spec.Stopped }))
	}
	p.Succeed(p.Apply(network(), stopped("15m"), until("15m", shop(nil))))
	before := powers(t, p)
	expire(p, "shop")
	p.RunFor(jobstest.SweepInterval + time.Minute)
	shelved := maps.Clone(before)
	for name, power := range shelved {
		if power == spec.Running || power == spec.Stopped {
			shelved[name] = spec.Shelved
		}
	}
	wantEqual(t, shelved, powers(t, p)) // and so the pool has replaced none

	p.Succeed(p.Apply(network(), stopped("15m"), until("15m", shop(nil))))
	wantEqual(t, shelved, powers(t, p))

	p.Succeed(p.Submit(acting(models.ActionExtend, "vm")))
	p.Succeed(p.Apply(until("1d", shop(nil))))
	wantEqual(t, before, powers(t, p))
	p.RunFor(jobstest.LeaseGrace)
	wantEqual(t, before, powers(t, p))
	wantEqual(t, false, p.Resource("shop").Lease.Waking)
}

func TestAPoolComesBackWithItsServersAndItsEndpoint(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	leased := until("15m", pool(2, nil))
	p.Succeed(p.Apply(network(), leased, targeting(leased.Name)))
	before := powers(t, p)
	expire(p, leased.Name)
	p.Succeed(p.Submit(acting(models.ActionExtend, leased.Name)))
	wantEqual(t, before, powers(t, p))
	wantEqual(t, 2, p.Cloud.Census()["member"])
}

func TestExpiryWaitsForWhatIsStillInUse(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(until("5m", network()), until("5m", volume("data", 1)), locked(until("5m", consumer("", "data")))))
	p.RunFor(5*time.Minute + jobstest.LeaseGrace)
	wantEqual(t, map[string]string{"net": "ready", "data": "ready", "vm": "running"}, powers(t, p))
	wantEqual(t, "data has expired, but is not deleted while it is in use by vm.", p.Resource("data").Lease.Hindrance)

	p.Succeed(p.Submit(acting(models.ActionUnlock, "vm")))
	wantEnd(t, p, "vm", p.Now().Add(jobstest.LeaseWarning))
	p.Succeed(p.Delete("vm"))
	wantCloud(t, p, census{})
}

func TestExpiryAsksAgainForWhatWasCancelled(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(network(), until("10m", server("vm", nil))))
	for _, want := range []string{"shelved", ""} {
		lease := p.Resource("vm").Lease
		if p.RunFor(lease.ExpiresAt.Sub(p.Now()) - time.Second); lease.Expired() {
			p.RunFor(lease.DeleteAt.Sub(p.Now()) - time.Second)
		}
		p.Clock.Step(time.Second)
		p.Jobs()
		request := p.Reread(&models.Request{ID: p.Resource("vm").LastRequestID})
		wantEqual(t, "system", request.CreatedBy)
		cancel(t, p, request)
		p.RunFor(jobstest.LeaseGrace / 4)
		p.Settle()
		wantEqual(t, want, powers(t, p)["vm"])
	}
}
