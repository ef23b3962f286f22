package server

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestEachPresetBitesAndIsRecoveredFrom(t *testing.T) {
	for _, preset := range presets {
		if preset.fault == nil || preset.fault.Effect == simcloud.Hang {
			continue // neither troubles a loop that runs in one goroutine, and on a stepped clock
		}
		t.Run(preset.name, func(t *testing.T) {
			p := jobstest.New(t)
			board := newFaultBoard(p.Cloud)
			board.Inject(preset.name)
			board.Inject(preset.name)
			request := p.Apply(
				intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}, intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}},
				intake.Item{Name: "web", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}})
			for !p.Reread(request).Waiting.Troubled() {
				if p.WorkSome(1); p.Reread(request).State == models.RequestSucceeded {
					t.Fatal("the request did not notice the fault")
				}
			}
			p.RunFor(20 * time.Second)
			board.Clear(preset.name)
			p.Succeed(request)
			p.RunFor(2 * time.Minute)
			if census := p.Cloud.Census(); census["server"] != 1 || census["volume"] != 1 || census["network"] != 1 {
				t.Errorf("the cloud has %v", census)
			}
		})
	}
}
