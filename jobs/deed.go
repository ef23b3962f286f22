package jobs

import (
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// startDeed has a request's deed wait its turn, ends it, or gives it a job that calls the cloud. A deed
// is no part of its resource's state: it waits for the loop, and the loop never for it.
func (p *pass) startDeed(ctx context.Context, request *models.Request) error {
	deed, now := request.Deed, p.tx.Now
	if request.Schedule = (models.Schedule{}); request.Ended() {
		return p.tx.SaveRequest(request)
	}
	if request.State == models.RequestQueued {
		request.State = models.RequestRunning
		p.tx.TellOfRequest(request, "started", "")
	}
	resource, server, err := p.tx.ServerOf(deed.ResourceID)
	if err != nil {
		return err
	}
	paused, err := p.tx.Paused(deed.Cloud)
	if err != nil {
		return err
	}
	behind, err := p.tx.DeedBefore(request)
	if err != nil {
		return err
	}
	switch unsent := deed.SentAt == nil; {
	case resource.Doomed:
		return p.tx.EndRequest(request, &models.Failure{
			Code: models.FailureSuperseded, Message: resource.Name + " is being deleted.", Advice: "There is nothing left to do.",
		}, "")
	case paused:
		request.Deadline = request.Deadline.Add(slowestPoll)
		return p.holdDeed(request, models.ReasonPaused, cloudPaused(deed.Cloud), slowestPoll)
	case !now.Before(request.Deadline):
		return p.tx.EndRequest(request, timedOut(request), "")
	case unsent && resource.State.Busy() && (server == nil || deed.Disturbs() && !unblocks(deed, server)):
		return p.holdDeed(request, models.ReasonDependency, sentence("it waits for the change of %s to end", resource.Name), pollPause(now, request.CreatedAt))
	case unsent && behind != "":
		return p.holdDeed(request, models.ReasonDependency, sentence("it waits for the earlier request %s", behind), pollPause(now, request.CreatedAt))
	case server == nil:
		return p.tx.EndRequest(request, &models.Failure{
			Code: models.FailureDependency, Message: "The cloud has no server for " + resource.Name + ".",
			Advice: "Retry its last request, or repair it, and then ask again.",
		}, "")
	}
	if !deed.Waiting.Troubled() || deed.Waiting.Reason == models.ReasonPaused {
		p.noteDeedWait(request, models.ReasonCloud, sentence("Nova is being asked to %s %s", request.Action.Words(), resource.Name))
	}
	if err := p.queue.RequestIn(ctx, p.tx, request, p.lane(deed.Cloud, infra.Compute)); err != nil {
		return err
	}
	deed.Caller = *request.JobID
	return p.tx.SaveRequest(request)
}

// unblocks reports whether a change may be waiting for this very deed: Nova attaches and detaches nothing during a rescue.
func unblocks(deed *models.Deed, server *models.Object) bool {
	return deed.Name == infra.Unrescue && server.Settled() && server.Facts.Status == "RESCUE"
}

func pollPause(now, since time.Time) time.Duration {
	return min(slowestPoll, max(quickestPoll, now.Sub(since)/10))
}

// holdDeed has the deed looked at again after a pause.
func (p *pass) holdDeed(request *models.Request, reason models.Reason, detail string, pause time.Duration) error {
	p.noteDeedWait(request, reason, detail)
	request.Schedule = models.Schedule{DueAt: new(p.tx.Now.Add(min(pause, max(0, request.Deadline.Sub(p.tx.Now)))))}
	return p.tx.SaveRequest(request)
}

func (p *pass) noteDeedWait(request *models.Request, reason models.Reason, detail string) {
	if wait := &request.Deed.Waiting; wait.Detail != detail {
		wait.Set(reason, detail, p.tx.Now)
		p.tx.Emit(models.Event{
			Type: "request.waiting", TeamID: request.TeamID, RequestID: request.ID, Resource: request.Changes[0].Name, State: string(request.State), Message: detail,
		})
	}
}

// attempt is one job's calls for a deed, and what came of them.
type attempt struct {
	deed   models.Deed
	server *models.Object
	// sends is set if the deed is sent, and not only followed.
	sends bool
	begun time.Time

	done openstack.Done
	seen *infra.Seen
	log  []infra.LoggedAction
	err  error
}

// workDeed commits that the deed may have been sent, sends it or looks how it is getting on, and
// records that. After an unknown outcome only Nova's log says whether it is sent again.
func (e *Engine) workDeed(ctx context.Context, jobID int64, job queue.RequestJob) error {
	withRequest := func(do func(*pass, *models.Request) error) error {
		return e.change(ctx, job.TeamID, func(p *pass) error {
			request, err := p.tx.Request(models.System, job.RequestID, models.Viewer)
			if err != nil || !request.HeldBy(jobID) {
				return err
			}
			return do(p, request)
		})
	}
	var a *attempt
	if err := withRequest(func(p *pass, request *models.Request) error {
		resource, server, err := p.tx.ServerOf(request.Deed.ResourceID)
		if request.Deed.Caller = 0; err != nil {
			return err
		}
		if server == nil || resource.Doomed {
			return p.startDeed(ctx, request)
		}
		if a = (&attempt{server: server, sends: request.Deed.SentAt == nil, begun: p.tx.Now}); a.sends && request.Deed.Disturbs() {
			request.Deed.SentAt = &p.tx.Now
		}
		a.deed = *request.Deed
		return p.tx.SaveRequest(request)
	}); err != nil || a == nil {
		return err
	}
	calling, done := e.store.Observer().Working(ctx, job.RequestID, a.deed.Name+" server", string(a.server.Ref))
	e.attempt(calling, a)
	done(a.err)
	return withRequest(func(p *pass, request *models.Request) error { return p.concludeDeed(request, a) })
}

func (e *Engine) attempt(ctx context.Context, a *attempt) {
	brief := neighbourhood{}.brief(a.server)
	region, err := e.region(ctx, a.server.Cloud, a.server.Region, a.server.HomeID)
	if a.err = err; a.err == nil && a.sends {
		a.done, a.err = region.Do(ctx, brief, a.deed.Deed)
	}
	if a.err != nil || a.sends && a.deed.Name != infra.Refresh {
		return
	}
	seen, err := region.Aftermath(ctx, brief, a.deed.Deed)
	if a.seen, a.err = &seen, err; err != nil || seen.Phase == infra.Gone || seen.Phase == infra.Busy && a.deed.Accepted {
		return
	}
	if a.log, err = region.ActionLog(ctx, a.server.CloudID); a.deed.InDoubt() {
		a.err = err // otherwise the log is only good to have
	}
}

// entry returns the deed's own entry in the log, or nil.
func (a *attempt) entry(now time.Time) *infra.LoggedAction {
	// Nova's answer tells its time only to the second.
	const slack = time.Second
	i := slices.IndexFunc(a.log, func(entry infra.LoggedAction) bool {
		if a.deed.CloudRequestID != "" {
			return entry.RequestID == a.deed.CloudRequestID
		}
		return entry.Name == a.deed.Name && entry.Age <= now.Sub(*a.deed.SentAt)+slack && entry.RequestID != a.deed.After
	})
	if i < 0 {
		return nil
	}
	return &a.log[i]
}
