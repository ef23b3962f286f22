package jobs_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

// awaitingCreate returns a portal on PostgreSQL with one job, which is to make a volume.
func awaitingCreate(t *testing.T) (*jobstest.Portal, *models.Request, jobstest.Job) {
	t.Helper()
	p := jobstest.On(t, storetest.Postgres(t))
	p.Drain()
	request := p.Apply(volume("data", 1))
	for {
		job := p.Jobs()[0]
		if _, calls := job.Args.(queue.ObjectJob); calls {
			return p, request, job
		}
		p.Work(job)
	}
}

func TestAProcessThatWakesPastItsTakeoverSendsNothing(t *testing.T) {
	p, request, job := awaitingCreate(t)
	p.Restart() // so that its job signs in first
	pool, err := p.Engine().IdlePool(p.Clock.Now)
	if err := errors.Join(err, pool.Beat(t.Context())); err != nil {
		t.Fatal(err)
	}
	// The intent is committed by the time that it asks for Cinder's versions. It wakes, and even beats again.
	var froze bool
	p.Proxy = func(w http.ResponseWriter, r *http.Request) {
		if !froze && strings.HasPrefix(r.URL.Path, "/volume") {
			froze = true
			p.Clock.Step(models.TakeoverAfter)
			if err := pool.Beat(t.Context()); err != nil {
				t.Error(err)
			}
		}
		p.Cloud.ServeHTTP(w, r)
	}
	if err := pool.Attend(t.Context(), job.ID, job.Args.(queue.ObjectJob)); err != nil || !froze || len(changes(p, 0)) > 0 {
		t.Fatalf("it sent %v (frozen: %v, error: %v)", changes(p, 0), froze, err)
	}
	if p.Succeed(request); len(changes(p, 0)) != 1 {
		t.Errorf("calls = %v, want one create", changes(p, 0))
	}
}

// As when the database restarts between committing a fetch and answering it.
func TestAJobThatALiveProcessNeverHeardOfIsReclaimed(t *testing.T) {
	p, request, job := awaitingCreate(t)
	_, taking := p.Pool().ExecContext(t.Context(), "UPDATE river_job SET state = 'running', attempted_by = ARRAY[$1] WHERE id = $2", p.Process(), job.ID)
	pool, err := p.Engine().IdlePool(time.Now)
	if err := errors.Join(taking, err); err != nil {
		t.Fatal(err)
	}
	for look, want := range []bool{true, false} {
		if err := pool.Reclaim(t.Context()); err != nil || slices.Contains(p.Jobs(), job) != want {
			t.Fatalf("after look %d, the jobs are %v: %v", look+1, p.Jobs(), err)
		}
	}
	p.Succeed(request)
}

// As after a start without a cloud that had jobs waiting. Another replica may still have that cloud, hence the wait.
func TestALaneThatNobodyWorksIsAdopted(t *testing.T) {
	p, _, job := awaitingCreate(t)
	_, moving := p.Pool().ExecContext(t.Context(), "UPDATE river_job SET queue = 'left', created_at = $1 WHERE id = $2", p.Now(), job.ID)
	pool, err := p.Engine().IdlePool(time.Now)
	if err := errors.Join(moving, err); err != nil {
		t.Fatal(err)
	}
	for _, want := range []bool{false, true} {
		if err := errors.Join(pool.Reclaim(t.Context()), pool.Reclaim(t.Context())); err != nil {
			t.Fatal(err)
		}
		if adopted := pool.DropLane(t.Context(), "left") == nil; adopted != want {
			t.Errorf("adopted: %v, want %v", adopted, want)
		}
		p.Clock.Step(models.TakeoverAfter)
	}
}
