package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Each of these is a fault that TestAnyHistory found.

func TestADiskThatHasLostItsServerIsNotDroppedUnasked(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(network(), server("vm", func(s *spec.Server) { s.BootDiskGB = 2 })))
	p.Outside(http.MethodDelete, whereabouts["server"].path+p.Resource("vm").Outputs["server_id"], "")
	p.RunFor(jobstest.SweepInterval)
	order := intake.Order{Items: []intake.Item{server("vm", nil)}}
	if _, err := p.Intake.Submit(t.Context(), models.System, models.DefaultTeam, order); models.CodeOf(err) != models.CodeDestructiveChange {
		t.Fatalf("err = %v", err)
	}
	order.AllowReplace = true
	p.Succeed(p.Submit(order))
}

func TestARequestThatInheritsADoubtSaysSo(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Times: 1})
	first := p.Apply(volume("data", 1))
	p.RunFor(time.Second)
	cancel(t, p, first)
	p.Drain()
	second := p.Delete("data")
	p.Drain()
	wantWait(t, p.Reread(second), models.ReasonBackoff, "whether the volume data was made")
}

func TestWhatAFailedResourceHasLostCanBeRepaired(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Apply(network(), server("vm", func(s *spec.Server) { s.Flavor, s.SSHKey = "unplaceable", publicKey }))
	p.Settle()
	_, rows := standing(t, p)
	for _, row := range rows {
		if row.Type == "keypair" {
			p.Outside(http.MethodDelete, whereabouts[row.Type].path+row.CloudID, "")
		}
	}
	p.Apply(server("vm", func(s *spec.Server) { s.SSHKey = publicKey }))
	p.RunFor(jobstest.SweepInterval)
	p.Succeed(p.Submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "vm"}}}))
	if findings := audit(t, p, nil); findings != nil {
		t.Error(findings)
	}
}

// The fault was a transaction that never ended, and held the database's writer.
func TestAFailedResourceThatAwaitsItselfComesToRest(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	// The rule is sent twice, so that it is searched for even while it waits for its group to go.
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/security-group-rules$", Times: 1})
	p.Succeed(p.Apply(group("web", "22")))
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete})
	request := p.Delete("web")
	p.Drain()
	cancel(t, p, request)
	p.Clock.Step(time.Minute)
	p.Drain()
	heal()
	p.Succeed(retry(t, p, request))
	wantCloud(t, p, nil)
}
