package jobs

import (
	"errors"
	"reflect"

	"github.com/slipway-portal/slipway/models"
)

// edit is the one way that the loop changes an object. It stores the row if it has changed, and
// does all that follows from the change: the waterfall, the event, the poll and the neighbours.
func (p *pass) edit(o *models.Object, resource *models.Resource, change func() error) error {
	was := *o
	if err := change(); err != nil || reflect.DeepEqual(&was, o) {
		return err
	}
	if o.Settled() {
		o.Setbacks = nil
	}
	if o.State == models.ObjectReady && o.ReadyAt == nil {
		o.ReadyAt = &p.tx.Now
	}
	if o.WatchedBy != "" && was.WatchedBy == "" {
		p.tx.WantChore(o.Poll(), p.tx.Now.Add(quickestPoll))
	}
	if o.Settled() != was.Settled() || was.MayExist() && !o.MayExist() {
		p.moved = append(p.moved, o.ID)
	}
	if o.Status() != was.Status() || o.Waiting.Detail != was.Waiting.Detail && o.Waiting.Detail != "" {
		p.tell(o, &was, resource)
	}
	if err := errors.Join(p.passOnAddresses(o, &was), p.trackStep(o, &was)); err != nil {
		return err
	}
	return p.tx.SaveObject(o)
}

func (p *pass) trackStep(o, was *models.Object) error {
	underWay := func(w models.Wait) bool { return w.Reason != "" && w.Reason != models.ReasonDependency }
	if o.Waiting.Troubled() && !was.Waiting.Troubled() || o.Import != was.Import {
		if err := p.tx.MarkStepUnusual(o); err != nil {
			return err
		}
	}
	switch {
	case o.Failure != nil && was.Failure == nil:
		return p.tx.FinishStep(o, models.StepFailed)
	case o.Settled() && !was.Settled():
		return p.tx.FinishStep(o, models.StepDone)
	case underWay(o.Waiting) && !underWay(was.Waiting):
		return p.tx.StartStep(o)
	default:
		return nil
	}
}

func (p *pass) tell(o, was *models.Object, resource *models.Resource) {
	message := o.Waiting.Detail
	switch {
	case o.Failure != nil:
		message = o.Failure.Message
	case message == "":
		message = sentence("%s is %s", o.Title(), o.State)
	}
	if o.Failure != nil || o.Waiting.Troubled() && o.Waiting.Reason != was.Waiting.Reason {
		p.options.Log.Warn(message, "request", resource.LastRequestID, "object", o.Ref, "cloud_request", lastCloudRequest(o))
	}
	p.tx.Emit(models.Event{
		Type: models.EventObjectChanged, TeamID: o.TeamID, RequestID: resource.LastRequestID,
		Resource: resource.Name, State: o.Status(), Message: message,
	})
}

// lastCloudRequest is OpenStack's ID of the call that last went wrong for an object, if it gave one.
func lastCloudRequest(o *models.Object) string {
	switch {
	case o.Failure != nil:
		return o.Failure.CloudRequestID
	case len(o.Setbacks) > 0:
		return o.Setbacks[len(o.Setbacks)-1].CloudRequestID
	default:
		return ""
	}
}
