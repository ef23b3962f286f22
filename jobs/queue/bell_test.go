package queue_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

// The bell speaks River's own protocol, so a release that changes it would leave every job waiting for a poll.
func TestACommittedJobRunsWithoutAPoll(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		must := func(err error) {
			t.Helper()
			if err != nil {
				t.Fatal(err)
			}
		}
		ctx, ran, workers := t.Context(), make(chan string, 1), river.NewWorkers()
		jobs, err := queue.Open(ctx, store.Store)
		must(err)
		river.AddWorker(workers, river.WorkFunc(func(_ context.Context, job *river.Job[queue.RequestJob]) error {
			ran <- job.Args.RequestID
			return nil
		}))
		pool, err := river.NewClient(jobs.Driver(), &river.Config{
			Queues: map[string]river.QueueConfig{queue.Portal: {MaxWorkers: 9}}, Workers: workers,
			FetchCooldown: river.FetchCooldownMin, FetchPollInterval: time.Hour, Logger: slog.New(slog.DiscardHandler),
		})
		must(err)
		must(pool.Start(ctx))
		defer func() { must(pool.Stop(ctx)) }()

		for _, id := range []string{"perhaps found at the start", "second", "third"} {
			must(store.Write(ctx, func(tx *models.Tx) error { return jobs.Request(ctx, tx, &models.Request{ID: id}) }))
			select {
			case got := <-ran:
				if got != id {
					t.Fatalf("%q ran in place of %q", got, id)
				}
			case <-time.After(time.Minute):
				t.Fatalf("%q has not run", id)
			}
		}
	})
}
