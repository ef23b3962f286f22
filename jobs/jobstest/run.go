package jobstest

import (
	"cmp"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
)

// Job is a job that is waiting to be worked.
type Job struct {
	ID   int64
	Args river.JobArgs
}

// Jobs wakes what is due, and returns the jobs that are waiting, oldest first.
func (p *Portal) Jobs() []Job {
	p.tb.Helper()
	_, err := p.engine.Tick(p.ctx)
	p.must(err)
	db := p.Read(p.ctx)
	var waiting []Job
	requests, err := models.Held[models.Request](db)
	p.must(err)
	for _, r := range requests {
		waiting = append(waiting, Job{*r.JobID, queue.RequestJob{TeamID: r.TeamID, RequestID: r.ID}})
	}
	objects, err := models.Held[models.Object](db)
	p.must(err)
	for _, o := range objects {
		waiting = append(waiting, Job{*o.JobID, queue.ObjectJob{TeamID: o.TeamID, ObjectID: o.ID}})
	}
	chores, err := models.Held[models.Chore](db)
	p.must(err)
	for _, c := range chores {
		waiting = append(waiting, Job{*c.JobID, queue.ChoreJob{ChoreKey: c.ChoreKey}})
	}
	slices.SortFunc(waiting, func(a, b Job) int { return cmp.Compare(a.ID, b.ID) })
	return waiting
}

// Work does one job. If that is killed, the portal starts again.
func (p *Portal) Work(job Job) {
	p.tb.Helper()
	p.Working = job
	if err := p.engine.Work(p.ctx, job.ID, job.Args); p.killed.Load() {
		p.revive(job)
	} else {
		p.must(err)
	}
}

// Drain does all that can be done without the clock moving.
func (p *Portal) Drain() {
	p.tb.Helper()
	for round := 0; ; round++ {
		waiting := p.Jobs()
		if len(waiting) == 0 {
			return
		}
		if round > 1000 {
			p.tb.Fatalf("the loop spins: %+v", waiting)
		}
		for _, job := range waiting {
			p.Work(job)
		}
	}
}

// WorkSome does this many jobs, stepping the clock whenever none is waiting.
func (p *Portal) WorkSome(count int) {
	p.tb.Helper()
	for count > 0 {
		if waiting := p.Jobs(); len(waiting) > 0 {
			p.Work(waiting[0])
			count--
		} else {
			p.Idle(time.Hour)
		}
	}
}

// Idle steps the clock to when something is next due, but by no more than `most`.
func (p *Portal) Idle(most time.Duration) {
	p.tb.Helper()
	p.jump(p.Now().Add(most))
}

// RunFor does all the work of the next stretch of time.
func (p *Portal) RunFor(duration time.Duration) {
	p.tb.Helper()
	end := p.Now().Add(duration)
	for p.Drain(); p.Now().Before(end); p.Drain() {
		p.jump(end)
	}
}

// Settle works until every request has ended, if need be at its deadline.
func (p *Portal) Settle() {
	p.tb.Helper()
	for p.Drain(); ; p.Drain() {
		page, err := p.Read(p.ctx).Requests(models.RequestFilter{Unfinished: true, Paging: models.Paging{Limit: 1}})
		p.must(err)
		if len(page.Items) == 0 {
			return
		}
		request := page.Items[0]
		if !p.Now().Before(request.Deadline) {
			p.tb.Fatalf("%s has outlived its deadline: %+v", request.Title(), request.Waiting)
		}
		p.jump(request.Deadline)
	}
}

// jump steps the clock to when something is next due, but not beyond limit.
func (p *Portal) jump(limit time.Time) {
	p.tb.Helper()
	due, err := models.NextWake(p.Read(p.ctx))
	p.must(err)
	if due != nil && due.Before(limit) {
		limit = *due
	}
	p.Clock.Step(max(0, limit.Sub(p.Now())))
}
