package intake

import (
	"cmp"
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Cancel stops a request now. What it has made stays; calls already sent are seen through, so that
// nothing is lost track of. Cancelling it again does nothing.
func (in *Intake) Cancel(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	return in.cancel(ctx, actor, requestID, call, false)
}

// CancelAndRollBack is Cancel, but undoes what the request has done. It ends when that is over.
func (in *Intake) CancelAndRollBack(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	return in.cancel(ctx, actor, requestID, call, true)
}

func (in *Intake) cancel(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency, rollBack bool) (*models.Request, error) {
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		switch {
		case request.RollbackID != "" && !request.Ended() && !rollBack:
			return nil, models.Errorf(models.CodeConflict, "The request is being rolled back. To stop that, cancel the request %s.", request.RollbackID)
		case request.RollingBack() || request.State == models.RequestCancelled && (request.RollsBack || !rollBack || request.Held != ""):
			return request, nil
		case request.Ended():
			return nil, alreadyEnded(request, "cancel")
		case request.Awaiting(): // there is nothing to roll back
		case rollBack && request.Action != models.ActionApply:
			return nil, models.Errorf(models.CodeConflict, "Only an apply can be rolled back. Cancel this request without a rollback.")
		}
		if err := checkMayStop(tx.Reader, actor, request); err != nil {
			return nil, err
		}
		if request.Awaiting() {
			return request, tx.EndRequest(request, &models.Failure{
				Code: models.FailureCancelled, Message: "Cancelled by " + actor.Name + ".", Advice: "Nothing was made or changed. Retry the request to ask again.",
			}, actor.Name)
		}
		// The job tells the requests that were waiting for this one's objects.
		if err := in.queue.Request(ctx, tx, request); err != nil {
			return nil, err
		}
		request.RollsBack = rollBack
		if err := tx.StopRequest(request, &models.Failure{
			Code:    models.FailureCancelled,
			Message: "Cancelled by " + actor.Name + ".",
			Advice:  "What was done so far stays. Retry the request to go on, or delete what you do not need.",
		}, actor.Name); err != nil || !rollBack {
			return request, err
		}
		return request, in.RollBack(ctx, tx, request, actor)
	})
}

// Hurry sends at once the calls that a request is holding back after a setback. Only admins may.
func (in *Intake) Hurry(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		if request.Ended() {
			return nil, alreadyEnded(request, "hurry")
		}
		steps, err := tx.Steps(cmp.Or(request.RollbackID, request.ID))
		if err != nil {
			return nil, err
		}
		for _, step := range steps {
			o := step.Object
			if o.WatchedBy != "" {
				tx.WantChore(o.Poll(), tx.Now)
			}
			if step.Outcome != "" || o.JobID != nil || o.DueAt == nil {
				continue
			}
			// A create in doubt is searched for, and never sent again sooner than is safe.
			if o.RetryAt, o.DueAt = nil, &tx.Now; o.InDoubt() {
				o.LookAt = &tx.Now
			}
			if err := tx.SaveObject(o); err != nil {
				return nil, err
			}
		}
		if ticket, err := tx.TicketOf(request.ID); err != nil {
			return nil, err
		} else if ticket != nil {
			tx.WantChore(models.ChoreKey{Task: models.TaskSurvey, Cloud: ticket.Cloud, Region: ticket.Region, Service: ticket.Service}, tx.Now)
		}
		if request.Deed != nil && request.JobID == nil {
			request.DueAt = &tx.Now
		}
		tx.TellOfRequest(request, "hurried", actor.Name)
		return request, tx.SaveRequest(request)
	})
}

func (in *Intake) control(
	ctx context.Context, actor models.Actor, requestID string, call models.Idempotency,
	do func(*models.Tx, *models.Request) (*models.Request, error),
) (*models.Request, error) {
	request, err := in.store.Read(ctx).Request(actor, requestID, models.Member)
	if err != nil {
		return nil, err
	}
	return in.once(ctx, actor, request.TeamID, call, func(tx *models.Tx) (*models.Request, error) {
		request, err := tx.Request(actor, requestID, models.Member)
		if err != nil {
			return nil, err
		}
		return do(tx, request)
	})
}

// plannerFor plans an order that follows from a request, in its team.
func (in *Intake) plannerFor(request *models.Request, actor models.Actor, order Order) *planner {
	return in.planner(actor, &models.Team{ID: request.TeamID, Name: request.Team}, order)
}

func alreadyEnded(request *models.Request, verb string) error {
	return models.Errorf(models.CodeConflict, "The request has ended (%s), so there is nothing to %s.", request.State, verb)
}
