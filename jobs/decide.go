package jobs

import (
	"time"

	"github.com/slipway-portal/slipway/models"
)

// action is what is to happen to an object next.
type action int

const (
	// rest does nothing, for now or for good.
	rest action = iota
	// await waits for another object.
	await
	// giveUp fails, because the awaited object will never be as it is needed.
	giveUp
	// watch leaves it to the poll to see when the cloud has finished.
	watch
	// hold waits for the cloud to be resumed.
	hold
	// vanish makes it a tombstone, with no call.
	vanish

	// The rest are calls.
	search
	adopt
	create
	update
	remove
)

func (a action) isCall() bool { return a >= search }

// move is a decision.
type move struct {
	action action
	// other is the object that is awaited.
	other *models.Object
}

// situation is what decide knows besides the object's own row.
type situation struct {
	now time.Time
	// active is whether a request is waiting for the object's resource. If none is, nothing new is
	// begun, but calls that were sent are still seen through.
	active bool
	// paused is whether an admin holds back all calls to its cloud.
	paused bool
	// needs must be ready before it is made or changed; placers, before it is made.
	needs, placers []*models.Object
	// holders must let go before it is deleted, and predecessors before it is made.
	holders, predecessors []*models.Object
	// rivals have the turn that it needs to be made or changed.
	rivals []*models.Object
	// whole is the object that it is part of, or nil.
	whole *models.Object
	// halted holds the IDs of the neighbours' resources that have failed.
	halted map[string]bool
}

// decide picks an object's next move. It is pure, and the only place where the order of work is written.
func decide(o *models.Object, s situation) move {
	m := decideWork(o, s)
	if o.LookAt != nil && !s.now.Before(*o.LookAt) && m.action != vanish {
		m = move{action: search}
	}
	switch {
	case s.paused && (m.action.isCall() || m.action == watch):
		return move{action: hold}
	case m.action.isCall() && m.action != search && o.RetryAt != nil && s.now.Before(*o.RetryAt):
		return move{action: rest}
	default:
		return m
	}
}

func decideWork(o *models.Object, s situation) move {
	switch {
	case o.State == models.ObjectGone || o.Failure != nil:
		return move{action: rest}
	case !o.Wanted && (o.State == models.ObjectPending || o.Fate != "" || o.Shared || s.whole != nil && s.whole.State == models.ObjectGone):
		return move{action: vanish}
	case o.InDoubt():
		return move{action: rest} // until the next search
	case leaving(o) && o.WatchedBy != "":
		return move{action: watch}
	case o.State == models.ObjectDiscarding || o.Lapsed:
		return move{action: remove}
	case !o.Wanted && s.active:
		return decideRemoval(s)
	case o.State == models.ObjectCreating || o.State == models.ObjectUpdating && o.Applied != "":
		return move{action: watch}
	case o.Facts.Owed && o.Wanted:
		return move{action: update}
	case o.Settled() || !s.active:
		return move{action: rest}
	case o.State == models.ObjectPending && o.Import != "":
		return s.after(adopt, unsettled(s.needs, s.predecessors))
	case o.State == models.ObjectPending:
		return s.after(create, unsettled(s.needs, s.placers, s.predecessors, s.rivals))
	default:
		return s.after(update, unsettled(s.needs, s.rivals))
	}
}

func decideRemoval(s situation) move {
	if s.whole != nil && !s.whole.Wanted && !s.halted[s.whole.ResourceID] {
		return move{await, s.whole}
	}
	return s.after(remove, s.holders)
}

// after makes the call once nothing stands before it.
func (s situation) after(call action, obstacles []*models.Object) move {
	for _, obstacle := range obstacles {
		if s.halted[obstacle.ResourceID] {
			return move{giveUp, obstacle}
		}
	}
	if len(obstacles) > 0 {
		return move{await, obstacles[0]}
	}
	return move{action: call}
}

func unsettled(groups ...[]*models.Object) (found []*models.Object) {
	for _, group := range groups {
		for _, o := range group {
			if !o.Settled() {
				found = append(found, o)
			}
		}
	}
	return found
}

func leaving(o *models.Object) bool {
	return o.State == models.ObjectDeleting || o.State == models.ObjectDiscarding
}

// nextDue is when an object that has no job must be decided on again, or nil if only other
// objects can move it.
func nextDue(o *models.Object, now time.Time) *time.Time {
	if o.RetryAt != nil && o.RetryAt.After(now) && (o.LookAt == nil || o.RetryAt.Before(*o.LookAt)) {
		return o.RetryAt
	}
	return o.LookAt
}
