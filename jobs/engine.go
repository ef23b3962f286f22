// Package jobs is the loop that brings the cloud to the state that requests ask for, and the pool
// that runs it.
//
// Every object goes round the same loop. [decide] picks its next move from its row and its
// neighbours' rows. If that is a call, a job commits the intent, makes the call (step.go), and
// records what came of it (outcome.go). In that same transaction, advance.go decides again for all
// that the outcome may have freed, and ends the requests that are done.
package jobs

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/riverqueue/river"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/mail"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/webhook"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Options are the loop's settings.
type Options struct {
	// ResendAfter is how long a create of unknown outcome is searched for before it is sent again.
	ResendAfter time.Duration
	// SweepInterval is the time between checks for drift and orphans.
	SweepInterval time.Duration
	// RotateKeysEvery is how long a key stays the primary; 0 is until someone rotates the ring.
	RotateKeysEvery time.Duration
	// CallsPerService bounds the calls that are under way to one service of one cloud.
	CallsPerService int
	Log             *slog.Logger

	// Mail and Webhooks send nothing if they are nil. Monitor finds the stuck work that admins are mailed about.
	Mail     *mail.Sender
	Webhooks *webhook.Sender
	Monitor  models.Monitor
	// KeepHistory is how long events, ended requests and deleted resources are kept; 0 is for ever.
	KeepHistory time.Duration
}

// Engine does the work of jobs. It starts no goroutine and never sleeps: Run drives it in the
// product, and tests drive it through Tick and Work on a clock of their own.
type Engine struct {
	store   *models.Store
	queue   *queue.Queue
	intake  *intake.Intake
	clouds  map[string]*openstack.Cloud
	options Options
}

// New returns an Engine that works on these clouds.
func New(store *models.Store, jobs *queue.Queue, door *intake.Intake, clouds []*openstack.Cloud, options Options) *Engine {
	e := &Engine{store: store, queue: jobs, intake: door, clouds: map[string]*openstack.Cloud{}, options: options}
	for _, cloud := range clouds {
		e.clouds[cloud.Name()] = cloud
		cloud.Observe(store.Observer().Called)
	}
	return e
}

// Work does one job. An error means that the database failed; the job's row is then given to another.
func (e *Engine) Work(ctx context.Context, jobID int64, args river.JobArgs) error {
	switch job := args.(type) {
	case queue.RequestJob:
		return e.workRequest(ctx, jobID, job)
	case queue.ObjectJob:
		return e.workObject(ctx, jobID, job)
	case queue.ChoreJob:
		return e.workChore(ctx, jobID, job.ChoreKey)
	default:
		return fmt.Errorf("no worker for jobs of the kind %s", args.Kind())
	}
}

// change runs a transaction on a team's rows, and then advances all that it has touched. It is not
// cut short by a shutdown: what a call came to must be recorded.
func (e *Engine) change(ctx context.Context, teamID string, do func(*pass) error) error {
	ctx = context.WithoutCancel(ctx)
	return e.store.WriteTeam(ctx, teamID, func(tx *models.Tx) error {
		p := &pass{Engine: e, tx: tx}
		if err := do(p); err != nil {
			return err
		}
		return p.finish(ctx)
	})
}

// lane is the queue for calls to a service. A cloud that is not configured has none, and its jobs
// only record that.
func (e *Engine) lane(cloud string, service infra.Service) string {
	if e.clouds[cloud] == nil {
		return queue.Portal
	}
	return queue.Lane(cloud, service)
}
