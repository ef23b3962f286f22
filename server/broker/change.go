package broker

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// Platforms give up on a call after a minute.
const longestHold = 30 * time.Second

// touchesCloud reports whether a request has objects to work on, or children that are yet to be planned, or is held.
func touchesCloud(r *models.Request) bool {
	return r.Awaiting() || r.Progress.Total > 0 || slices.ContainsFunc(r.Changes, func(c *models.Change) bool { return !c.Ended && kinds.Of(c.Kind).Brood != nil })
}

// change commits what `decide` does, unless that would need polling which the platform cannot do.
// It returns work that has succeeded or, only if the platform can poll, is under way.
func (b *broker) change(ctx context.Context, c *call, decide func(*intake.Turn) (work, error)) (w work, err error) {
	err = b.Intake.TakeTurn(ctx, c.actor, c.team.Name, func(turn *intake.Turn) (err error) {
		if w, err = decide(turn); err == nil && w.request != nil && touchesCloud(w.request) && !w.brief && !c.async {
			return errAsyncRequired
		}
		return err
	})
	if err != nil || w.request == nil || c.async && (touchesCloud(w.request) || !w.fresh) {
		return w, err
	}
	if w.request, err = b.hold(ctx, w.request.ID); err != nil {
		return w, err
	}
	switch {
	case w.request.State == models.RequestSucceeded, c.async && !w.request.Ended():
		return w, nil
	case w.request.Ended():
		return w, refuse(http.StatusBadGateway, "%s", describe(w.request))
	case w.verb == models.VerbUpdate:
		return b.withdraw(ctx, c, w)
	default:
		// A platform deletes what a 5xx may have left, and that overtakes the work. A repeat joins it.
		return w, refuse(http.StatusServiceUnavailable, "This is taking too long to wait for, and goes on. Repeat the call, or delete the %s. %s", c.noun(), describe(w.request))
	}
}

// hold returns the request once it has ended, or as it is when that has taken too long.
func (b *broker) hold(ctx context.Context, requestID string) (*models.Request, error) {
	held, release := b.WithTimeout(ctx, longestHold)
	defer release()
	go func() {
		select {
		case <-b.Stopping:
			release()
		case <-held.Done():
		}
	}()
	if err := b.Store.AwaitEnd(held, requestID); err != nil && held.Err() == nil {
		return nil, err
	}
	return b.Store.Read(ctx).Request(models.System, requestID, models.Viewer)
}

// withdraw undoes an update that can be neither waited for nor polled: an error must leave none of it.
func (b *broker) withdraw(ctx context.Context, c *call, w work) (work, error) {
	if !w.fresh {
		return w, errAsyncRequired // it is an earlier call's, which may be polling
	}
	if _, err := b.Intake.CancelAndRollBack(ctx, c.actor, w.request.ID, models.Idempotency{}); err != nil {
		// It may have succeeded just now.
		if latest, _ := b.Store.Read(ctx).Request(c.actor, w.request.ID, models.Member); latest != nil && latest.State == models.RequestSucceeded {
			w.request, err = latest, nil
		}
		return w, err
	}
	return w, refuse(http.StatusServiceUnavailable, "The update was taking too long to wait for, and has been withdrawn. Try again, with accepts_incomplete=true.")
}
