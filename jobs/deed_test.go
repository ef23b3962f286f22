package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestADeedChangesNoSpecAndNoState(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	before := m.Resource("vm")
	hard := acting(infra.Reboot, "vm")
	hard.Hard = true
	requests := []*models.Request{m.act(infra.Reboot), m.act(infra.Rescue), m.act(infra.Unrescue), m.Submit(hard)}
	m.RunFor(5 * time.Second)
	wantWait(t, m.Reread(requests[2]), models.ReasonDependency, requests[1].ID)
	for _, request := range requests {
		wantEqual(t, models.Progress{Done: 1, Total: 1}, m.Succeed(request).Progress)
	}
	wantEqual(t, "ACTIVE m1.small: reboot rescue unrescue reboot", m.nova())
	after := m.Resource("vm")
	wantEqual(t, []any{before.ETag(), before.ChangedAt, before.LastRequestID}, []any{after.ETag(), after.ChangedAt, after.LastRequestID})
	m.Succeed(m.act(infra.Rescue))
	wantEqual(t, "rescued", m.Resource("vm").Outputs["power"])
}

func TestARescueCanBeEndedWhileAChangeWaitsForThat(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	m.Succeed(m.act(infra.Rescue))
	change := m.Apply(volume("more", 1), lived(func(s *spec.Server) { s.Volumes = append(s.Volumes, "more") }))
	m.RunFor(20 * time.Second)
	wantWait(t, m.Reread(change), models.ReasonBlocked, "rescued")
	m.Succeed(m.act(infra.Unrescue))
	m.Succeed(change)
	wantEqual(t, "running", m.Resource("vm").Outputs["power"])
}

// Two in a row, so that the second cannot take the first's entry in the log for its own.
func TestARebootHappensOnceWhateverBecomesOfACall(t *testing.T) {
	t.Parallel()
	for _, bad := range mishaps {
		if strings.Contains(bad.name, "lands after") {
			continue // nothing can call back one that is held up for longer than it is looked for
		}
		t.Run(bad.name, func(t *testing.T) {
			t.Parallel()
			m, want := withServer(t), "ACTIVE m1.small:"
			for strike := range 4 {
				calls := 0
				m.Proxy = func(w http.ResponseWriter, r *http.Request) {
					if strings.Contains(r.URL.Path, "/servers/") && !strings.HasSuffix(r.URL.Path, "/detail") {
						if calls++; calls == strike+1 {
							bad.serve(m.Portal, w, r)
							return
						}
					}
					m.Cloud.ServeHTTP(w, r)
				}
				m.Succeed(m.act(infra.Reboot))
				want += " reboot"
				wantEqual(t, want, m.nova())
			}
		})
	}
}

func TestADeedWaitsForItsServerAndEndsWithIt(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	m := meddled{p, t}
	p.Cloud.SetQuota(simcloud.Compute, "instances", 0)
	p.Apply(network(), server("vm", nil))
	reboot := m.act(infra.Reboot)
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(reboot), models.ReasonDependency, "the change of vm")
	cancel(t, p, reboot)
	again := retry(t, p, reboot)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 1)
	p.Succeed(again)
	wantEqual(t, "ACTIVE m1.small: reboot", m.nova())
	late := m.act(infra.Reboot)
	p.Succeed(p.Delete("vm"))
	wantFailure(t, p.Reread(late), models.FailureSuperseded, "vm is being deleted")
}

func TestADeedThatCannotBeDoneSaysWhy(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	for _, c := range [][3]string{
		{"stop", "reboot", "Could not reboot vm: it is stopped."},
		{"start", "unrescue", "Could not end the rescue of vm: it is running."},
		{"shelve", "console_log", "Could not read the console log of vm: it is shelved: start it first."},
	} {
		m.Succeed(m.act(models.Action(c[0])))
		request := m.act(models.Action(c[1]))
		m.Settle()
		wantFailure(t, m.Reread(request), models.FailureRefused, c[2])
		wantAllReady(t, m.Portal)
	}
	m.refusal(models.System, acting(infra.Reboot, "data"), models.CodeInvalid, "data is a volume, which has nothing to reboot")
	m.refusal(models.System, acting(infra.Reboot, "vm", "data"), models.CodeInvalid, "reboot takes one server")
}

func TestADeedOnASickCloudIsStuckAndThenTimesOut(t *testing.T) {
	t.Parallel()
	m := withServer(t)
	m.Proxy = func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }
	request := m.act(infra.ConsoleLog)
	m.RunFor(2 * time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBackoff, "503")
	trouble, err := m.Read(t.Context()).Trouble(models.Monitor{StuckAfter: time.Minute, ServiceOf: openstack.ServiceOf})
	if err != nil || trouble.Stuck != 1 || trouble.Causes[0].Title() != "Nova is failing" {
		t.Fatalf("trouble = %+v (%v)", trouble, err)
	}
	m.RunFor(4 * time.Minute)
	wantFailure(t, m.Reread(request), models.FailureTimeout, "503")
}
