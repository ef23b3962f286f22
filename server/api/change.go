package api

import (
	"cmp"
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

// Conditions is the parameters that every change to resources takes. It is exported as Paging is.
type Conditions struct {
	DryRun      bool   `query:"dry_run" doc:"Answer 200 with the plan, and store nothing"`
	IfMatch     string `header:"If-Match" doc:"Refuse with 412 unless each resource has one of these ETags"`
	IfNoneMatch string `header:"If-None-Match" doc:"With *, refuse with 412 if a resource exists"`
}

// outcome is the answer to a change: its request, or the plan of a dry run.
type outcome struct {
	Status   int
	Location string `header:"Location" doc:"Where to follow the request"`
	Polling
	Body any
}

// submit hands an order to intake.
func (a *api) submit(ctx context.Context, c *call, order intake.Order, conditions Conditions) (*outcome, error) {
	for i, item := range order.Items {
		order.Items[i].IfMatch, order.Items[i].IfNoneMatch = cmp.Or(conditions.IfMatch, item.IfMatch), conditions.IfNoneMatch
	}
	if conditions.DryRun {
		plan, err := a.Intake.DryRun(ctx, c.actor, c.team.Name, order)
		return &outcome{Status: http.StatusOK, Body: plan}, err
	}
	order.Idempotency = c.idempotency
	request, err := a.Intake.Submit(ctx, c.actor, c.team.Name, order)
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}

func (a *api) outcomeOf(ctx context.Context, c *call, request *models.Request) *outcome {
	request, polling := a.await(ctx, c, request)
	status := http.StatusAccepted
	if request.Ended() {
		status = http.StatusOK
	}
	// An accepted request must be answered as accepted. Its result can be read again.
	view, err := a.withResult(ctx, c, request)
	if err != nil {
		a.Log.ErrorContext(ctx, "cannot read a request's result", "request", request.ID, "error", err)
	}
	return &outcome{status, address.Path(ctx, root+"/requests/"+request.ID), polling, view}
}
