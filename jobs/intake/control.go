package intake

import (
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Cancel ends a request now. What it has made stays; calls already sent are seen through, so that
// nothing is lost track of. Cancelling it again does nothing.
func (in *Intake) Cancel(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		if request.State == models.RequestCancelled {
			return request, nil
		}
		if request.Ended() {
			return nil, models.Errorf(models.CodeConflict, "The request has %s already, so there is nothing to cancel.", request.State)
		}
		// The job tells the requests that were waiting for this one's objects.
		if err := in.queue.Request(ctx, tx, request); err != nil {
			return nil, err
		}
		return request, tx.StopRequest(request, &models.Failure{
			Code:    models.FailureCancelled,
			Message: "Cancelled by " + actor.Name + ".",
			Advice:  "What was done so far stays. Retry the request to go on, or delete what you do not need.",
		}, actor.Name)
	})
}

// Retry returns a new request that goes on from where this one failed or was cancelled. It leaves
// out the resources that have been changed since.
func (in *Intake) Retry(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		if request.Failure == nil {
			return nil, models.Errorf(models.CodeConflict, "Only a request that failed or was cancelled can be retried, and this one is in the state %s.", request.State)
		}
		items, err := leftUndone(tx.Reader, request)
		if err != nil {
			return nil, err
		}
		if len(items) == 0 {
			return nil, models.Errorf(models.CodeConflict, "There is nothing to retry: its resources have been changed or deleted since.")
		}
		team, err := tx.Team(actor, request.Team, models.Member)
		if err != nil {
			return nil, err
		}
		return in.accept(ctx, tx, &planner{actor: actor, team: team, options: in.options, order: Order{Action: request.Action, Items: items}})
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

func leftUndone(db models.Reader, request *models.Request) ([]Item, error) {
	var ids []string
	generations := map[string]int{}
	for _, change := range request.Changes {
		if change.Failure != nil {
			ids, generations[change.ResourceID] = append(ids, change.ResourceID), change.Generation
		}
	}
	resources, err := db.ResourcesByID(ids)
	var items []Item
	for _, resource := range resources {
		if resource.RemovedAt == nil && resource.Generation == generations[resource.ID] {
			items = append(items, itemOf(resource))
		}
	}
	return items, err
}
