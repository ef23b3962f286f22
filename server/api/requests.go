package api

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) requestRoutes() {
	register(a, route{
		id: "submit-request", summary: "Create, update or delete resources, all or none",
		method: http.MethodPost, path: "/teams/{team}/requests", gate: gate{team: models.Member}, body: requestBody{}, bundled: true, tracked: true,
	}, a.submitRequest)
	register(a, route{
		id: "list-requests", summary: "List a team's requests, newest first",
		method: http.MethodGet, path: "/teams/{team}/requests", gate: gate{team: models.Viewer},
	}, a.listRequests)
	register(a, route{
		id: "get-request", summary: "Read a request, or wait for its end",
		method: http.MethodGet, path: "/requests/{request}", gate: gate{request: models.Viewer}, tracked: true,
	}, a.getRequest)
	register(a, route{
		id: "cancel-request", summary: "End a request now, and keep or roll back what it has done",
		method: http.MethodPost, path: "/requests/{request}/cancel", gate: gate{request: models.Member}, body: cancelBody{}, tracked: true,
	}, a.cancelRequest)
	register(a, route{
		id: "retry-request", summary: "Go on from where a request failed, with a new one",
		method: http.MethodPost, path: "/requests/{request}/retry", gate: gate{request: models.Member}, tracked: true,
	}, a.retryRequest)
}

// requestBody and resourceBody describe what orderfile.Read takes.
type requestBody struct {
	orderfile.Intent
	orderfile.Options
	Resources []resourceBody `json:"resources" maxItems:"500"`
}

type resourceBody struct {
	orderfile.Resource
	orderfile.Several
	orderfile.Guarded
	Kind spec.Kind `json:"kind,omitempty" doc:"A delete needs only the name"`
	Spec spec.Spec `json:"spec,omitempty"`
}

// submitParams lets a caller set a file's options, and send the file as it is.
type submitParams struct {
	Action       models.Action `query:"action" enum:"apply,delete,repair,rotate,start,stop,shelve,unshelve,rebuild,reboot,rescue,unrescue,console_log,console,refresh,extend,lock,unlock" doc:"This and the next five win over the body's"`
	Timeout      string        `query:"timeout"`
	OnFailure    string        `query:"on_failure" enum:"keep,rollback"`
	AllowReplace bool          `query:"allow_replace"`
	Cascade      bool          `query:"cascade"`
	Keep         bool          `query:"keep"`
	Selection
	Conditions
}

func (a *api) submitRequest(ctx context.Context, c *call, in *submitParams) (*outcome, error) {
	if in.given() {
		return a.submitSelection(ctx, c, in)
	}
	sources, err := c.sources()
	if err != nil {
		return nil, err
	}
	file, err := orderfile.ReadAll(sources, orderfile.Imposed{
		Options: orderfile.Options{Timeout: in.Timeout, OnFailure: in.OnFailure, AllowReplace: in.AllowReplace},
		Intent:  orderfile.Intent{Action: in.Action, Cascade: in.Cascade, Keep: in.Keep},
	})
	if err != nil {
		return nil, err
	}
	out, err := a.submit(ctx, c, file.Order, in.Conditions)
	return out, file.Locate(err)
}

type requestFilter struct {
	State  models.RequestState `query:"state"`
	Kind   spec.Kind           `query:"kind" doc:"Only those for a resource of this kind"`
	Labels []string            `query:"label,explode" doc:"Only those for a resource that has all these labels, each key or key=value"`
	Query  string              `query:"q" doc:"Words that must each find one of its resources, or be its ID, its action or who made it"`
	Paging
}

func (a *api) listRequests(ctx context.Context, c *call, in *requestFilter) (*answer[list[requestView]], error) {
	var faults models.Faults
	checkChoice(&faults, "state", in.State, models.RequestStates)
	checkChoice(&faults, "kind", in.Kind, spec.Kinds())
	checkLabels(&faults, in.Labels)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	db, about := a.Store.Read(ctx), models.About{Kind: in.Kind, Labels: in.Labels, Query: in.Query}
	page, err := db.Requests(models.RequestFilter{TeamID: c.team.ID, State: in.State, About: about, Paging: models.Paging(in.Paging)})
	if err == nil {
		err = db.EstimateRequests(page.Items...)
	}
	if err != nil {
		return nil, err
	}
	return listOf(page, func(request *models.Request) requestView { return viewRequest(ctx, request) }), nil
}

// polled is an answer about a request that may still be at work.
type polled[V any] struct {
	Polling
	Body V
}

func (a *api) getRequest(ctx context.Context, c *call, _ *struct{}) (*polled[requestView], error) {
	request, polling := a.await(ctx, c, c.request)
	if err := a.Store.Read(ctx).EstimateRequests(request); err != nil {
		return nil, err
	}
	view, err := a.withResult(ctx, c, request)
	return &polled[requestView]{polling, view}, err
}

type cancelBody struct {
	Rollback bool `json:"rollback,omitempty" doc:"Undo what the request has done. It stays running until that is over"`
}

func (a *api) cancelRequest(ctx context.Context, c *call, _ *struct{}) (*outcome, error) {
	var body cancelBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	cancel := a.Intake.Cancel
	if body.Rollback {
		cancel = a.Intake.CancelAndRollBack
	}
	request, err := cancel(ctx, c.actor, c.request.ID, c.idempotency)
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}

func (a *api) retryRequest(ctx context.Context, c *call, _ *struct{}) (*outcome, error) {
	request, err := a.Intake.Retry(ctx, c.actor, c.request.ID, c.idempotency)
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}
