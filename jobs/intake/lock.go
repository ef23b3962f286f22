package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// MayLock says why the actor may not lock such a resource of the team, or is nil. A lock outlasts any
// lease, so under a maximum it is for admins. A credential's would keep its database.
func MayLock(actor models.Actor, team *models.Team, kind spec.Kind) error {
	if (team.Leases.Bounds(kind) || team.Leases.Max > 0 && kind == spec.KindCredential) && !actor.Admin {
		return models.Errorf(models.CodeForbidden, "A lock stops expiry, and this team's leases may be at most %s, so only an admin of the portal may lock %s.",
			spec.FormatDuration(team.Leases.Max), kind.WithArticle())
	}
	return nil
}

// MayUnlock says why the actor may not unlock a locked resource, or is nil.
func MayUnlock(actor models.Actor, r *models.Resource) error {
	switch lock := r.Lease.Lock; {
	case lock.Admin && !actor.Admin:
		return models.Errorf(models.CodeForbidden, "%s was locked by an admin of the portal, %s, so only an admin may unlock it.", r.Name, lock.By)
	case lock.ActorID != actor.ID && !actor.Can(r.TeamID, models.Owner):
		return models.Errorf(models.CodeForbidden, "%s was locked by %s, so only they or an owner of the team may unlock it.", r.Name, lock.By)
	default:
		return nil
	}
}

func (p *planner) settleLock(e *entry) error {
	now, lease := p.db.Time(), &e.lease
	switch {
	case e.Locked == nil || *e.Locked == (lease.Lock != nil):
		return nil
	case *e.Locked:
		lease.Lock = &models.Lock{ActorID: p.actor.ID, By: p.actor.Name, Admin: p.actor.Admin, At: now}
		lease.Grant(lease.ExpiresAt, now)
		return MayLock(p.actor, p.team, e.kind())
	}
	// Nothing expires for being unlocked, before there has been time to warn of it.
	notice, end := p.options.Leases.Warning, lease.ExpiresAt
	if p.team.Leases.Bounds(e.kind()) {
		if notice = min(notice, p.team.Leases.Max); end == nil {
			end = new(now.Add(p.team.Leases.Max))
		}
	}
	if asked := !sameTime(lease.ExpiresAt, e.stored.Lease.ExpiresAt); !asked && end != nil && end.Before(now.Add(notice)) {
		end = new(now.Add(notice))
	}
	lease.Lock = nil
	lease.Grant(end, now)
	if p.held != nil && !e.stored.Lease.Lock.At.After(p.held.CreatedAt) {
		return nil // checked when it was asked for, with roles that a hold does not keep
	}
	return MayUnlock(p.actor, e.stored)
}

// checkLocks refuses an order that would delete a locked resource or a part of one, or cost it data
// or an address. A pool's servers and an environment's bindings come and go as ever.
func (p *planner) checkLocks() error {
	var faults models.Faults
	var names []string
	for _, e := range p.entries {
		loses := slices.ContainsFunc(p.graph.losses, func(l loss) bool { return l.object.ResourceID == e.id })
		if e.stored == nil || e.replica() || !e.deleting && !loses && !p.resumesLoss(e) {
			continue
		}
		holder, err := p.holderOf(e)
		if err != nil {
			return err
		}
		if lock := holder.stored; lock != nil && lock.Lease.Lock != nil && !slices.Contains(names, lock.Name) {
			names = append(names, lock.Name)
			faults.Add(holder.location(""), "%s was locked by %s on %s", lock.Name, lock.Lease.Lock.By, models.Moment(lock.Lease.Lock.At))
		}
	}
	if len(names) == 0 {
		return nil
	}
	return &models.Error{Code: models.CodeLocked, Faults: faults, Message: fmt.Sprintf(
		"This would delete or replace what is locked: %s. Nothing was changed. To go ahead, unlock that first.", models.Enumerate(names, 5))}
}

// resumesLoss reports whether the order goes on with a replacement that has been stopped. The leave that
// its retry keeps was given before the lock.
func (p *planner) resumesLoss(e *entry) bool {
	return e.retried != nil && slices.ContainsFunc(e.objects, func(row *models.Object) bool {
		successor := p.graph.nodes[row.Ref]
		return awaitsDelete(row) && successor != nil && successor.Holds != ""
	})
}

func awaitsDelete(row *models.Object) bool {
	return !row.Wanted && row.MayExist() && row.State != models.ObjectDeleting && row.Fate == "" && row.Damage != models.DamageLost
}

// checkLockWouldHold refuses to lock what a request under way is about to destroy, since that would go on.
func (p *planner) checkLockWouldHold(holder *models.Resource) error {
	family, err := p.db.Descendants(holder.ID)
	if err != nil {
		return err
	}
	family = slices.DeleteFunc(append(family, holder), func(r *models.Resource) bool {
		return !r.State.Busy() || r.Parent != "" && r.Part == "" || kinds.LostWith(r.Kind) == ""
	})
	rows, err := p.db.Objects(idsOf(family)...)
	for _, r := range family {
		if slices.ContainsFunc(rows, func(row *models.Object) bool {
			return row.ResourceID == r.ID && row.Key() == string(r.Kind) && awaitsDelete(row)
		}) {
			return models.Errorf(models.CodeConflict, "The request %s is about to replace or remove %s, and a lock would not stop it. Cancel that first.", r.LastRequestID, r.Name)
		}
	}
	return err
}

// holderOf returns the entry whose lease counts for this one. It makes one up for a parent outside the order.
func (p *planner) holderOf(e *entry) (*entry, error) {
	for e.hasParent() {
		name := e.parentName()
		if parent := p.byName[name]; parent != nil {
			e = parent
			continue
		}
		if err := p.load([]string{name}); err != nil || p.stored[name] == nil {
			return e, err
		}
		e = takenAlong(p.stored[name])
	}
	return e, nil
}
