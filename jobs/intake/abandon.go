package intake

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// Abandon ends a request that cannot finish, with no further call to the cloud. The resources that
// it was making or deleting are forgotten, and whatever the cloud has of them shows up as orphans.
// One that has been ready, or that others use, only fails. Only admins may.
func (in *Intake) Abandon(ctx context.Context, actor models.Actor, requestID string, call models.Idempotency) (*models.Request, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	return in.control(ctx, actor, requestID, call, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		if request.Ended() && request.Failure != nil && request.Failure.Code == models.FailureAbandoned {
			return request, nil
		}
		if request.Ended() {
			return nil, alreadyEnded(request, "abandon")
		}
		worker := request
		if request.RollbackID != "" {
			var err error
			if worker, err = tx.Request(actor, request.RollbackID, models.Member); err != nil {
				return nil, err
			}
		}
		if err := in.abandon(ctx, tx, worker, actor); err != nil {
			return nil, err
		}
		return tx.Request(actor, request.ID, models.Member)
	})
}

func (in *Intake) abandon(ctx context.Context, tx *models.Tx, request *models.Request, actor models.Actor) error {
	failure := &models.Failure{
		Code:    models.FailureAbandoned,
		Message: "Abandoned by " + actor.Name + ".",
		Advice:  "What Slipway made for it is listed as orphans, for an admin to remove. What had been imported stays, and can be imported again.",
	}
	lost, err := forgettable(tx.Reader, request)
	if err != nil {
		return err
	}
	// The job tells the requests that were waiting for this one's objects.
	if err := in.queue.Request(ctx, tx, request); err != nil {
		return err
	}
	request.RollsBack = false
	if err := tx.StopRequest(request, failure, actor.Name); err != nil {
		return err
	}
	resources, err := tx.ResourcesByID(lost)
	if err != nil {
		return err
	}
	children, err := tx.Descendants(lost...)
	if err != nil {
		return err
	}
	for _, resource := range slices.Concat(resources, slices.DeleteFunc(children, func(c *models.Resource) bool { return slices.Contains(lost, c.ID) })) {
		if err := forget(tx, resource, failure); err != nil {
			return err
		}
	}
	return tx.WantSweeps()
}

// forgettable returns the IDs of the request's unfinished resources that nobody counts on.
func forgettable(db models.Reader, request *models.Request) ([]string, error) {
	changes, err := changesOf(db, request.ID)
	if err != nil {
		return nil, err
	}
	var items []Item
	ids := map[string]string{}
	for _, c := range changes {
		if !c.Ended && c.resource.Lease.Lock == nil && (c.resource.Doomed || c.resource.ReadyAt == nil && (!c.Along || c.resource.Parent != "")) {
			items, ids[c.Name] = append(items, Item{Name: c.Name, remove: true}), c.ResourceID
		}
	}
	items, err = withoutUsed(db, request.TeamID, items)
	var lost []string
	for _, item := range items {
		lost = append(lost, ids[item.Name])
	}
	return lost, err
}

func forget(tx *models.Tx, resource *models.Resource, why *models.Failure) error {
	objects, err := tx.Objects(resource.ID)
	if err != nil {
		return err
	}
	for _, o := range objects {
		if o.Fate = cmp.Or(o.Fate, models.FateAbandoned); resource.Importing() {
			o.Fate = models.FateKept
		}
		// A job that is under way is fenced out. If its create lands, that is an orphan too.
		o.Wanted, o.Schedule = false, models.Schedule{DueAt: &tx.Now}
		o.Bury(tx.Now)
		if err := tx.SaveObject(o); err != nil {
			return err
		}
	}
	resource.Doomed = true
	tx.SetResourceState(resource, models.ResourceDeleted, nil)
	if err := tx.SaveResource(resource); err != nil {
		return err
	}
	return tx.EndChanges(resource.ID, why)
}
