package jobs

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	tickInterval    = 100 * time.Millisecond
	reclaimInterval = 2 * time.Second
	// At shutdown, calls under way get this long. What is cut off is found again by its marker.
	drainTime     = 10 * time.Second
	portalWorkers = 16
	// A lane is told of this process's jobs. It polls for those of another, and after a fetch has failed.
	lanePoll = 2 * time.Second
)

// pool is one run of the engine's workers.
type pool struct {
	*Engine
	client *river.Client[*sql.Tx]
	tenure tenure
	// working holds the IDs of the jobs that have a worker.
	working sync.Map
	// unattended are this process's running jobs that had none at the last look.
	unattended []int64
}

// Run works jobs until ctx ends, and then drains. It begins by taking over the work of dead processes.
func (e *Engine) Run(ctx context.Context) error {
	p, err := e.newPool()
	if err != nil {
		return err
	}
	// The pool and the upkeep go on while the pool drains, and a shutdown is no error of theirs.
	lasting := models.InBackground(context.WithoutCancel(ctx))
	defer p.keepBeating(lasting)()
	if err := p.reclaim(lasting); err != nil {
		return err
	}
	if err := p.client.Start(lasting); err != nil {
		return err
	}
	ticks, reclaims := time.NewTicker(tickInterval), time.NewTicker(reclaimInterval)
	defer ticks.Stop()
	defer reclaims.Stop()
	var rest lull
	for failing := false; ctx.Err() == nil; failing = err != nil {
		select {
		case <-ctx.Done():
		case <-ticks.C:
			err = e.tickUnless(lasting, &rest)
		case <-reclaims.C:
			err = p.reclaim(lasting)
		}
		if err != nil && !failing {
			e.options.Log.Error("the database is failing; work goes on once it answers", "error", err)
		}
	}
	e.options.Log.Info("draining: waiting for the calls under way; the next start resumes the rest", "at_most", drainTime.String())
	return p.client.Stop(lasting)
}

func (e *Engine) newPool() (p *pool, err error) {
	p = &pool{Engine: e, tenure: tenure{now: time.Now}}
	lanes := map[string]river.QueueConfig{queue.Portal: {MaxWorkers: portalWorkers}}
	for name := range e.clouds {
		for _, service := range append([]infra.Service{infra.Identity}, infra.Services...) {
			lanes[queue.Lane(name, service)] = river.QueueConfig{MaxWorkers: e.options.CallsPerService}
		}
	}
	e.addTellingLanes(lanes)
	workers := river.NewWorkers()
	river.AddWorker(workers, worker[queue.RequestJob](p))
	river.AddWorker(workers, worker[queue.ObjectJob](p))
	river.AddWorker(workers, worker[queue.ChoreJob](p))
	p.client, err = river.NewClient(e.queue.Driver(), &river.Config{
		ID:                          e.store.Process(),
		Queues:                      lanes,
		Workers:                     workers,
		FetchCooldown:               river.FetchCooldownMin,
		FetchPollInterval:           lanePoll,
		JobTimeout:                  -1, // each call has its own
		SoftStopTimeout:             drainTime,
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      warningsOnly(e.options.Log),
	})
	return p, err
}

func worker[Args river.JobArgs](p *pool) river.Worker[Args] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error {
		err := p.attend(ctx, job.ID, job.Args)
		if err != nil && ctx.Err() == nil {
			p.options.Log.Error("a job failed, and will be run again", "kind", job.Kind, "error", err)
		}
		return err
	})
}

func (p *pool) attend(ctx context.Context, jobID int64, args river.JobArgs) (err error) {
	p.working.Store(jobID, nil)
	defer p.working.Delete(jobID)
	if p.store.Postgres() {
		if ctx, err = p.tenure.guard(ctx); err != nil {
			return err
		}
	}
	if err := p.Work(ctx, jobID, args); !errors.Is(err, models.ErrChoreLost) {
		return err
	}
	return nil
}

// warningsOnly keeps River's account of its routine out of the log.
func warningsOnly(log *slog.Logger) *slog.Logger { return slog.New(warnings{log.Handler()}) }

type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
