package intake

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Decision is an admin's answer to a request.
type Decision struct {
	Reason string
	// Plan, if set, is the digest of the plan that they have read. No other is then approved.
	Plan        string
	Idempotency models.Idempotency
}

// ruleAsks says why the team's rule calls for an approval of the plan, or is "". What only removes, or looks
// after what has been admitted, needs none.
func (p *planner) ruleAsks() string {
	rule := p.team.Approval
	asked := p.order.Action == models.ActionApply || p.order.Action == models.ActionRebuild && p.order.Image != ""
	// Otherwise one approval would do for making the same thing any number of times.
	inherits := p.retries != "" && !slices.ContainsFunc(p.order.Items, func(item Item) bool { return item.replayed })
	if !asked || inherits || p.actor.ID == models.System.ID {
		return ""
	}
	if rule.Mode == models.ApproveAlways && slices.ContainsFunc(p.entries, (*entry).newGeneration) {
		return "All of the team's requests need approval."
	}
	var over []string
	added := p.adds.Total()
	for _, key := range spec.LimitKeys {
		switch most, set := rule.Thresholds[key]; {
		case !set || rule.Mode != models.ApproveAbove:
		case slices.Contains(p.uncounted, key):
			over = append(over, fmt.Sprintf("%s (an amount with no known bound asked for, %d without approval)", key, most))
		case added[key] > float64(most):
			over = append(over, fmt.Sprintf("%s (%s asked for, %d without approval)", key, figure(added[key]), most))
		}
	}
	if len(over) == 0 {
		return ""
	}
	return "It is above the team's threshold for " + models.Enumerate(over, len(over)) + "."
}

// approvalWanted is ruleAsks, unless an approval covers the plan. One that does not is asked for again, whatever the rule.
func (p *planner) approvalWanted() string {
	switch {
	case p.held == nil || p.held.Approval() == nil:
		return p.ruleAsks()
	case p.withinHeldPlan():
		return ""
	default:
		return "Its plan has changed since it was last put to the admins."
	}
}

// withinHeldPlan reports whether the plan does nothing that the held one does not.
func (p *planner) withinHeldPlan() bool {
	var held Plan
	if json.Unmarshal([]byte(p.hold.Plan), &held) != nil {
		return false
	}
	resources := p.heldResources()
	for i, planned := range p.summary().Resources {
		if planned.Change == models.VerbNone {
			continue
		}
		now, was := resources[i], p.hold.Resource(planned.Name)
		at := slices.IndexFunc(held.Resources, func(r PlannedResource) bool { return r.Name == planned.Name })
		if was == nil || at < 0 || now.Verb != was.Verb || now.Cloud != was.Cloud || now.Identity != was.Identity ||
			now.Region != p.regionOf(Item{Cloud: was.Cloud, Region: was.Region}) ||
			slices.ContainsFunc(planned.Objects, func(o PlannedObject) bool { return !slices.Contains(held.Resources[at].Objects, o) }) {
			return false
		}
	}
	added, approved := p.adds.Total(), p.hold.Adds.Total()
	return !slices.ContainsFunc(spec.LimitKeys, func(key string) bool { return added[key] > approved[key] })
}

func (p *planner) digest() string {
	return spec.Hash([]any{p.requestID(), p.summary(), p.heldResources(), p.adds})[:12]
}

// Approve admits a request, or puts it in the line for quota. If its plan would do more by now, the
// request gets that plan and waits again, and the approval is refused.
func (in *Intake) Approve(ctx context.Context, actor models.Actor, requestID string, d Decision) (*models.Request, error) {
	request, err := in.decide(ctx, actor, requestID, models.ApprovalGiven, d, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		approval := request.Approval()
		if err := approval.MayBeGivenBy(actor); err != nil {
			return nil, err
		}
		if d.Plan != "" && d.Plan != approval.Plan {
			return nil, errPlanChanged
		}
		p, err := in.replan(tx, request)
		if refusal, refused := errors.AsType[*models.Error](err); refused {
			return nil, &models.Error{Code: models.CodeConflict, Message: noLongerRuns(refusal) + " Put that right, or reject it."}
		} else if err != nil {
			return nil, err
		}
		if p.withinHeldPlan() {
			tx.TellOfHold(request, models.EventApproved, actor.Name, approval.Reason)
		}
		return in.admitOrHold(ctx, tx, p)
	})
	if err == nil && request.AwaitsApproval() {
		return nil, errPlanChanged
	}
	return request, err
}

var errPlanChanged = models.Errorf(models.CodeConflict, "The request's plan has changed, so nothing was approved. Read the new one, and decide again.")

// Reject ends a request that waits for approval.
func (in *Intake) Reject(ctx context.Context, actor models.Actor, requestID string, d Decision) (*models.Request, error) {
	return in.decide(ctx, actor, requestID, models.ApprovalRejected, d, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		reason := request.Approval().Reason
		tx.TellOfHold(request, models.EventRejected, actor.Name, reason)
		return request, tx.EndRequest(request, &models.Failure{
			Code: models.FailureRejected, Message: "Rejected by " + actor.Name + ": " + reason,
			Advice: "Nothing was made or changed. To ask again, send a new request.",
		}, actor.Name)
	})
}

// decide records an admin's answer, and then acts on it. The same answer again does nothing.
func (in *Intake) decide(
	ctx context.Context, actor models.Actor, requestID string, answer models.ApprovalState, d Decision,
	act func(*models.Tx, *models.Request) (*models.Request, error),
) (*models.Request, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return nil, err
	}
	return in.control(ctx, actor, requestID, d.Idempotency, func(tx *models.Tx, request *models.Request) (*models.Request, error) {
		switch approval := request.Approval(); {
		case approval == nil:
			return nil, models.Errorf(models.CodeConflict, "The request needs no approval.")
		case approval.State == answer:
			return request, nil
		case approval.State != models.ApprovalWanted:
			return nil, models.Errorf(models.CodeConflict, "The request has been %s already, by %s.", approval.State, approval.By)
		case request.Ended():
			return nil, alreadyEnded(request, "decide")
		}
		if err := request.Approval().Decide(answer, actor, d.Reason, tx.Now); err != nil {
			return nil, err
		}
		return act(tx, request)
	})
}
