package jobs_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestUseFollowsWhatTheCloudHas(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	// Nothing runs during the hour, as if Slipway were down.
	wantHour := func(want spec.Usage) {
		t.Helper()
		from := p.Now().Truncate(time.Millisecond)
		p.Clock.Step(time.Hour)
		periods, err := p.Read(t.Context()).UseOverTime(models.UseQuery{From: from, To: from.Add(time.Hour), Step: "hour"})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, models.TotalUse([]models.Use{{Hours: want}}), models.TotalUse(periods))
	}
	sized := func(flavor string) func(*spec.Server) {
		return func(s *spec.Server) { s.Flavor, s.PublicIP, s.BootDiskGB = flavor, true, 5 }
	}
	p.Succeed(p.Apply(network(), server("vm", sized("m1.small")), deferred("later")))
	wantHour(spec.Usage{"servers": 1, "vcpus": 1, "ram_gb": 2, "volume_gb": 5, "public_ips": 1})
	p.Succeed(p.Apply(server("vm", sized("m1.medium"))))
	wantHour(spec.Usage{"servers": 1, "vcpus": 2, "ram_gb": 4, "volume_gb": 5, "public_ips": 1})
	p.Succeed(p.Submit(acting(models.ActionShelve, "vm")))
	wantHour(spec.Usage{"volume_gb": 5, "public_ips": 1})
	p.Succeed(p.Delete("vm"))
	wantHour(nil)
	p.Succeed(p.Apply(pool(2, nil), physical("vlan")))
	wantHour(spec.Usage{"servers": 2, "vcpus": 2, "ram_gb": 1, "vlans": 1})
}
