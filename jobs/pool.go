package jobs

import (
	"context"
	"database/sql"
	"log/slog"
	"slices"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	tickInterval = 100 * time.Millisecond
	// On PostgreSQL, each process tells that it lives; one that has not for a while loses its jobs.
	beatInterval  = 2 * time.Second
	takeoverAfter = 15 * time.Second
	// At shutdown, calls under way get this long. What is cut off is found again by its marker.
	drainTime     = 10 * time.Second
	portalWorkers = 16
	// A lane is told of this process's jobs. It polls for those of another, and after a fetch has failed.
	lanePoll = 2 * time.Second
)

// Run works jobs until ctx ends, and then drains. It begins by taking over the work of dead processes.
func (e *Engine) Run(ctx context.Context) error {
	client, err := e.newPool()
	if err != nil {
		return err
	}
	// The pool and the upkeep go on while the pool drains, and a shutdown is no error of theirs.
	lasting := context.WithoutCancel(ctx)
	if err := e.reclaim(lasting, client); err != nil {
		return err
	}
	if err := client.Start(lasting); err != nil {
		return err
	}
	ticks, beats := time.NewTicker(tickInterval), time.NewTicker(beatInterval)
	defer ticks.Stop()
	defer beats.Stop()
	var rest lull
	for failing := false; ctx.Err() == nil; failing = err != nil {
		select {
		case <-ctx.Done():
		case <-ticks.C:
			err = e.tickUnless(lasting, &rest)
		case <-beats.C:
			err = e.reclaim(lasting, client)
		}
		if err != nil && !failing {
			e.options.Log.Error("the database is failing; work goes on once it answers", "error", err)
		}
	}
	e.options.Log.Info("draining: waiting for the calls under way; the next start resumes the rest", "at_most", drainTime)
	return client.Stop(lasting)
}

func (e *Engine) newPool() (*river.Client[*sql.Tx], error) {
	lanes := map[string]river.QueueConfig{queue.Portal: {MaxWorkers: portalWorkers}}
	for name := range e.clouds {
		for _, service := range append([]infra.Service{infra.Identity}, infra.Services...) {
			lanes[queue.Lane(name, service)] = river.QueueConfig{MaxWorkers: e.options.CallsPerService}
		}
	}
	e.addTellingLanes(lanes)
	workers := river.NewWorkers()
	river.AddWorker(workers, worker[queue.RequestJob](e))
	river.AddWorker(workers, worker[queue.ObjectJob](e))
	river.AddWorker(workers, worker[queue.ChoreJob](e))
	return river.NewClient(e.queue.Driver(), &river.Config{
		ID:                          models.NewID(),
		Queues:                      lanes,
		Workers:                     workers,
		FetchCooldown:               river.FetchCooldownMin,
		FetchPollInterval:           lanePoll,
		JobTimeout:                  -1, // each call has its own
		SoftStopTimeout:             drainTime,
		CompletedJobRetentionPeriod: time.Minute,
		Logger:                      warningsOnly(e.options.Log),
	})
}

func worker[Args river.JobArgs](e *Engine) river.Worker[Args] {
	return river.WorkFunc(func(ctx context.Context, job *river.Job[Args]) error {
		err := e.Work(ctx, job.ID, job.Args)
		if err != nil && ctx.Err() == nil {
			e.options.Log.Error("a job failed, and will be run again", "kind", job.Kind, "error", err)
		}
		return err
	})
}

// reclaim takes rows from the jobs that will never let go of them: those that failed, and those of
// a dead process. On SQLite, the file lock proves that every other process is dead.
func (e *Engine) reclaim(ctx context.Context, client *river.Client[*sql.Tx]) error {
	// Listed before the heartbeats are read: a process beats before it takes its first job.
	running, err := client.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(10_000))
	if err != nil {
		return err
	}
	alive := []string{client.ID()}
	if e.store.Postgres() {
		if err := e.store.Write(ctx, func(tx *models.Tx) (err error) {
			alive, err = tx.Beat(client.ID(), takeoverAfter)
			return err
		}); err != nil {
			return err
		}
	}
	lost, err := e.store.Read(ctx).SpentJobs()
	if err != nil {
		return err
	}
	for _, job := range running.Jobs {
		if !slices.Contains(alive, job.AttemptedBy[len(job.AttemptedBy)-1]) {
			lost = append(lost, job.ID)
		}
	}
	if len(lost) == 0 {
		return nil
	}
	return e.store.Write(ctx, func(tx *models.Tx) error { return tx.Release(lost) })
}

// warningsOnly keeps River's account of its routine out of the log.
func warningsOnly(log *slog.Logger) *slog.Logger { return slog.New(warnings{log.Handler()}) }

type warnings struct{ slog.Handler }

func (w warnings) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && w.Handler.Enabled(ctx, level)
}
