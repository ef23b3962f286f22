package jobs

import (
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Tick wakes the rows whose time has come, and reports whether there were any. Any number of
// processes may tick at once.
func (e *Engine) Tick(ctx context.Context) (woke bool, err error) {
	for _, wake := range []func(context.Context) (int, error){e.wakeChores, e.wakeRequests, e.wakeObjects, e.wakeResources, e.wakeLeases} {
		count, err := wake(ctx)
		if err != nil {
			return false, err
		}
		woke = woke || count > 0
	}
	return woke, nil
}

func (e *Engine) wakeChores(ctx context.Context) (int, error) {
	chores, err := models.Due[models.Chore](e.store.Read(ctx), e.store.Now())
	if err != nil {
		return 0, err
	}
	for _, chore := range chores {
		if err := e.store.Write(ctx, func(tx *models.Tx) error {
			return e.queue.Chore(ctx, tx, chore.ChoreKey, e.choreLane(chore.ChoreKey))
		}); err != nil {
			return 0, err
		}
	}
	return len(chores), nil
}

func (e *Engine) wakeRequests(ctx context.Context) (int, error) {
	requests, err := models.Due[models.Request](e.store.Read(ctx), e.store.Now())
	if err != nil {
		return 0, err
	}
	for _, due := range requests {
		if err := e.change(ctx, due.TeamID, func(p *pass) error {
			request, err := p.tx.Request(models.System, due.ID, models.Viewer)
			if err != nil || request.JobID != nil || request.DueAt == nil {
				return err
			}
			if err := e.queue.Request(ctx, p.tx, request); err != nil {
				return err
			}
			return p.tx.SaveRequest(request)
		}); err != nil {
			return 0, err
		}
	}
	return len(requests), nil
}

func (e *Engine) wakeObjects(ctx context.Context) (int, error) {
	objects, err := models.Due[models.Object](e.store.Read(ctx), e.store.Now())
	if err != nil {
		return 0, err
	}
	for left := objects; len(left) > 0; {
		teamID := left[0].TeamID
		if err := e.change(ctx, teamID, func(p *pass) error {
			for len(left) > 0 && left[0].TeamID == teamID && len(p.resources) < resourcesPerTransaction {
				p.visit(left[0].ResourceID)
				left = left[1:]
			}
			return nil
		}); err != nil {
			return 0, err
		}
	}
	return len(objects), nil
}

func (e *Engine) wakeResources(ctx context.Context) (int, error) {
	resources, err := e.store.Read(ctx).DueResources(e.store.Now())
	if err != nil {
		return 0, err
	}
	for _, due := range resources {
		if err := e.change(ctx, due.TeamID, func(p *pass) error {
			resource, err := p.resource(due.ID)
			if err != nil || resource.DueAt == nil {
				return err
			}
			return e.intake.Tend(ctx, p.tx, resource)
		}); err != nil {
			return 0, err
		}
	}
	return len(resources), nil
}
