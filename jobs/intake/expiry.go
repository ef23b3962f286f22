package intake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// A lease that is looked at later than this was due while Slipway was down.
const downtime = 5 * time.Minute

// TendLease does what a lease is due: it warns, has the servers shelved or brought back, or deletes.
// It goes by how things stand, so whatever has failed or been cancelled is asked for again.
func (in *Intake) TendLease(ctx context.Context, tx *models.Tx, r *models.Resource) error {
	lease, terms := &r.Lease, in.options.Leases
	switch wasDue := *lease.DueAt; {
	case !lease.Runs():
		lease.DueAt = nil
	case r.State == models.ResourceDeleting && !lease.Expired(): // should that be taken back, it has all its warnings to come
		lease.DueAt = new(tx.Now.Add(terms.recheck()))
	case tx.Now.Before(*lease.ExpiresAt):
		terms.warn(tx, r)
	default:
		terms.end(tx, r, wasDue)
	}
	// Saved first, as the plans read it.
	if err := tx.SaveLease(r); err != nil || !lease.Expired() && !lease.Waking {
		return err
	}
	hindrance, err := in.enforce(ctx, tx, r)
	if err != nil {
		return err
	}
	if hindrance != lease.Hindrance && hindrance != "" {
		tell(tx, r, models.EventLeaseHindered, hindrance)
	}
	if lease.Hindrance = hindrance; lease.Expired() || lease.Waking {
		lease.DueBy(tx.Now.Add(terms.recheck()))
	}
	return tx.SaveLease(r)
}

func (t LeaseTerms) recheck() time.Duration { return min(upkeepRetry, max(t.Grace/4, time.Second)) }

func tell(tx *models.Tx, r *models.Resource, eventType, message string) {
	tx.Emit(models.Event{Type: eventType, TeamID: r.TeamID, Resource: r.Name, Message: message})
}

func (t LeaseTerms) warn(tx *models.Tx, r *models.Resource) {
	lease := &r.Lease
	lease.DueAt = lease.ExpiresAt
	if at := lease.ExpiresAt.Add(-min(t.Warning, lease.ExpiresAt.Sub(*lease.GrantedAt)/2)).Truncate(time.Microsecond); tx.Now.Before(at) {
		lease.DueAt = &at
	} else if !lease.Warned {
		lease.Warned = true
		fate := "it will be deleted " + spec.FormatDuration(t.Grace) + " after that"
		if HasServers(r.Kind) {
			fate = "it will be shelved then, and deleted " + spec.FormatDuration(t.Grace) + " later"
		}
		tell(tx, r, models.EventLeaseEnding, fmt.Sprintf("The lease of the %s %s ends on %s: unless it is extended, %s.", noun(r.Kind), r.Name, models.Moment(*lease.ExpiresAt), fate))
	}
}

// end counts the grace from now, however long ago the lease ran out, and stops it while Slipway is
// down, since nobody could extend the lease then.
func (t LeaseTerms) end(tx *models.Tx, r *models.Resource, wasDue time.Time) {
	lease := &r.Lease
	switch late := tx.Now.Sub(wasDue); {
	case !lease.Expired():
		lease.Warned, lease.Waking, lease.DeleteAt = true, false, new(tx.Now.Add(t.Grace))
		fate := "it will be"
		if HasServers(r.Kind) {
			fate = "it is being shelved, and will be"
		}
		tell(tx, r, models.EventLeaseEnded, fmt.Sprintf("The lease of the %s %s has ended: %s deleted on %s, unless it is extended before then.",
			noun(r.Kind), r.Name, fate, models.Moment(*lease.DeleteAt)))
	case late > downtime && !wasDue.After(*lease.DeleteAt):
		lease.DeleteAt = new(lease.DeleteAt.Add(late))
		tell(tx, r, "resource.lease_postponed", fmt.Sprintf("Slipway has been down, so %s will not be deleted until %s.", r.Name, models.Moment(*lease.DeleteAt)))
	}
	if lease.DueAt = nil; lease.DeleteAt.After(tx.Now) {
		lease.DueAt = lease.DeleteAt
	}
}

// ripe reports whether a lease's grace is over, with any downtime made up for.
func ripe(lease models.Lease, now time.Time) bool {
	return lease.Expired() && !now.Before(*lease.DeleteAt) && (lease.DueAt == nil || now.Sub(*lease.DueAt) <= downtime)
}

// enforce makes the request that an expired or renewed lease calls for, or says what hinders that.
func (in *Intake) enforce(ctx context.Context, tx *models.Tx, r *models.Resource) (hindrance string, err error) {
	if r.State == models.ResourceDeleting {
		return "", nil
	}
	if ripe(r.Lease, tx.Now) {
		if hindrance, err = in.deleteExpired(ctx, tx, r); hindrance == "" {
			return "", err
		}
	}
	servers, underWay, err := astray(tx.Reader, r, r.Lease.Expired())
	if r.Lease.Waking = r.Lease.Waking && (underWay || len(servers) > 0); err != nil || len(servers) == 0 {
		return hindrance, err
	}
	action, verb := models.ActionResume, "brought back"
	if r.Lease.Expired() {
		action, verb = models.ActionExpire, "shelved"
	}
	refusal, err := in.attempt(ctx, tx, r, sleepOrder(action, servers))
	if refusal != nil && hindrance == "" {
		hindrance = fmt.Sprintf("%s cannot be %s yet. %s", r.Name, verb, reasonOf(refusal))
	}
	return hindrance, err
}

// deleteExpired takes along what uses the resource only if that is due to be deleted itself, or just opens it.
func (in *Intake) deleteExpired(ctx context.Context, tx *models.Tx, r *models.Resource) (hindrance string, err error) {
	order := Order{Action: models.ActionDelete, Items: []Item{{Name: r.Name}}}
	for {
		refusal, err := in.attempt(ctx, tx, r, order)
		if refusal == nil {
			return "", err
		}
		if refusal.Code != models.CodeInUse {
			return fmt.Sprintf("%s cannot be deleted yet. %s", r.Name, reasonOf(refusal)), nil
		}
		asked := len(order.Items)
		staying, err := addRipeUsers(tx, r, refusal, &order)
		if err != nil {
			return "", err
		}
		if len(staying) > 0 || len(order.Items) == asked {
			return fmt.Sprintf("%s has expired, but is not deleted while it is in use by %s.", r.Name, models.Enumerate(staying, 5)), nil
		}
	}
}

// addRipeUsers returns the names of the other users that a refusal lists.
func addRipeUsers(tx *models.Tx, expired *models.Resource, inUse *models.Error, order *Order) (staying []string, err error) {
	var names []string
	for _, fault := range inUse.Faults {
		names = append(names, fault.Location)
	}
	users, err := tx.ResourcesNamed(expired.TeamID, names)
	if err != nil {
		return nil, err
	}
	holders, err := tx.Leaseholders(users...)
	for _, holder := range holders {
		// A credential is nothing by itself, and would keep a database running for ever.
		follows := holder.Kind == spec.KindCredential && holder.Lease.Lock == nil && expired.Kind.Leased()
		if !follows && !ripe(holder.Lease, tx.Now) {
			staying = append(staying, holder.Name)
		} else if !slices.ContainsFunc(order.Items, func(item Item) bool { return item.Name == holder.Name }) {
			order.Items = append(order.Items, Item{Name: holder.Name})
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(staying))), err
}

// attempt stores an order as a request of Slipway's own, which needs no approval, or returns its refusal.
func (in *Intake) attempt(ctx context.Context, tx *models.Tx, r *models.Resource, order Order) (*models.Error, error) {
	p, err := in.ownPlanner(tx, r, order.Action)
	if err != nil {
		return nil, err
	}
	p.order = order
	if err = p.plan(tx.Reader); err == nil && order.Action == models.ActionDelete && p.byName[p.team.Identity] != nil {
		err = models.Errorf(models.CodeConflict, "%s is the team's default identity.", p.team.Identity)
	}
	if refusal, refused := errors.AsType[*models.Error](err); refused {
		return refusal, nil
	} else if err != nil {
		return nil, err
	}
	_, err = in.admit(ctx, tx, p)
	return nil, err
}

func reasonOf(refusal *models.Error) string {
	if refusal.Code == models.CodeInvalid && len(refusal.Faults) > 0 {
		return "The reason: " + refusal.Faults[0].Message + "."
	}
	return refusal.Message
}
