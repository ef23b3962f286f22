package jobs

import (
	"cmp"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// concludeDeed records what came of an attempt.
func (p *pass) concludeDeed(request *models.Request, a *attempt) error {
	deed, now := request.Deed, p.tx.Now
	what := request.Action.Words() + " " + request.Changes[0].Name
	follow := func() error {
		deed.Attempts = 0
		return p.holdDeed(request, models.ReasonCloud, sentence("Nova is being asked to %s", what), pollPause(now, *deed.SentAt))
	}
	if request.JobID = nil; a.done.Result != nil {
		if err := p.tx.AddResult(request.ID, a.done.Result); err != nil {
			return err
		}
	}
	switch {
	case a.err != nil:
		return p.setBackDeed(request, a, what)
	case !deed.Disturbs():
		return p.endDeed(request, a, nil)
	case a.sends:
		deed.Accepted, deed.CloudRequestID = true, a.done.RequestID
		return follow()
	case a.seen.Phase == infra.Gone:
		return p.endDeed(request, a, deedFault(what, "it is no longer in the cloud"))
	case deed.InDoubt() && a.entry(now) == nil:
		if deed.DoubtedAt = cmp.Or(deed.DoubtedAt, &a.begun); !a.begun.Before(deed.DoubtedAt.Add(p.options.ResendAfter)) {
			deed.SentAt, deed.DoubtedAt = nil, nil
		}
		return p.holdDeed(request, models.ReasonBackoff, sentence("checking whether Nova was asked to %s, before any second try", what), quickestLook)
	}
	entry := a.entry(now)
	if deed.Accepted = true; entry != nil {
		deed.CloudRequestID = entry.RequestID
	}
	switch {
	case a.seen.Phase == infra.Busy:
		return follow()
	case a.seen.Fault != "" || entry != nil && entry.Failed:
		failure := deedFault(what, cmp.Or(a.seen.Fault, "its log says that it failed"))
		failure.CloudRequestID = deed.CloudRequestID
		return p.endDeed(request, a, failure)
	default:
		return p.endDeed(request, a, nil)
	}
}

func deedFault(what, why string) *models.Failure {
	return &models.Failure{
		Code: models.FailureFault, Message: sentence("Nova could not %s: %s", what, why),
		Advice: "Read its console log. If that does not tell why, show this to the cloud's operator.",
	}
}

func (p *pass) setBackDeed(request *models.Request, a *attempt, what string) error {
	deed, problem := request.Deed, openstack.Classify(a.err)
	if a.sends && problem.Class != openstack.Unknown {
		deed.SentAt = nil // nothing was done
	}
	reason, waits := reasons[problem.Class]
	switch {
	case problem.Class == openstack.Busy:
		return p.holdDeed(request, models.ReasonCloud, sentence("cannot %s yet: %v", what, problem), pollPause(p.tx.Now, request.CreatedAt))
	case !waits && deed.InDoubt():
		return p.endDeed(request, a, &models.Failure{
			Code: models.FailureRefused, Message: sentence("cannot tell whether Nova was asked to %s: %v", what, problem),
			Advice: "It has not been sent again. Look at the server, and ask again if need be.", CloudRequestID: problem.RequestID,
		})
	case !waits:
		return p.endDeed(request, a, &models.Failure{
			Code: models.FailureRefused, Message: sentence("could not %s: %v", what, problem),
			Advice: "Nothing was changed. Put right what the message names, and ask again.", CloudRequestID: problem.RequestID,
		})
	}
	detail := sentence("cannot %s yet: %v", what, problem)
	if deed.SentAt != nil {
		detail = sentence("cannot tell what came of the call to %s: %v", what, problem)
	}
	pause := backoff(deed.Attempts, problem)
	deed.Attempts++
	return p.holdDeed(request, reason, detail, pause)
}

// endDeed also records what has been seen of the server, unless the loop has had it in hand since.
func (p *pass) endDeed(request *models.Request, a *attempt, failure *models.Failure) error {
	if a.seen != nil && a.err == nil {
		o, err := p.tx.Object(a.server.ID)
		if err == nil && o.Version == a.server.Version && o.JobID == nil && o.Settled() {
			err = p.noteDrift(o, sighting{object: o, seen: *a.seen})
		}
		if err == nil && a.log != nil {
			err = p.noteActionLog(a.server, a.seen.Revision, a.log)
		}
		if err != nil {
			return err
		}
	}
	return p.tx.EndRequest(request, failure, "")
}
