package jobs_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// everyType has one object of each type that Slipway makes.
func everyType() (items []intake.Item, names []string) {
	return []intake.Item{
		network(), group("web", "22"), volume("data", 1),
		server("vm", func(s *spec.Server) {
			s.SecurityGroups, s.Volumes, s.PublicIP, s.SSHKey = []string{"web"}, []string{"data"}, true, publicKey
		}),
	}, []string{"net", "web", "data", "vm"}
}

var oneOfEach = census{
	"network": 1, "subnet": 1, "router": 1, "router_interface": 1, "security_group": 1, "security_group_rule": 1,
	"port": 1, "floatingip": 1, "keypair": 1, "server": 1, "volume": 1, "attachment": 1,
}

func TestACreateThatLandsAfterTheDeleteIsRemoved(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Effect: simcloud.LandLate, Delay: 5 * time.Minute})
	p.Apply(volume("data", 1))
	p.Drain()
	p.Succeed(p.Delete("data"))
	p.RunFor(10 * time.Minute)
	if calls := changes(p, 0); len(calls) != 2 {
		t.Errorf("calls = %v, want the create and the deletion of what it made", calls)
	}
	wantCloud(t, p, nil)
}

func TestAFailedSearchIsNotAbsence(t *testing.T) {
	p := jobstest.New(t)
	p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Effect: simcloud.DropReply, Times: 1})
	heal := p.Cloud.Inject(simcloud.Fault{Method: http.MethodGet, Path: "/volumes", Status: http.StatusNotFound})
	request := p.Apply(volume("data", 1))
	p.RunFor(5 * time.Minute)
	wantWait(t, p.Reread(request), models.ReasonBackoff, "Cannot tell whether the volume data was made")
	heal()
	p.Succeed(request)
	if calls := changes(p, 0); len(calls) != 1 {
		t.Errorf("calls = %v, want the one create", calls)
	}
}

func TestADeleteOvertakesACreateAtAnyPoint(t *testing.T) {
	for jobs, overtaken := 0, true; overtaken; jobs += 3 {
		t.Run(fmt.Sprint("after ", jobs, " jobs"), func(t *testing.T) {
			p := jobstest.New(t)
			items, names := everyType()
			request := p.Apply(items...)
			p.WorkSome(jobs)
			overtaken = !p.Reread(request).Ended()
			p.Succeed(p.Delete(names...))
			wantCloud(t, p, nil)
		})
	}
}
