package jobs_test

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// mishap is one way for one call to go wrong.
type mishap struct {
	name  string
	serve func(p *jobstest.Portal, w http.ResponseWriter, r *http.Request)
	// late is how long after the call its work is done.
	late time.Duration
}

var (
	replyLost = mishap{name: "reply lost", serve: func(p *jobstest.Portal, w http.ResponseWriter, r *http.Request) {
		p.Cloud.ServeHTTP(httptest.NewRecorder(), r)
		hangUp(w)
	}}
	// The wait for the call's timeout is on the test's clock.
	hang = mishap{name: "hang", serve: func(p *jobstest.Portal, w http.ResponseWriter, _ *http.Request) {
		p.Clock.Step(jobstest.CallTimeout)
		hangUp(w)
	}}
	crashBefore = mishap{name: "crash before", serve: func(p *jobstest.Portal, w http.ResponseWriter, _ *http.Request) {
		p.Kill()
		hangUp(w)
	}}
	crashAfter = mishap{name: "crash after", serve: func(p *jobstest.Portal, w http.ResponseWriter, r *http.Request) {
		p.Kill()
		p.Cloud.ServeHTTP(w, r)
	}}
	errorAfter       = simulated("5xx after the work", simcloud.Fault{Effect: simcloud.FailAfter})
	landsAfterResend = simulated("lands after the resend", simcloud.Fault{Effect: simcloud.LandLate, Delay: 2 * jobstest.ResendAfter})
	landsAfterDelete = simulated("lands after the delete", simcloud.Fault{Effect: simcloud.LandLate, Delay: 3 * time.Minute})

	mishaps = []mishap{
		replyLost, errorAfter, hang, crashBefore, crashAfter, landsAfterResend, landsAfterDelete,
		simulated("lands before the resend", simcloud.Fault{Effect: simcloud.LandLate, Delay: jobstest.ResendAfter / 3}),
		simulated("429", simcloud.Fault{Status: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {"3"}}}),
		simulated("expired token", simcloud.Fault{Effect: simcloud.ExpireTokens}),
	}
)

func simulated(name string, fault simcloud.Fault) mishap {
	return mishap{name: name, late: fault.Delay, serve: func(p *jobstest.Portal, w http.ResponseWriter, r *http.Request) {
		defer p.Cloud.Inject(fault)()
		p.Cloud.ServeHTTP(w, r)
	}}
}

// hangUp sends the start of a reply first. With none, net/http would quietly send a GET again.
func hangUp(w http.ResponseWriter) {
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		panic(err)
	}
	defer conn.Close()
	_, _ = conn.Write([]byte("HTTP/1."))
}

// mortalPortal can be killed.
func mortalPortal(t *testing.T) *jobstest.Portal {
	t.Helper()
	p := jobstest.New(t)
	p.TakeOver = (*jobs.Engine).TakeOver
	return p
}
