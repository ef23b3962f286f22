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
)

func wantWait(t *testing.T, request *models.Request, reason models.Reason, words string) {
	t.Helper()
	if w := request.Waiting; request.Ended() || w.Reason != reason || !strings.Contains(w.Detail, words) || w.Since.IsZero() {
		t.Fatalf("%s is %s (%+v), waiting %+v; want %s with %q", request.Title(), request.State, request.Failure, w, reason, words)
	}
}

func wantFailure(t *testing.T, request *models.Request, code models.FailureCode, words string) {
	t.Helper()
	if f := request.Failure; f == nil || f.Code != code || !strings.Contains(f.Message, words) || f.Advice == "" {
		t.Fatalf("%s is %s with %+v; want %s with %q, and advice", request.Title(), request.State, f, code, words)
	}
}

func retry(t *testing.T, p *jobstest.Portal, request *models.Request) *models.Request {
	t.Helper()
	again, err := p.Intake.Retry(t.Context(), models.System, request.ID, models.Idempotency{})
	if err != nil {
		t.Fatal(err)
	}
	return again
}

func cancel(t *testing.T, p *jobstest.Portal, request *models.Request) {
	t.Helper()
	if _, err := p.Intake.Cancel(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
}

func TestQuotaIsAWaitThatEndsByItself(t *testing.T) {
	for _, quota := range [][2]string{{simcloud.Compute, "instances"}, {simcloud.Volume, "gigabytes"}, {simcloud.Network, "floatingip"}} {
		t.Run(quota[1], func(t *testing.T) {
			p := jobstest.New(t)
			p.Cloud.SetQuota(quota[0], quota[1], 2)
			items, _ := environment()
			request := p.Apply(items...)
			p.RunFor(time.Minute)
			since := p.Reread(request).Waiting.Since
			p.RunFor(time.Minute)
			wantWait(t, p.Reread(request), models.ReasonQuota, quota[1])
			if now := p.Reread(request).Waiting.Since; !now.Equal(since) {
				t.Errorf("the wait began at %v, and now says %v", since, now)
			}
			p.Cloud.SetQuota(quota[0], quota[1], 3)
			p.Succeed(request)
			wantCloud(t, p, wholeEnvironment)
		})
	}
}

func TestADeadlineNamesTheWaitAndARetryGoesOn(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 0)
	request := p.Submit(intake.Order{Timeout: 90 * time.Second, Items: []intake.Item{network(), server("vm", nil)}})
	p.Settle()
	request = p.Reread(request)
	wantFailure(t, request, models.FailureTimeout, "No quota is left for the server vm")
	if took := request.FinishedAt.Sub(request.CreatedAt); took != 90*time.Second {
		t.Errorf("it ended after %v", took)
	}

	p.Cloud.SetQuota(simcloud.Compute, "instances", 1)
	p.RunFor(time.Hour)
	if vm := p.Resource("vm"); vm.State != models.ResourceFailed || p.Cloud.Census()["server"] != 0 {
		t.Fatalf("work went on after the deadline: %s, %v", vm.State, p.Cloud.Census())
	}
	if again := p.Succeed(retry(t, p, request)); again.Progress.Total != 1 {
		t.Errorf("the retry had %d steps; only the server was left", again.Progress.Total)
	}
}

func TestAServerThatCannotBootIsTriedThriceAndLeftNowhere(t *testing.T) {
	for name, test := range map[string]struct {
		flavor, words string
		code          models.FailureCode
	}{
		"vm":     {"unplaceable", "No valid host", models.FailureNoCapacity},
		"doomed": {"m1.small", "the hypervisor failed", models.FailureFault},
	} {
		t.Run(name, func(t *testing.T) {
			p := jobstest.New(t)
			edit := func(s *spec.Server) { s.Flavor = test.flavor }
			request := p.Apply(network(), server(name, edit), server(name+"-too", edit))
			p.Settle()
			wantFailure(t, p.Reread(request), test.code, test.words)
			if tries := strings.Count(strings.Join(changes(p, 0), "\n"), "POST servers"); tries != 6 || p.Cloud.Census()["server"] != 0 {
				t.Errorf("%d tries for two servers left %v", tries, p.Cloud.Census())
			}
		})
	}
}

func TestAFailedServerIsMendedByAnEdit(t *testing.T) {
	p := jobstest.New(t)
	p.Apply(network(), server("vm", func(s *spec.Server) { s.Flavor, s.PublicIP = "unplaceable", true }))
	p.Settle()
	address := p.Resource("vm").Outputs["public_ip"]
	p.Succeed(p.Apply(server("vm", func(s *spec.Server) { s.PublicIP = true })))
	if got := p.Resource("vm").Outputs["public_ip"]; got != address || got == "" {
		t.Errorf("the public address went from %q to %q", address, got)
	}
}

func TestARefusalFailsWhatDependsOnItAndNothingElse(t *testing.T) {
	p := jobstest.New(t)
	heal := p.Cloud.Inject(simcloud.Fault{
		Method: http.MethodPost, Path: "/subnets", Status: http.StatusBadRequest,
		Body: `{"NeutronError": {"type": "BadRequest", "message": "That range is reserved."}}`, Header: http.Header{"X-Openstack-Request-Id": {"req-1"}},
	})
	first := p.Apply(server("vm", nil), network(), volume("data", 1))
	second := p.Apply(server("later", nil))
	p.Settle()
	wantFailure(t, p.Reread(first), models.FailureRefused, "That range is reserved.")
	wantFailure(t, p.Reread(second), models.FailureDependency, "the subnet of net")
	if id := p.Reread(first).Failure.CloudRequestID; id != "req-1" {
		t.Errorf("cloud request ID = %q", id)
	}
	if state := p.Resource("data").State; state != models.ResourceReady {
		t.Errorf("the volume is %s", state)
	}
	heal()
	p.Succeed(retry(t, p, first))
	p.Succeed(retry(t, p, second))
}

func TestANewerRequestSupersedesAndTheSameOneJoins(t *testing.T) {
	p := jobstest.New(t)
	first := p.Apply(volume("data", 1))
	p.Drain()
	same := p.Apply(volume("data", 1))
	if same.Ended() || same.Changes[0].Verb != models.VerbNone || p.Reread(first).Ended() {
		t.Fatalf("the repeat is %s (%s), and the first is %s", same.State, same.Changes[0].Verb, p.Reread(first).State)
	}
	p.Succeed(p.Apply(volume("data", 2)))
	wantFailure(t, p.Reread(first), models.FailureSuperseded, "data")
	wantFailure(t, p.Reread(same), models.FailureSuperseded, "data")
	if calls := changes(p, 0); len(calls) != 2 {
		t.Errorf("calls = %v, want one create and one growth", calls)
	}
}

func TestACancelledDeleteKeepsTheData(t *testing.T) {
	p := jobstest.New(t)
	p.Succeed(p.Apply(volume("data", 1)))
	id := p.Resource("data").Outputs["volume_id"]
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete, Status: http.StatusTooManyRequests})
	request := p.Delete("data")
	p.RunFor(10 * time.Second)
	cancel(t, p, request)
	heal()
	p.RunFor(time.Minute)
	p.Succeed(p.Apply(volume("data", 1)))
	if got := p.Resource("data").Outputs["volume_id"]; got != id {
		t.Errorf("the volume went from %s to %s", id, got)
	}
}

func TestAGroupOutlivesItsUseByAnotherRequest(t *testing.T) {
	p := jobstest.New(t)
	p.Succeed(p.Apply(network(), group("web"), server("vm", func(s *spec.Server) { s.SecurityGroups = []string{"web"} })))
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodPut, Path: "/ports"})
	p.Apply(server("vm", nil))
	request := p.Delete("web")
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(request), models.ReasonDependency, "still used by the private address of vm")
	heal()
	p.Succeed(request)
}

func TestAWaterfallTellsWhenEachStepRan(t *testing.T) {
	p := jobstest.New(t)
	request := p.Succeed(p.Apply(network(), volume("data", 1), server("vm", func(s *spec.Server) { s.Volumes = []string{"data"} })))
	steps, err := p.Read(t.Context()).Steps(request.ID)
	if err != nil {
		t.Fatal(err)
	}
	byKey := map[string]*models.Step{}
	for _, step := range steps {
		if byKey[step.Object.Key()] = step; step.Outcome != models.StepDone || step.StartedAt == nil || step.FinishedAt == nil {
			t.Fatalf("%s: %+v", step.Object.Ref, step)
		}
	}
	vm, attachment := byKey["server"], byKey["attachment:data"]
	if !vm.FinishedAt.After(*vm.StartedAt) || !attachment.StartedAt.Equal(*vm.FinishedAt) {
		t.Errorf("the server ran from %v to %v, and its attachment began at %v", vm.StartedAt, vm.FinishedAt, attachment.StartedAt)
	}
}
