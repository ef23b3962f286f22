package jobs

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	// An object that breaks before it is first ready is made this many times in all.
	maxTries = 3
	// The pause after a call that came to nothing doubles each time, between these.
	shortestPause = 500 * time.Millisecond
	longestPause  = 30 * time.Second
	// By now, a delete that has not taken is sent again, and a create that has left a part undone never will do it.
	patience     = 2 * time.Minute
	keptSetbacks = 10
)

// conclude records on the row what came of a call. Like all in this file, it changes only the row.
func (c *call) conclude(o *models.Object, now time.Time, resendAfter time.Duration) {
	switch {
	case c.action == search:
		c.concludeSearch(o, now, resendAfter)
	case c.err != nil:
		c.concludeError(o, openstack.Classify(c.err), now)
	case c.action == adopt:
		proceed(o)
		o.State, o.Applied, o.Import, o.Waiting = models.ObjectReady, spec.Hash(c.brief.Params), "", models.Wait{}
		o.CloudID, o.Facts, o.Shared = c.seen.ID, c.seen.Facts, c.seen.Shared
	default:
		if c.action != remove {
			o.Applied, o.Damage = spec.Hash(c.brief.Params), ""
			proceed(o)
		}
		if c.action == create {
			planLook(o, now)
		}
		observe(o, *c.seen, now)
	}
}

func (c *call) concludeError(o *models.Object, problem *openstack.Error, now time.Time) {
	if problem.Class != openstack.Unknown {
		// Nothing was done, so the intent is taken back.
		o.State, o.Applied, o.ProjectID, o.LookAt = c.before.State, c.before.Applied, c.before.ProjectID, c.before.LookAt
	}
	if problem.Taken != nil {
		return // the next try asks for another, at once
	}
	if problem.Class == openstack.Busy {
		// Waiting its turn is no setback.
		if o.Attempts, o.RetryAt = 0, new(now.Add(shortestPause)); o.Waiting.Troubled() {
			o.Waiting = models.Wait{}
		}
		working(o, c.action, now)
		return
	}
	reason, waits := reasons[problem.Class]
	if !waits {
		fail(o, refused(o, c.action, problem))
		return
	}
	holdBack(o, reason, setback(o, c.action, problem), problem, now)
	if o.InDoubt() {
		o.DoubtedAt, o.LookAt = &now, new(now.Add(max(shortestPause, problem.RetryAfter)))
	}
}

// reasons has the classes of error that may pass.
var reasons = map[openstack.Class]models.Reason{
	openstack.Unknown:     models.ReasonBackoff,
	openstack.Unavailable: models.ReasonBackoff,
	openstack.Credentials: models.ReasonCredentials,
	openstack.Quota:       models.ReasonQuota,
	openstack.Conflict:    models.ReasonBlocked,
}

// observe records what was seen of an object that is being made, changed or deleted.
func observe(o *models.Object, seen infra.Seen, now time.Time) {
	if o.Waiting.Troubled() {
		o.Waiting = models.Wait{}
	}
	if seen.Phase != infra.Gone {
		o.CloudID, o.Facts = seen.ID, seen.Facts
	}
	o.WatchedBy = ""
	patient := now.Sub(*o.SentAt) < patience
	if seen.Phase == infra.Partial && !patient {
		seen.Phase, seen.Differs = infra.Ready, true // an update completes it
	}
	switch {
	case seen.Phase == infra.Partial || seen.Phase == infra.Busy && (patient || !leaving(o)):
		o.WatchedBy = openstack.WatcherOf(o.Type)
	case leaving(o) && seen.Phase != infra.Gone:
		holdBack(o, models.ReasonBackoff, lingering(o, seen), nil, now)
	case o.State == models.ObjectDeleting:
		o.Bury(now)
	case o.State == models.ObjectDiscarding:
		startOver(o, now)
	case o.State == models.ObjectCreating && seen.Phase == infra.Broken && o.Restored:
		o.State, o.Damage, o.Applied, o.Waiting = models.ObjectReady, models.DamageBroken, spec.Hash(o.Params), models.Wait{}
	case o.State == models.ObjectCreating && seen.Phase != infra.Ready:
		o.State, o.Discards, o.LastFault = models.ObjectDiscarding, o.Discards+1, broken(o, seen)
		if seen.Phase == infra.Gone {
			startOver(o, now)
		}
	default:
		arrive(o, seen)
	}
}

// arrive ends a create or an update.
func arrive(o *models.Object, seen infra.Seen) {
	toldAll := o.State == models.ObjectUpdating && o.Applied == spec.Hash(o.Params)
	if seen.Phase != infra.Ready || seen.Differs {
		o.Applied = ""
		if toldAll && o.Wanted {
			fail(o, broken(o, seen))
		}
	}
	if seen.Midway {
		o.Applied = ""
	}
	o.State, o.Waiting = models.ObjectReady, models.Wait{}
}

// startOver follows the removal of a try that broke.
func startOver(o *models.Object, now time.Time) {
	o.State, o.CloudID, o.Facts = models.ObjectPending, "", infra.Facts{}
	switch {
	case !o.Wanted:
	case o.Discards >= tries(o):
		fail(o, o.LastFault)
	case o.Discards > 0:
		o.Attempts = o.Discards
		holdBack(o, models.ReasonBackoff, retrying(o), nil, now)
	}
}

// tries leaves each of an object's zones a try.
func tries(o *models.Object) int { return max(maxTries, len(o.Zones)) }

func proceed(o *models.Object) { o.Attempts, o.RetryAt = 0, nil }

// holdBack delays the next call. problem is nil where the cloud answered no error.
func holdBack(o *models.Object, reason models.Reason, detail string, problem *openstack.Error, now time.Time) {
	problem = cmp.Or(problem, new(openstack.Error))
	o.Attempts, o.RetryAt = o.Attempts+1, new(now.Add(backoff(o.Attempts, problem)))
	o.Waiting.Set(reason, detail, now)
	noteSetback(o, detail, problem, now)
}

func noteSetback(o *models.Object, detail string, problem *openstack.Error, now time.Time) {
	latest := o.Setbacks[max(0, len(o.Setbacks)-keptSetbacks+1):]
	o.Setbacks = slices.Concat(latest, []models.Setback{{At: now, Message: detail, CloudRequestID: problem.RequestID}})
}

func fail(o *models.Object, failure *models.Failure) { o.Failure, o.Waiting = failure, models.Wait{} }

// backoff is the pause after a call that came to nothing, as did that many before it.
func backoff(attempts int, problem *openstack.Error) time.Duration {
	return max(problem.RetryAfter, min(shortestPause<<min(attempts, 10), longestPause))
}
