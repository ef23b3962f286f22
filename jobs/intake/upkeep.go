package intake

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// Upkeep that has failed, or was refused, is tried again after this long.
const upkeepRetry = 15 * time.Minute

// Upkeep that would take quota which is reserved for others looks again after this long.
const roomRetry = 10 * time.Second

// Tend makes, as a request of Slipway's own, the upkeep that a resource is due, or notes when it will
// be. One that is busy is due again when it comes to rest.
func (in *Intake) Tend(ctx context.Context, tx *models.Tx, resource *models.Resource) error {
	kind := kinds.Of(resource.Kind)
	if resource.DueAt = nil; kind.Upkeep == nil {
		return tx.SaveResource(resource)
	}
	r, err := in.surroundings(tx.Reader, resource)
	if err == nil && kind.Lapses != nil && !resource.State.Built() {
		err = lapse(tx, resource, kind.Lapses(r))
	}
	if err != nil {
		return err
	}
	action, at := kind.Upkeep(r)
	// A loss does not wait because someone's change has failed or been cancelled.
	urgent := !r.Action.Tends() && slices.ContainsFunc(r.Children, kinds.Child.Lost)
	if retry := resource.ChangedAt.Add(upkeepRetry); resource.State == models.ResourceFailed && at.Before(retry) && !urgent {
		at = retry
	}
	if action == "" || resource.State.Busy() || resource.Doomed || resource.ReadyAt == nil {
		return tx.SaveResource(resource)
	}
	if !at.After(r.Now) {
		if err := tx.SaveResource(resource); err != nil {
			return err
		}
		p, err := in.ownPlanner(tx, resource, action)
		if err == nil {
			_, err = in.accept(ctx, tx, p)
		}
		if errors.Is(err, errNoRoomYet) {
			dueBy(resource, tx.Now.Add(roomRetry))
			return tx.SaveResource(resource)
		}
		if models.CodeOf(err) == "" {
			return err
		}
		tx.Emit(models.Event{Type: "resource.upkeep_refused", TeamID: resource.TeamID, Resource: resource.Name, Message: err.Error()})
		at = tx.Now.Add(upkeepRetry)
	}
	dueBy(resource, at)
	return tx.SaveResource(resource)
}

// lapse has the loop delete the objects whose time is up, and makes the resource due when the next one's is.
func lapse(tx *models.Tx, resource *models.Resource, lapses map[*models.Object]time.Time) error {
	for row, at := range lapses {
		if at.After(tx.Now) {
			dueBy(resource, at)
			continue
		}
		row.Wanted, row.Lapsed, row.Failure, row.DueAt = false, true, nil, &tx.Now
		if err := tx.SaveObject(row); err != nil {
			return err
		}
	}
	return nil
}

func dueBy(resource *models.Resource, at time.Time) {
	if resource.DueAt == nil || at.Before(*resource.DueAt) {
		resource.DueAt = &at
	}
}

// surroundings is a stored resource as its kind's Upkeep and Brood see it, with its last request's action.
func (in *Intake) surroundings(db models.Reader, resource *models.Resource) (r kinds.Resource, err error) {
	r = kinds.Stored(resource, nil, db.Time())
	clouds, err := db.Clouds()
	if err != nil {
		return r, err
	}
	if r.Policy, r.Cloud = in.options.Policy, clouds.Named(resource.Cloud); r.Cloud != nil {
		r.Inventory = r.Cloud.Inventory(resource.Region)
	}
	if r.Action, err = db.ActionOf(resource.LastRequestID); err != nil {
		return r, err
	}
	if r.Rows, err = db.Objects(resource.ID); err != nil {
		return r, err
	}
	if err := leaseSurroundings(db, &r); err != nil {
		return r, err
	}
	r.Children, err = ChildrenOf(db, resource.ID)
	return r, err
}

// ownPlanner plans what Slipway asks of a resource by itself.
func (in *Intake) ownPlanner(tx *models.Tx, resource *models.Resource, action models.Action) (*planner, error) {
	teams, err := tx.TeamNames([]string{resource.TeamID})
	team := &models.Team{ID: resource.TeamID, Name: teams[resource.TeamID]}
	return in.planner(models.System, team, Order{Action: action, Items: []Item{itemOf(resource)}}), err
}
