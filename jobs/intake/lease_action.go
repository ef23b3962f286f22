package intake

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// planLeaseAction works out an extend, a lock or an unlock. These leave specs and objects alone, so
// they neither wait for a resource that is busy, nor set a failed one going.
func (p *planner) planLeaseAction(db models.Reader) (err error) {
	p.db, p.faults, p.byName, p.stored = db, slices.Clone(p.order.Faults), map[string]*entry{}, map[string]*models.Resource{}
	if p.team, err = db.Team(models.System, p.team.Name, models.Member); err != nil || len(p.faults) > 0 {
		return cmp.Or(err, p.faults.Err())
	}
	names := make([]string, len(p.order.Items))
	for i, item := range p.order.Items {
		names[i] = item.Name
	}
	if err := p.load(names); err != nil {
		return err
	}
	for i, item := range p.order.Items {
		stored := p.stored[item.Name]
		if stored == nil {
			_, missing := db.Resource(p.team.ID, item.Name) // which tells one that is yet to be made from one that is gone
			return missing
		}
		if slices.Contains(names, stored.Parent) {
			continue // it follows that
		}
		if err := cmp.Or(item.checkPreconditions(stored), checkAction(p.order.Action, stored)); err != nil {
			return err
		}
		e := takenAlong(stored)
		e.at, e.ExpiresAt, e.Locked = item.locatedAt(i), p.order.ExpiresAt, new(p.order.Action == models.ActionLock)
		if p.enter(e); p.order.Action == models.ActionExtend {
			err = p.extend(e)
		} else if err = p.settleLock(e); err == nil && *e.Locked {
			err = p.checkLockWouldHold(stored)
		}
		if err != nil {
			return err
		}
	}
	// The order has one expires_at for all its resources.
	if len(p.faults) > 0 {
		return models.Invalid("expires_at", "%s", p.faults[0].Message)
	}
	return nil
}

func (p *planner) extend(e *entry) error {
	if e.ExpiresAt != "" {
		return p.grantAsked(e)
	}
	if e.lease.ExpiresAt == nil {
		return nil
	}
	end := p.team.Leases.Extended(e.stored, p.db.Time())
	if end.Before(*e.lease.ExpiresAt) {
		return models.Errorf(models.CodeConflict, "%s expires on %s, which is already further ahead than this team's leases may reach. Extend it nearer the time.",
			e.Name, models.Moment(*e.lease.ExpiresAt))
	}
	e.lease.Grant(&end, p.db.Time())
	return nil
}

// checkLeaseAction says why a resource has no lease or lock of its own.
func checkLeaseAction(action models.Action, resource *models.Resource) error {
	if resource.Parent != "" {
		return models.Errorf(models.CodeConflict, "%s belongs to %s, and has the lease and the lock of that: %s %[2]s instead.", resource.Name, resource.Parent, action)
	}
	return nil
}

func (e *entry) leaseVerb() models.Verb {
	if e.leaseEdited() {
		return models.VerbUpdate
	}
	return models.VerbNone
}

// acceptLeaseAction answers with the request that brings servers back or, if there are none, with one that has ended.
func (in *Intake) acceptLeaseAction(ctx context.Context, tx *models.Tx, p *planner) (*models.Request, error) {
	if err := p.planLeaseAction(tx.Reader); err != nil {
		return nil, err
	}
	request, _ := p.newRequest(tx.Now)
	var sleepers []*models.Resource
	for i, e := range p.entries {
		request.Changes[i].Ended, request.Changes[i].Verb = true, e.leaseVerb()
		if e.stored.Lease.Expired() && !e.lease.Expired() {
			more, _, err := astray(tx.Reader, e.stored, false)
			if err != nil {
				return nil, err
			}
			sleepers = append(sleepers, more...)
		}
		if e.leaseEdited() {
			edited := *e.stored
			edited.Revision++
			if err := tx.SaveResource(&edited); err != nil {
				return nil, err
			}
		}
	}
	tx.TellOfRequest(request, "accepted", p.actor.Name)
	if err := p.storeLeases(tx, request); err != nil {
		return nil, err
	}
	tx.Conclude(request, nil, "")
	if err := tx.AddRequest(request, nil); err != nil || len(sleepers) == 0 {
		return request, err
	}
	waking := in.plannerFor(request, p.actor, sleepOrder(models.ActionResume, sleepers))
	waking.order.Timeout = p.order.Timeout
	if err := waking.plan(tx.Reader); models.CodeOf(err) != "" {
		return request, nil // the lease stands, and says what hinders its servers
	} else if err != nil {
		return nil, err
	}
	return in.admit(ctx, tx, waking)
}

func (in *Intake) rehearseLeaseAction(ctx context.Context, p *planner) (*Plan, error) {
	if err := in.store.Snapshot(ctx, p.planLeaseAction); err != nil {
		return nil, err
	}
	plan := &Plan{Resources: []PlannedResource{}}
	for _, e := range p.entries {
		plan.Resources = append(plan.Resources, PlannedResource{
			Name: e.Name, Kind: e.kind(), Change: e.leaseVerb(), Objects: []PlannedObject{}, ExpiresAt: e.plannedEnd(),
		})
	}
	return plan, nil
}
