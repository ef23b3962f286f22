package broker

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

// The seconds after which to poll again: while work takes its time, and while something is in its way.
const (
	pollSoon  = "5"
	pollLater = "30"
)

type operationView struct {
	State       string `json:"state"`
	Description string `json:"description"`
	aftermath
}

func (b *broker) poll(ctx context.Context, c *call) (answer, error) {
	id, named := c.http.GetQuery("operation")
	if named && id == "" {
		return answer{}, malformed("operation must not be empty. Leave it out for the latest.")
	}
	var s subject
	if err := b.Store.Snapshot(ctx, func(db models.Reader) (err error) {
		if s, err = find(db, c.key, ""); err != nil || s.operation == nil || !named {
			return err
		}
		if s, err = find(db, c.key, id); err == nil && s.operation == nil {
			return malformed("operation: this %s has had no operation %q.", c.noun(), printable(id))
		}
		return err
	}); err != nil {
		return answer{}, err
	}
	// A failure and a delete are told for good, but nothing that has gone is said to be there.
	if s.operation == nil || s.resource == nil && s.operation.Verb != models.VerbDelete && s.request.State == models.RequestSucceeded {
		return answer{}, refuse(http.StatusNotFound, "There is no %s with this ID.", c.noun())
	}
	view := operationView{State: "succeeded", Description: describe(s.request)}
	switch {
	case !s.request.Ended():
		view.State = "in progress"
		if c.http.Header("Retry-After", pollSoon); s.request.Waiting.Troubled() {
			c.http.Header("Retry-After", pollLater)
		}
	case s.request.Failure != nil:
		view.State, view.aftermath = "failed", s.aftermath()
	}
	return answer{http.StatusOK, view}, nil
}

// describe tells a person how far a request is and why it waits, or why it has failed and what to do.
func describe(r *models.Request) string {
	var text string
	switch {
	case r.RollingBack():
		text = fmt.Sprintf("failed, and is being rolled back. %s %s", r.Failure.Message, r.Waiting.Detail)
	case r.Failure != nil:
		text = fmt.Sprintf("%s. %s %s", r.State, r.Failure.Message, r.Failure.Advice)
	case r.Ended():
		text = "done."
	case r.Progress.Total == 0:
		text = fmt.Sprintf("%s. %s", r.State, r.Waiting.Detail)
	default:
		text = fmt.Sprintf("%d of %d steps done. %s", r.Progress.Done, r.Progress.Total, r.Waiting.Detail)
	}
	return r.Title() + ": " + strings.TrimSpace(text)
}

// aftermath says how its failed operation has left an instance.
func (s subject) aftermath() (a aftermath) {
	if s.operation.BindingID != "" || s.operation.Verb == models.VerbCreate {
		return a
	}
	a.InstanceUsable = new(s.made() && !s.resource.Doomed && s.resource.State != models.ResourceFailed)
	if s.operation.Verb == models.VerbUpdate {
		a.UpdateRepeatable = new(s.request.Failure.Code != models.FailureRefused && s.resource != nil)
	}
	return a
}
