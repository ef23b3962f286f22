package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

const (
	// A create that was given up for lost is looked for this much longer, ever less often.
	twinWindow   = time.Hour
	quickestLook = 2 * time.Second
	slowestLook  = 5 * time.Minute
)

// search looks for what bears the object's marker. If the row has nothing, it adopts the best
// find. Any other is a twin, left by a create that landed late, and is deleted.
func (e *Engine) search(ctx context.Context, region *openstack.Region, c *call) {
	found, err := region.Find(ctx, c.brief)
	if c.err = err; err != nil {
		return
	}
	o := &c.before
	own := o.CloudID
	if o.State == models.ObjectGone {
		own = ""
	} else if own == "" && len(found) > 0 {
		c.seen = &found[max(0, slices.IndexFunc(found, func(s infra.Seen) bool { return s.Phase != infra.Broken }))]
		own = c.seen.ID
	}
	for _, twin := range found {
		// What has been used is no twin: a restored backup bears the marker too. The sweep will list it.
		if twin.ID == own || twin.Used {
			continue
		}
		// A link has no marker, so what looks like a twin may be a later row's.
		if taken, err := e.store.Read(ctx).Recorded(o.Type, twin.ID); err != nil || taken {
			continue
		}
		brief := c.brief
		brief.ID, brief.Facts = twin.ID, twin.Facts
		_, err := region.Delete(ctx, brief) // if it fails, the next search finds the twin again
		e.options.Log.Warn("deleting the twin of a create that landed late", "object", o.Ref, "id", twin.ID, "error", err)
	}
}

// concludeSearch records what a search found. A failed one proves nothing.
func (c *call) concludeSearch(o *models.Object, now time.Time, resendAfter time.Duration) {
	if o.InDoubt() && o.DoubtedAt == nil {
		o.DoubtedAt = &c.begun // the job that sent the create died
	}
	switch {
	case c.err != nil && o.InDoubt():
		problem := openstack.Classify(c.err)
		holdBack(o, readReason(problem), sentence("cannot tell whether %s was made: %v", o.Title(), problem), problem, now)
		o.LookAt = o.RetryAt
		return
	case c.err != nil:
		o.LookAt = new(now.Add(max(lookInterval(o, now), openstack.Classify(c.err).RetryAfter)))
		return
	case c.seen != nil:
		o.State = models.ObjectCreating
		proceed(o)
		observe(o, *c.seen, now)
	case !o.InDoubt():
	case c.begun.Before(o.DoubtedAt.Add(resendAfter)):
		o.LookAt = new(now.Add(min(max(quickestLook, resendAfter/5), o.DoubtedAt.Add(resendAfter).Sub(now))))
		return
	default:
		o.State, o.TwinsUntil = models.ObjectPending, new(now.Add(twinWindow))
	}
	if o.TwinsUntil != nil && c.begun.After(*o.TwinsUntil) {
		o.TwinsUntil = nil
	}
	planLook(o, now)
}

// readReason is the wait after a failed read, which never fails the object.
func readReason(problem *openstack.Error) models.Reason {
	if problem.Class == openstack.Credentials {
		return models.ReasonCredentials
	}
	return models.ReasonBackoff
}

// planLook sets the next search for twins, if there may be any.
func planLook(o *models.Object, now time.Time) {
	if o.LookAt = nil; o.TwinsUntil != nil {
		o.LookAt = new(now.Add(lookInterval(o, now)))
	}
}

func lookInterval(o *models.Object, now time.Time) time.Duration {
	if o.TwinsUntil == nil {
		return quickestLook
	}
	return min(max(quickestLook, (twinWindow-o.TwinsUntil.Sub(now))/4), slowestLook)
}
