// Package queue holds the jobs' arguments and enqueues them, in the transaction that calls for them.
//
// A job always runs at once and only once. Retries and waits are timestamps on Slipway's own rows
// (see models.Schedule), so that they follow one clock and hold nothing in the pool.
package queue

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/slipway-portal/slipway/models"
)

// River runs the lower priorities first. One poll serves many objects, so it does not queue behind
// them. A team's jobs sink as its backlog grows, so that its flood does not hold up other teams.
const (
	urgent = 1
	// A team's next job has the next priority beyond each of these.
	busyBacklog, floodBacklog = 16, 128
)

func priority(backlog int) int {
	switch {
	case backlog < busyBacklog:
		return urgent + 1
	case backlog < floodBacklog:
		return urgent + 2
	default:
		return urgent + 3
	}
}

// Queue enqueues jobs.
type Queue struct {
	driver belled
	client *river.Client[*sql.Tx]
}

// Open sets up River's tables in the store's database.
func Open(ctx context.Context, store *models.Store) (*Queue, error) {
	q := new(Queue)
	if err := q.connect(ctx, store); err != nil {
		return nil, fmt.Errorf("cannot set up the job queue: %w", err)
	}
	return q, nil
}

func (q *Queue) connect(ctx context.Context, store *models.Store) (err error) {
	q.driver = belled{riversqlite.New(store.Pool()), newBell()}
	if store.Postgres() {
		q.driver.Driver = riverdatabasesql.New(store.Pool())
	}
	quiet := slog.New(slog.DiscardHandler)
	migrator, err := rivermigrate.New(q.Driver(), &rivermigrate.Config{Logger: quiet})
	if err != nil {
		return err
	}
	if err := store.Exclusively(ctx, func(ctx context.Context) error {
		_, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
		return err
	}); err != nil {
		return err
	}
	q.client, err = river.NewClient(q.Driver(), &river.Config{Logger: quiet})
	return err
}

// Driver is for the pool that works the jobs.
func (q *Queue) Driver() riverdriver.Driver[*sql.Tx] { return q.driver }

// Request gives the request a job. The caller stores the request.
func (q *Queue) Request(ctx context.Context, tx *models.Tx, request *models.Request) error {
	return q.RequestIn(ctx, tx, request, Portal)
}

// RequestIn is Request for a job that is to call a cloud.
func (q *Queue) RequestIn(ctx context.Context, tx *models.Tx, request *models.Request, lane string) error {
	backlog, err := models.Backlog[models.Request](tx.Reader, request.TeamID, floodBacklog)
	if err != nil {
		return err
	}
	id, err := q.insert(ctx, tx, RequestJob{request.TeamID, request.ID}, lane, priority(backlog))
	request.Schedule = models.Schedule{JobID: &id}
	return err
}

// Object gives the object a job. The caller stores the object.
func (q *Queue) Object(ctx context.Context, tx *models.Tx, object *models.Object, lane string) error {
	backlog, err := models.Backlog[models.Object](tx.Reader, object.TeamID, floodBacklog)
	if err != nil {
		return err
	}
	id, err := q.insert(ctx, tx, ObjectJob{object.TeamID, object.ID}, lane, priority(backlog))
	object.Schedule = models.Schedule{JobID: &id}
	return err
}

// Chore gives a due chore a job.
func (q *Queue) Chore(ctx context.Context, tx *models.Tx, key models.ChoreKey, lane string) error {
	rank := urgent
	if key.Task == models.TaskSweep && key.HomeID != "" {
		rank = priority(floodBacklog) // those of all identities come at once, and nobody waits for them
	}
	id, err := q.insert(ctx, tx, ChoreJob{key}, lane, rank)
	if err != nil {
		return err
	}
	return tx.ClaimChore(key, id)
}

func (q *Queue) insert(ctx context.Context, tx *models.Tx, job river.JobArgs, lane string, rank int) (int64, error) {
	result, err := q.client.InsertTx(ctx, tx.SQL(), job, &river.InsertOpts{Queue: lane, Priority: rank, MaxAttempts: 1})
	if err != nil {
		return 0, err
	}
	tx.AfterCommit(func() { q.driver.bell.ring(lane) })
	return result.Job.ID, nil
}
