package intake

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// LeaseTerms are the operator's times around the end of a lease.
type LeaseTerms struct {
	// Warning is how long before the end it is told of, though never before half of it has run.
	Warning time.Duration
	// Grace is the time from telling of its end to the delete.
	Grace time.Duration
}

// LeaseTerms are those that the portal runs with.
func (in *Intake) LeaseTerms() LeaseTerms { return in.options.Leases }

func (t LeaseTerms) orUsual() LeaseTerms {
	const day = 24 * time.Hour
	return LeaseTerms{cmp.Or(t.Warning, 3*day), cmp.Or(t.Grace, 7*day)}
}

// validateLease makes ExpiresAt canonical.
func (item *Item) validateLease(at string, faults *models.Faults) {
	if item.ExpiresAt == "" {
		return
	}
	expiry, err := spec.ParseExpiry(item.ExpiresAt)
	if item.ExpiresAt = expiry.String(); err != nil {
		item.ExpiresAt = ""
		faults.Add(at+".expires_at", "%v", err)
	}
}

// settleLeases works out the lease that each entry will have. What an item leaves out stays as it is.
func (p *planner) settleLeases() error {
	for _, e := range p.entries {
		if e.stored != nil {
			e.lease = e.stored.Lease
		}
		if e.deleting || e.Spec == nil || e.hasParent() {
			continue
		}
		if err := errors.Join(p.settleEnd(e), p.settleLock(e)); err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) settleEnd(e *entry) error {
	if usual := p.team.Leases.Usual(e.kind()); e.stored == nil && e.ExpiresAt == "" && usual > 0 {
		e.lease.Grant(spec.Expiry{After: usual}.From(p.db.Time()), p.db.Time())
	}
	// So the same file again neither extends a lease, nor undoes an extension, nor fails once its date has passed.
	if e.ExpiresAt == "" || e.ExpiresAt == e.lease.Asked || e.ExpiresAt == e.lease.Echoed {
		return nil
	}
	if e.lease.ExpiresAt != nil && e.ExpiresAt == (spec.Expiry{At: e.lease.ExpiresAt.UTC()}).String() {
		e.lease.Echoed = e.ExpiresAt
		return nil
	}
	e.lease.Asked, e.lease.Echoed = e.ExpiresAt, ""
	return p.grantAsked(e)
}

// grantAsked gives the entry the end that its item names, unless it has that already.
func (p *planner) grantAsked(e *entry) error {
	expiry, err := spec.ParseExpiry(e.ExpiresAt)
	if err != nil {
		return err
	}
	now, had, at := p.db.Time(), e.lease.ExpiresAt, e.location("expires_at")
	end, most := expiry.From(now), p.team.Leases.Max
	switch {
	case e.stored != nil && sameTime(end, had):
	case end != nil && !end.After(now):
		p.faults.Add(at, "is %s, which has passed", models.Moment(*end))
	case p.team.Leases.Bounds(e.kind()) && (end == nil || end.After(now.Add(most))):
		p.faults.Add(at, "may be at most %s from now in this team, which is %s", spec.FormatDuration(most), models.Moment(now.Add(most)))
	case end != nil && end.After(now.Add(spec.LongestLease)):
		p.faults.Add(at, "may be at most %s from now; for no end, say never", spec.FormatDuration(spec.LongestLease))
	default:
		e.lease.Grant(end, now)
		if end != nil && (had == nil || end.Before(*had)) {
			return p.checkMayEnd(e)
		}
	}
	return nil
}

// checkMayEnd keeps a member from having expiry delete what only an admin may.
func (p *planner) checkMayEnd(e *entry) error {
	if p.actor.Admin || e.stored == nil {
		return nil
	}
	if e.Name == p.team.Identity {
		return models.Errorf(models.CodeForbidden, "%s is the team's default identity, so only an admin may have it expire.", e.Name)
	}
	family, err := p.db.Descendants(e.id)
	for _, r := range append(family, e.stored) {
		if why := whyAdminsOnly(r.Spec); why != "" {
			return models.Errorf(models.CodeForbidden, "Only an admin of the portal may have %s expire sooner: %s %s.", e.Name, r.Name, why)
		}
	}
	return err
}

func sameTime(a, b *time.Time) bool { return a == b || a != nil && b != nil && a.Equal(*b) }

// leaseEdited reports whether the order changes the end or the lock of a stored resource.
func (e *entry) leaseEdited() bool {
	was := e.stored.Lease
	return e.lease != models.Lease{} && (!sameTime(e.lease.ExpiresAt, was.ExpiresAt) || (e.lease.Lock == nil) != (was.Lock == nil))
}

// storeLeases runs after the resources are stored. It also keeps an expires_at that changes nothing else.
func (p *planner) storeLeases(tx *models.Tx, request *models.Request) error {
	for _, e := range p.entries {
		if e.deleting || e.stored == nil && e.lease == (models.Lease{}) || e.stored != nil && e.lease == e.stored.Lease {
			continue
		}
		if err := tx.SaveLease(&models.Resource{ID: e.id, Lease: e.lease}); err != nil {
			return err
		}
		was := cmp.Or(e.stored, new(models.Resource)).Lease
		tell := func(what, format string, args ...any) {
			tx.Emit(models.Event{
				Type: "resource." + what, TeamID: p.team.ID, Actor: p.actor.Name, RequestID: request.ID, Resource: e.Name, Message: fmt.Sprintf(format, args...),
			})
		}
		if was.Lock == nil && e.lease.Lock != nil {
			tell("locked", "Locked %s against deletion and expiry", e.Name)
		} else if was.Lock != nil && e.lease.Lock == nil {
			tell("unlocked", "Unlocked %s", e.Name)
		}
		switch end := e.lease.ExpiresAt; {
		case e.stored == nil || sameTime(end, was.ExpiresAt):
		case end == nil:
			tell("lease_changed", "%s no longer expires", e.Name)
		default:
			tell("lease_changed", "%s now expires on %s", e.Name, models.Moment(*end))
		}
	}
	return nil
}
