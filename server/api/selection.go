package api

import (
	"bytes"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Selection picks a request's resources in place of a file. It is exported as Paging is.
type Selection struct {
	Labels []string  `query:"label,explode" doc:"With an action and no body, act on all that have these labels, each key or key=value"`
	Kind   spec.Kind `query:"kind" doc:"With label, only those of this kind"`
}

func (s Selection) given() bool { return len(s.Labels) > 0 || s.Kind != "" }

// submitSelection acts on what has the labels now. It is refused whole if the action does not suit one.
func (a *api) submitSelection(ctx context.Context, c *call, in *submitParams) (*outcome, error) {
	filter, err := (&resourceFilter{Kind: in.Kind, Labels: in.Labels, Paging: Paging{Limit: intake.MaxItems}}).parse()
	switch {
	case err != nil:
		return nil, err
	case len(in.Labels) == 0:
		return nil, models.Invalid("kind", "goes only with label")
	case in.Action == "" || in.Action == models.ActionApply:
		return nil, models.Invalid("action", "is required with label, and cannot be apply")
	case len(bytes.TrimSpace(c.body)) > 0:
		return nil, models.Invalid("body", "must be empty with label, which says what the resources are")
	}
	page, err := a.Store.Read(ctx).Resources(c.team.ID, filter)
	if err != nil {
		return nil, err
	}
	if page.Next != "" {
		return nil, models.Errorf(models.CodeTooLarge, "More than %d resources have these labels, which is the most for a request. Add a label or a kind.", intake.MaxItems)
	}
	// Faults go with the order, so that a repeat of a delete gets its request although nothing matches any more.
	order := intake.Order{Action: in.Action, AllowReplace: in.AllowReplace, Cascade: in.Cascade, Keep: in.Keep, RollBack: in.OnFailure == "rollback"}
	order.Timeout = orderfile.Timeout(in.Timeout, &order.Faults)
	if len(page.Items) == 0 {
		order.Faults.Add("label", "matches none of the team's resources")
	}
	for _, resource := range page.Items {
		if why := intake.Unsuited(in.Action, resource); why != "" {
			order.Faults.Add(resource.Name, "%s", why)
		} else {
			order.Items = append(order.Items, intake.Item{Name: resource.Name})
		}
	}
	if in.Cascade && in.Action != models.ActionDelete {
		order.Faults.Add("cascade", "has no use unless the action is delete")
	}
	if len(order.Items) == 0 && slices.Contains(models.AskedActions, in.Action) {
		return nil, order.Faults.Err()
	}
	return a.submit(ctx, c, order, in.Conditions)
}
