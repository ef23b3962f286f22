package broker

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

// work is what a change comes to.
type work struct {
	// name is that of the resource.
	name string
	// request is nil if all is as asked already.
	request *models.Request
	verb    models.Verb
	// fresh is set if this call has made the request.
	fresh bool
	// brief is set if it is worth waiting for, should the platform be unable to poll.
	brief bool
}

// accepted is the body of a change's success, unless that is a binding.
type accepted struct {
	DashboardURL string `json:"dashboard_url,omitempty"`
	Operation    string `json:"operation,omitempty"`
}

// start submits an order for one resource, as the latest operation of the call's instance or binding.
func (c *call) start(ctx context.Context, turn *intake.Turn, verb models.Verb, scope string, order intake.Order) (work, error) {
	request, err := turn.Submit(ctx, order)
	if err != nil {
		return work{}, err
	}
	change := request.Changes[0]
	c.audit(turn.Tx, verb, change)
	return work{name: change.Name, request: request, verb: verb, fresh: true}, turn.AddBrokerOperation(&models.BrokerOperation{
		BrokerKey: c.key, Verb: verb, Scope: scope, ResourceID: change.ResourceID, RequestID: request.ID,
	})
}

// join is the work of a call that repeats the pending operation.
func (s subject) join() work {
	return work{name: s.resource.Name, request: s.request, verb: s.operation.Verb}
}

// createAgain answers a PUT for what exists. One that has failed goes on from where it stopped.
func (c *call) createAgain(ctx context.Context, turn *intake.Turn, s subject, same bool) (work, error) {
	switch {
	case s.resource.Doomed:
		return work{}, s.checkIdle()
	case !same:
		return work{}, refuse(http.StatusConflict, "The team has another %s with this ID, %s, whose attributes differ.", c.noun(), s.resource.Name)
	case s.pending(models.VerbCreate):
		return s.join(), nil
	case s.made():
		return work{name: s.resource.Name}, s.checkIdle()
	default:
		return c.start(ctx, turn, models.VerbCreate, s.operation.Scope, intake.Order{Items: []intake.Item{itemOf(s.resource)}})
	}
}

// itemOf keeps what people have given the resource in the portal.
func itemOf(r *models.Resource) intake.Item {
	return intake.Item{Name: r.Name, Spec: r.Spec, Description: r.Description, Labels: r.Labels}
}

// status is that of work which change has returned.
func (w work) status() int {
	switch {
	case w.request != nil && !w.request.Ended():
		return http.StatusAccepted
	case w.fresh && w.verb == models.VerbCreate:
		return http.StatusCreated
	default:
		return http.StatusOK
	}
}

func (w work) answer(dashboardURL string) answer {
	body := accepted{DashboardURL: dashboardURL}
	if w.status() == http.StatusAccepted {
		body.Operation = w.request.ID
	}
	return answer{w.status(), body}
}
