package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/jobs/queue"
)

// TakeOver is how Run begins.
func (e *Engine) TakeOver(ctx context.Context) error {
	p, err := e.newPool()
	if err != nil {
		return err
	}
	return p.reclaim(ctx)
}

// Pool is a run's workers, for a test to step.
type Pool struct{ *pool }

// IdlePool returns a pool that is not started, and whose tenure goes by that clock.
func (e *Engine) IdlePool(now func() time.Time) (Pool, error) {
	p, err := e.newPool()
	p.tenure.now = now
	return Pool{p}, err
}

func (p Pool) Beat(ctx context.Context) error    { return p.beat(ctx) }
func (p Pool) Reclaim(ctx context.Context) error { return p.reclaim(ctx) }

func (p Pool) Attend(ctx context.Context, jobID int64, job queue.ObjectJob) error {
	return p.attend(ctx, jobID, job)
}

// DropLane fails unless the pool has that lane.
func (p Pool) DropLane(ctx context.Context, name string) error {
	return p.client.Queues().Remove(ctx, name)
}
