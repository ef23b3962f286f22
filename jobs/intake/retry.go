package intake

import (
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Retry returns a new request that goes on from where this one failed or was cancelled, or starts
// again if it was rolled back. It leaves out the resources that others have changed since.
func (in *Intake) Retry(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		if request.Failure == nil || !request.Ended() {
			return nil, models.Errorf(models.CodeConflict, "Only a request that failed or was cancelled can be retried, and this one is in the state %s.", request.State)
		}
		if request.Deed != nil {
			return in.retryDeed(ctx, tx, request, actor)
		}
		if request.Held != "" {
			p, err := in.resubmit(tx.Reader, request, actor)
			if err != nil {
				return nil, err
			}
			return in.accept(ctx, tx, p)
		}
		items, err := retryItems(tx.Reader, request)
		if err != nil {
			return nil, err
		}
		rollBack := request.RollsBack && request.Failure.Code != models.FailureCancelled
		p := in.plannerFor(request, actor, Order{Action: request.Action, Items: items, Keep: request.Keep, RollBack: rollBack})
		p.retries = request.ID
		return in.accept(ctx, tx, p)
	})
}

func retryItems(db models.Reader, request *models.Request) ([]Item, error) {
	items, err := leftUndone(db, request)
	if err == nil && len(items) == 0 {
		err = models.Errorf(models.CodeConflict, "There is nothing to retry: its resources have been changed or deleted since.")
	}
	return items, err
}

// leftUndone returns what a retry of the request asks for.
func leftUndone(db models.Reader, request *models.Request) ([]Item, error) {
	changes, err := changesOf(db, request.ID)
	if err != nil {
		return nil, err
	}
	var items []Item
	for _, c := range changes {
		item := itemOf(c.resource)
		switch {
		// Whatever else is along comes along again. To delete it, as a retried delete would, was never asked.
		case c.resource.Parent != "" && c.Along && request.Action != models.ActionRepair,
			c.Along && (request.Action != models.ActionApply || c.resource.Placement == nil):
			continue
		case request.RollbackID != "" && c.resource.LastRequestID == request.RollbackID:
			if item.Spec = c.Proposed; c.resource.RemovedAt != nil {
				item.IfNoneMatch = "*" // the name may have gone to another
				if item.replayed, err = db.Remade(c.resource); err != nil {
					return nil, err
				}
			}
		case c.current() && c.Failure != nil:
			// What has since been finished, or asked for by another, is not the retry's to roll back.
			c.Own = c.Own && !c.claimed && !c.resource.State.Built()
			item.remove, item.retried = c.resource.Doomed, c.Change
		default:
			continue
		}
		items = append(items, item)
	}
	return items, nil
}
