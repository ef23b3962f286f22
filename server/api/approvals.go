package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (a *api) approvalRoutes() {
	deciders := gate{admin: true, request: models.Viewer}
	register(a, route{
		id: "list-approvals", summary: "List the requests of all teams that wait for approval, oldest first",
		method: http.MethodGet, path: "/admin/approvals", gate: gate{admin: true},
	}, a.listApprovals)
	register(a, route{
		id: "get-held-plan", summary: "Read the plan of a request that has waited for approval or quota",
		method: http.MethodGet, path: "/requests/{request}/plan", gate: gate{request: models.Viewer},
	}, a.getHeldPlan)
	register(a, route{
		id: "approve-request", summary: "Approve another's request",
		method: http.MethodPost, path: "/requests/{request}/approve", gate: deciders, body: approveBody{}, tracked: true,
	}, a.approveRequest)
	register(a, route{
		id: "reject-request", summary: "Reject a request that waits for approval",
		method: http.MethodPost, path: "/requests/{request}/reject", gate: deciders, body: rejectBody{}, tracked: true,
	}, a.rejectRequest)
}

type approvalView struct {
	State     models.ApprovalState `json:"state" enum:"wanted,approved,rejected"`
	Why       string               `json:"why" doc:"What calls for it"`
	Plan      string               `json:"plan" doc:"A digest of the plan that it is about"`
	DecidedBy *string              `json:"decided_by"`
	DecidedAt *time.Time           `json:"decided_at"`
	Reason    *string              `json:"reason"`
}

func viewApproval(a *models.Approval) *approvalView {
	if a == nil {
		return nil
	}
	return &approvalView{a.State, a.Why, a.Plan, orNull(a.By), inUTC(a.At), orNull(a.Reason)}
}

func (a *api) listApprovals(ctx context.Context, _ *call, in *Paging) (*answer[list[requestView]], error) {
	page, err := a.Store.Read(ctx).AwaitingApproval(models.Paging(*in))
	return listOf(page, func(request *models.Request) requestView { return viewRequest(ctx, request) }), err
}

// PlanFields is exported as Paging is.
type PlanFields = intake.Plan

type heldPlanView struct {
	PlanFields
	Digest *string        `json:"digest" doc:"What to send as plan, to approve this one and no other; null if it has needed no approval"`
	Adds   spec.Usage     `json:"adds" doc:"What counts against the team's limits and thresholds"`
	Specs  map[string]any `json:"specs" doc:"By name, what each resource is to be. Viewers get no secrets"`
}

func (a *api) getHeldPlan(ctx context.Context, c *call, _ *struct{}) (out *answer[heldPlanView], err error) {
	err = a.Store.Snapshot(ctx, func(db models.Reader) error {
		request, err := db.Request(c.actor, c.request.ID, models.Viewer)
		if err != nil {
			return err
		}
		plan, err := intake.PlanOf(db, c.actor, request)
		if err != nil {
			return err
		}
		out = &answer[heldPlanView]{heldPlanView{PlanFields: plan.Plan, Adds: plan.Adds, Specs: map[string]any{}}}
		if approval := request.Approval(); approval != nil {
			out.Body.Digest = &approval.Plan
		}
		for name, s := range plan.Specs {
			out.Body.Specs[name] = s
		}
		return nil
	})
	return out, err
}

type approveBody struct {
	Reason string `json:"reason,omitempty" doc:"For the team, and for the audit log"`
	Plan   string `json:"plan,omitempty" doc:"The digest of the plan that you have read. If the request has another by now, the answer is 409"`
}

func (a *api) approveRequest(ctx context.Context, c *call, _ *struct{}) (*outcome, error) {
	var body approveBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	request, err := a.Intake.Approve(ctx, c.actor, c.request.ID, intake.Decision{Reason: body.Reason, Plan: body.Plan, Idempotency: c.idempotency})
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}

type rejectBody struct {
	Reason string `json:"reason" doc:"For the team, and for the audit log"`
}

func (a *api) rejectRequest(ctx context.Context, c *call, _ *struct{}) (*outcome, error) {
	var body rejectBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	request, err := a.Intake.Reject(ctx, c.actor, c.request.ID, intake.Decision{Reason: body.Reason, Idempotency: c.idempotency})
	if err != nil {
		return nil, err
	}
	return a.outcomeOf(ctx, c, request), nil
}
