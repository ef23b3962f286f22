package web

import (
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// heldView is a request that has been held, with its plan.
type heldView struct {
	*models.Request
	plan *intake.HeldPlan
	// barred says why an admin who sees it may not approve it.
	barred string
	// decides is set if they are to be offered a decision, and answer is their form.
	decides bool
	answer  *form
}

// loadHeld returns nil for a request that started at once. `sent` is a decision that was refused, on any request.
func (v *visit) loadHeld(request *models.Request, sent *form) (*heldView, error) {
	if request.Admission == nil {
		return nil, nil //nolint:nilnil // having none is no fault
	}
	view := &heldView{Request: request, decides: v.actor.Admin && request.AwaitsApproval(), answer: newForm(nil)}
	if sent.Get("request") == request.ID {
		view.answer = sent
	}
	if view.decides {
		if err := request.Approval().MayBeGivenBy(v.actor); err != nil {
			view.barred = err.Error()
		}
	}
	var err error
	view.plan, err = intake.PlanOf(v.db, v.actor, request)
	return view, err
}

func (s *site) decide(v *visit, requestID string, f *form) (*models.Request, error) {
	decision := intake.Decision{Reason: f.Get("reason"), Plan: f.Get("plan")}
	switch f.Get("intent") {
	case "approve":
		return s.Intake.Approve(v.ctx, v.actor, requestID, decision)
	case "reject":
		return s.Intake.Reject(v.ctx, v.actor, requestID, decision)
	default:
		return nil, errNoIntent
	}
}

// showAwaited leads from the name of a resource that does not exist yet to the request that is to make it.
func (v *visit) showAwaited(name string) error {
	resource, awaited, err := v.db.ResourceOrAwaited(v.team.ID, name)
	if err != nil {
		return err
	} else if !awaited {
		return v.redirect(resourceRoute(v.team.Name, name)) // it has been admitted just now
	}
	return v.redirect(requestRoute(resource.LastRequestID))
}

func (v *heldView) outline(name string) string {
	held, parts := v.plan.Held[name], []string{}
	if s := v.plan.Specs[name]; s != nil {
		parts = append(parts, outline(s))
	}
	if parts = append(parts, location(held.Cloud, held.Region)); held.Identity != "" {
		parts = append(parts, "in the project of "+held.Identity)
	}
	return dotted(append(parts, held.Description)...)
}

// order has what the plan changes, with no secrets: whoever decides needs none.
func (v *heldView) order() (order intake.Order) {
	for _, planned := range v.plan.Resources {
		if s, held := v.plan.Specs[planned.Name], v.plan.Held[planned.Name]; s != nil && planned.Change != models.VerbNone {
			item := intake.Item{
				Name: held.Name, Spec: spec.Redacted(s), Description: held.Description, Labels: held.Labels,
				Identity: held.Identity, Import: held.Import, ExpiresAt: held.Lease.Asked,
			}
			if held.Lease.Lock != nil {
				item.Locked = new(true)
			}
			order.Items = append(order.Items, item)
		}
	}
	return order
}

func amountsInWords(amounts spec.Usage) string {
	var words []string
	for _, key := range spec.LimitKeys {
		if amount, has := amounts[key]; has {
			words = append(words, fmt.Sprintf("%s: %s", amountLabels[key], usedFigure(amount)))
		}
	}
	return strings.Join(words, " · ")
}

func stepsDone(request *models.Request) string {
	if request.Awaiting() {
		return "Not started"
	}
	return fmt.Sprint(request.Progress.Done, " of ", counted(request.Progress.Total, "step"))
}
