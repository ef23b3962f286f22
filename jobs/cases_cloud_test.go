package jobs_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
)

func wantAllReady(t *testing.T, p *jobstest.Portal) {
	t.Helper()
	resources, _ := standing(t, p)
	for _, resource := range resources {
		if resource.State != models.ResourceReady && resource.State != models.ResourceDeferred {
			t.Errorf("%s is %s: %+v", resource.Name, resource.State, resource.Failure)
		}
	}
}

func TestAServerThatNovaMadeDespiteA503IsAdopted(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Effect: simcloud.FailAfter})
	p.Succeed(p.Apply(network(), server("vm", nil)))
	if sent := strings.Count(fmt.Sprint(changes(p, 0)), "POST servers"); sent != 1 {
		t.Errorf("the create was sent %d times", sent)
	}
	if findings := audit(t, p, nil); findings != nil {
		t.Error(findings)
	}
}

func TestAProxys404IsNotAbsence(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	items, names := everyType()
	p.Succeed(p.Apply(items...))
	from := len(p.Cloud.Calls())
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodGet, Status: http.StatusNotFound})
	p.RunFor(2 * jobstest.SweepInterval)
	wantAllReady(t, p)
	if calls := changes(p, from); calls != nil {
		t.Errorf("something was rebuilt: %v", calls)
	}

	// Nor does it end the wait for a delete, or stand for the delete itself.
	healDeletes := p.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete, Path: "/floatingips", Status: http.StatusNotFound})
	request := p.Delete(names...)
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(request), models.ReasonBackoff, "did not write")
	if outputs := p.Resource("vm").Outputs; outputs["server_id"] == "" || outputs["public_ip"] == "" {
		t.Errorf("something was forgotten: %v", outputs)
	}
	heal()
	healDeletes()
	p.Succeed(request)
	wantCloud(t, p, nil)
}

func TestCredentialsThatLeadToAnotherProjectHaltTheWork(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(volume("data", 1), group("web", "22")))
	p.Cloud.ExpireTokens()
	p.Proxy = func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if login, scope, ok := bytes.Cut(body, []byte(`"scope"`)); ok {
			body = fmt.Appendf(nil, `%s"scope"%s`, login, bytes.Replace(scope, []byte(simcloud.Project), []byte(simcloud.OtherProject), 1))
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.Cloud.ServeHTTP(w, r)
	}
	p.RunFor(2 * jobstest.SweepInterval)
	wantAllReady(t, p)

	from := len(p.Cloud.Calls())
	requests := []*models.Request{p.Delete("data"), p.Apply(network())}
	p.RunFor(time.Minute)
	for _, request := range requests {
		wantWait(t, p.Reread(request), models.ReasonCredentials, "now lead to")
	}
	if calls := changes(p, from); calls != nil {
		t.Errorf("calls to the other project: %v", calls)
	}

	p.Proxy = nil
	p.Restart()
	for _, request := range requests {
		p.Succeed(request)
	}
	if findings := audit(t, p, nil); findings != nil {
		t.Error(findings)
	}
}

func TestAWaitForQuotaGivesTheFigures(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ service, name, figures string }{
		{simcloud.Network, "floatingip", "2 of 2"}, {simcloud.Compute, "instances", "2 of 2"}, {simcloud.Volume, "volumes", "(2)"},
	} {
		t.Run(test.name, func(t *testing.T) {
			p := jobstest.New(t)
			p.Cloud.SetQuota(test.service, test.name, 2)
			items, _ := environment()
			request := p.Apply(items...)
			p.RunFor(5 * time.Second)
			wantWait(t, p.Reread(request), models.ReasonQuota, test.figures)
		})
	}
}

func TestWithoutCinderAVolumeIsRefusedAtOnce(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t, simcloud.Volume)
	p.Succeed(p.Apply(network(), server("vm", nil)))
	_, err := p.Intake.Submit(t.Context(), models.System, models.DefaultTeam, intake.Order{Items: []intake.Item{volume("data", 1)}})
	if err == nil || !strings.Contains(err.Error(), "does not run Cinder") {
		t.Errorf("err = %v", err)
	}
}

func TestWorkBacksOffWhileCinderIsDownAndThenResumes(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	heal := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume})
	request := p.Apply(volume("data", 1))
	p.RunFor(5 * time.Minute)
	other := p.Apply(network())
	p.Drain()
	if state := p.Reread(other).State; state != models.RequestSucceeded {
		t.Errorf("a network, which takes no time, is %s", state)
	}
	p.RunFor(5 * time.Minute)
	wantWait(t, p.Reread(request), models.ReasonBackoff, "Cinder answered 503")
	if _, rows := standing(t, p); rows[0].Attempts > 30 {
		t.Errorf("%d attempts in ten minutes", rows[0].Attempts)
	}
	heal()
	healed := p.Now()
	if took := p.Succeed(request).FinishedAt.Sub(healed); took > time.Minute {
		t.Errorf("it went on after %v", took)
	}
	if findings := audit(t, p, nil); findings != nil {
		t.Error(findings)
	}
}

// This runs the real pool. Cinder's calls hang until the network is made, so no timing is involved.
func TestAHangingServiceTakesOnlyItsOwnWorkers(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	hanging, release := make(chan struct{}, 100), make(chan struct{})
	p.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/volumes") {
			hanging <- struct{}{}
			<-release
		}
		p.Cloud.ServeHTTP(w, r)
	}
	ctx, stop := context.WithTimeout(t.Context(), jobstest.CallTimeout/2)
	stopped := make(chan error)
	go func() { stopped <- p.Engine().Run(ctx) }()
	defer func() {
		close(release)
		stop()
		if err := <-stopped; err != nil {
			t.Error(err)
		}
	}()
	for i := range 4 * jobstest.CallsPerService {
		p.Apply(volume(fmt.Sprint("data-", i), 1))
	}
	for range jobstest.CallsPerService {
		select {
		case <-hanging:
		case <-ctx.Done():
			t.Fatal("Cinder was not called")
		}
	}
	request := p.Apply(network())
	if err := p.AwaitEnd(ctx, request.ID); err != nil || p.Reread(request).State != models.RequestSucceeded {
		t.Errorf("the network is %s: %v", p.Reread(request).State, err)
	}
	if len(hanging) > 0 {
		t.Errorf("Cinder got %d calls more than its bound", len(hanging))
	}
}
