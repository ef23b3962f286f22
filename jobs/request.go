package jobs

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
)

// A large request is started over several transactions, so that it holds up no other writer for long.
const resourcesPerTransaction = 25

// workRequest sets a request's resources going or, once it has been stopped or its deadline has come,
// to rest.
func (e *Engine) workRequest(ctx context.Context, jobID int64, job queue.RequestJob) error {
	var left []*models.Change
	var calls bool
	for first, done := true, false; !done; first = false {
		if err := e.change(ctx, job.TeamID, func(p *pass) error {
			request, err := p.requestToWork(job.RequestID)
			if done = err != nil || !request.HeldBy(jobID); done {
				return err
			}
			if done = request.Deed != nil; done {
				if calls = request.Deed.Caller == jobID; calls {
					return nil
				}
				return p.startDeed(ctx, request)
			}
			if first {
				if err := p.startOrExpire(ctx, request); err != nil {
					return err
				}
				left = slices.DeleteFunc(request.Changes, func(c *models.Change) bool { return c.Ended && c.Failure == nil })
			}
			count := min(len(left), resourcesPerTransaction)
			for _, change := range left[:count] {
				p.visit(change.ResourceID)
			}
			if left = left[count:]; len(left) == 0 {
				done, request.JobID = true, nil
				if err := p.tx.JoinSteps(request.ID); err != nil {
					return err
				}
			}
			return p.tx.SaveRequest(request)
		}); err != nil {
			return err
		}
	}
	if calls {
		return e.workDeed(ctx, jobID, job)
	}
	return nil
}

// requestToWork spares a request that is only to be started the reads that tell of its progress and its wait.
func (p *pass) requestToWork(id string) (*models.Request, error) {
	request, err := p.tx.BareRequest(id)
	if err != nil || request.Deed == nil && request.Failure == nil && p.tx.Now.Before(request.Deadline) {
		return request, err
	}
	return p.tx.Request(models.System, id, models.Viewer)
}

// startOrExpire leaves it to the caller to store a request that goes on.
func (p *pass) startOrExpire(ctx context.Context, request *models.Request) error {
	if request.Ended() || request.RollbackID != "" {
		return nil
	}
	due, failure := request.Deadline, request.Failure
	if failure == nil && !p.tx.Now.Before(due) {
		paused, err := p.tx.HeldByPause(request.ID)
		if err != nil {
			return err
		}
		if due = p.tx.Now.Add(pauseRecheck); !paused {
			failure = timedOut(request)
		}
	}
	if failure != nil {
		if err := p.tx.StopRequest(request, failure, ""); err != nil || request.Ended() {
			return err
		}
		return p.intake.RollBack(ctx, p.tx, request, models.System)
	}
	if request.State == models.RequestQueued && !request.Awaiting() {
		request.State = models.RequestRunning
		p.tx.TellOfRequest(request, "started", "")
	}
	request.DueAt = &due
	return nil
}
