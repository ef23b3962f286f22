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

func estimateOf(t *testing.T, p *jobstest.Portal, request *models.Request) *models.Estimate {
	t.Helper()
	request = p.Reread(request)
	if err := p.Read(t.Context()).EstimateRequests(request); err != nil {
		t.Fatal(err)
	}
	return request.Estimate
}

func TestTimeLeftFollowsTheCloudsOwnHistory(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		launch := func(name string) *models.Request {
			server := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: name + "-net", Volumes: []string{name + "-data"}}
			return p.Apply(intake.Item{Name: name, Spec: server},
				intake.Item{Name: name + "-net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}, intake.Item{Name: name + "-data", Spec: &spec.Volume{SizeGB: 1}})
		}
		remove := func(name string) *models.Request { return p.Delete(name, name+"-net", name+"-data") }

		for _, do := range []func(string) *models.Request{launch, remove} {
			first := do("a")
			if got := estimateOf(t, p, first); got != nil {
				t.Errorf("%s, with no history: %+v", first.Title(), got)
			}
			p.Succeed(first)
			p.RunFor(10 * time.Second)

			second := do("b")
			got := estimateOf(t, p, second)
			second = p.Succeed(second)
			took := second.FinishedAt.Sub(second.CreatedAt)
			if got == nil || got.Overdue || took == 0 || (got.Left-took).Abs() > took/10 {
				t.Errorf("%s took %v, and was estimated at %+v", second.Title(), took, got)
			}
		}

		late := launch("c")
		p.Drain()
		p.Clock.Step(5 * time.Minute)
		if got := estimateOf(t, p, late); got == nil || !got.Overdue {
			t.Errorf("five minutes into a step: %+v", got)
		}
	})
}

func TestAWaitForQuotaGivesNoTimeLeftAndIsNoHistory(t *testing.T) {
	p := jobstest.New(t)
	disk := func(name string, gb int) *models.Request {
		return p.Apply(intake.Item{Name: name, Spec: &spec.Volume{SizeGB: gb}})
	}
	first := p.Succeed(disk("a", 600))
	usual := first.FinishedAt.Sub(first.CreatedAt)

	held := disk("b", 600)
	p.RunFor(2 * time.Minute)
	if got := estimateOf(t, p, held); got != nil || p.Reread(held).Waiting.Reason != models.ReasonQuota {
		t.Fatalf("while it waits for %q: %+v", p.Reread(held).Waiting.Reason, got)
	}
	p.Delete("a")
	p.Succeed(held)
	p.RunFor(10 * time.Second)

	next := disk("c", 1)
	p.Drain()
	p.Clock.Step(2*usual + 10*time.Second)
	if got := estimateOf(t, p, next); got == nil || !got.Overdue {
		t.Errorf("well past the usual %v: %+v", usual, got)
	}
}
