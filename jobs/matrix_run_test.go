package jobs_test

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// cloudCall names a call in a way that is the same on every run. All the polls for one state of
// one object are the same call, and the first stands for them.
type cloudCall struct {
	ref          infra.Ref
	of           infra.Type
	state        models.ObjectState
	method, path string
}

func (c cloudCall) String() string {
	return fmt.Sprintf("%s %s while %s is %s", c.method, c.path, c.ref, c.state)
}

// matrixRun takes an example through its life again and again, on one portal.
type matrixRun struct {
	*jobstest.Portal
	t      *testing.T
	orders []intake.Order
	// What a life with no fault showed: each order's calls and what the cloud then held, and the
	// types that were updated in place.
	calls   [][]cloudCall
	holds   []census
	updated []infra.Type
	// blind switches the search by marker off.
	blind bool
}

func newMatrixRun(t *testing.T, e example) *matrixRun {
	t.Helper()
	m := &matrixRun{Portal: mortalPortal(t), t: t, orders: e.orders()}
	if e.around != nil {
		m.Succeed(m.Apply(e.around...))
	}
	params := map[string]string{}
	for _, order := range m.orders {
		var calls []cloudCall
		m.Proxy = func(w http.ResponseWriter, r *http.Request) {
			if call, ok := m.identify(r); ok && !slices.Contains(calls, call) && openstack.ServiceOf(call.of) != e.spared {
				calls = append(calls, call)
			}
			m.Cloud.ServeHTTP(w, r)
		}
		m.Succeed(m.Submit(order))
		if findings := audit(t, m.Portal, nil); findings != nil {
			t.Fatalf("with no fault: %q", findings)
		}
		m.calls, m.holds = append(m.calls, calls), append(m.holds, m.Cloud.Census())
		_, rows := standing(t, m.Portal)
		for _, row := range rows {
			if was := params[row.ID]; was != "" && was != spec.Hash(row.Params) {
				m.updated = append(m.updated, row.Type)
			}
			params[row.ID] = spec.Hash(row.Params)
		}
	}
	return m
}

// A pool's servers have other names in each life.
var childSuffix = regexp.MustCompile(`^(fleet)-\w+`)

// identify passes over sign-ins, surveys, sweeps and the tombstones of earlier lives.
func (m *matrixRun) identify(r *http.Request) (call cloudCall, ok bool) {
	var rows []*models.Object
	var err error
	switch job := m.Working.Args.(type) {
	case queue.ObjectJob:
		rows, err = m.Read(r.Context()).ObjectsByID([]string{job.ObjectID})
	case queue.ChoreJob:
		if job.Task == models.TaskPoll {
			var roll models.Roll
			if roll, err = m.Read(r.Context()).WatchedObjects(job.ChoreKey); err == nil {
				rows, err = m.Read(r.Context()).Unchanged(roll)
			}
		}
	}
	if err != nil {
		m.t.Error(err)
	}
	path := pathNoise.ReplaceAllString(r.URL.Path, "")
	discovery := strings.Count(strings.Trim(r.URL.Path, "/"), "/") < 2
	if len(rows) == 0 || rows[0].State == models.ObjectGone || discovery || strings.HasSuffix(r.URL.Path, "/auth/tokens") {
		return call, false
	}
	// Of the lists that show a project to be empty, the first of each service stands for the rest.
	if r.Method == http.MethodGet && rows[0].State == models.ObjectDeleting && strings.HasPrefix(string(rows[0].Type), "project") {
		path = "/" + strings.Split(r.URL.Path, "/")[1]
	}
	return cloudCall{infra.Ref(childSuffix.ReplaceAllString(string(rows[0].Ref), "$1")), rows[0].Type, rows[0].State, r.Method, path}, true
}

// strike carries out one order with a mishap on one of its calls, and returns what is wrong afterwards.
func (m *matrixRun) strike(step int, target *cloudCall, bad mishap) []string {
	m.t.Helper()
	var struck time.Time
	m.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if m.blind {
			misdirect(r)
		}
		if target != nil && struck.IsZero() {
			if call, ok := m.identify(r); ok && call == *target {
				struck = m.Now()
				bad.serve(m.Portal, w, r)
				return
			}
		}
		m.Cloud.ServeHTTP(w, r)
	}
	request := m.Submit(m.orders[step])
	m.Settle()
	if request = m.Reread(request); request.State != models.RequestSucceeded {
		return []string{fmt.Sprintf("%s: %+v", request.State, request.Failure)}
	}
	if target != nil && struck.IsZero() {
		m.t.Fatalf("%v was never called", target)
	}
	if bad.name == landsAfterDelete.name && step == 0 {
		return nil // it is yet to land
	}
	if bad.late > 0 && target != nil {
		m.RunFor(struck.Add(bad.late + time.Second).Sub(m.Now()))
	}
	return m.verdict(step, bad)
}

// verdict wants the cloud right at once, unless work has landed late: then the search for twins gets its time.
func (m *matrixRun) verdict(step int, bad mishap) (findings []string) {
	m.t.Helper()
	for end := m.Now().Add(bad.late); ; m.RunFor(10 * time.Second) {
		findings = nil
		if holds := m.Cloud.Census(); fmt.Sprint(holds) != fmt.Sprint(m.holds[step]) {
			findings = []string{fmt.Sprintf("the cloud holds %v, want %v", holds, m.holds[step])}
		}
		if over := !m.Now().Before(end); findings == nil || over {
			if findings = append(audit(m.t, m.Portal, nil), findings...); findings == nil || over {
				return findings
			}
		}
	}
}

// life strikes the nth call of each order, and returns the calls struck and the first things wrong.
func (m *matrixRun) life(n int, bad mishap) (struck []cloudCall, findings []string) {
	m.t.Helper()
	last := len(m.orders) - 1
	for step := range m.calls {
		var target *cloudCall
		if calls := m.targets(step, bad); n < len(calls) {
			target, struck = &calls[n], append(struck, calls[n])
		}
		if findings = m.strike(step, target, bad); findings != nil {
			return struck, findings
		}
	}
	if bad.name == landsAfterDelete.name {
		m.RunFor(bad.late)
		findings = m.verdict(last, bad)
	}
	return struck, findings
}

// lives is how many it takes to strike every call.
func (m *matrixRun) lives(bad mishap) int {
	most := 1
	for step := range m.calls {
		most = max(most, len(m.targets(step, bad)))
	}
	return most
}

// targets are the calls of an order that a mishap can befall. A read has no work that could land late.
func (m *matrixRun) targets(step int, bad mishap) []cloudCall {
	if step > 0 && bad.name == landsAfterDelete.name {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(m.calls[step]), func(c cloudCall) bool { return bad.late > 0 && c.method == http.MethodGet })
}
