package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/client"
)

// changing is the flags of the commands that change resources.
type changing struct {
	DryRun  bool          `help:"Show the plan, and change nothing."`
	Timeout time.Duration `placeholder:"DURATION" help:"The time that the request has, such as 90s, 15m or 7d; that of the slowest kind unless set."`
	tracking
	connection
}

// submit plans an order, or carries it out.
func (c *changing) submit(ctx context.Context, s *session, order client.Order) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	order.Timeout = c.Timeout
	if !c.DryRun {
		return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) { return team.Submit(ctx, order) })
	}
	plan, err := team.Plan(ctx, order)
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, plan.JSON())
	case slices.Contains(restarts, order.Action): // it changes no object, so its plan is empty
		s.out.line("Plan: %s would be %s.", order.Resources[0].Name, actions[order.Action])
		return nil
	}
	printPlan(s.out, plan, order.Keep)
	return nil
}

var signs = map[string]string{"create": "+", "update": "~", "replace": "±", "delete": "-", "forget": "-"}

func printPlan(out printer, plan *client.Plan, keep bool) {
	counts := map[string]int{}
	for _, resource := range plan.Resources {
		verb := resource.Verb
		if keep && verb == "delete" {
			verb, resource.Objects = "forget", nil
		}
		if counts[verb]++; verb == "none" {
			continue
		}
		out.line("%s %s %s %s", signs[verb], verb, resource.Kind, resource.Name)
		for _, object := range resource.Objects {
			out.line("    %s %s", signs[object.Verb], object.Label)
		}
		if !resource.ExpiresAt.IsZero() {
			out.line("    expires %s", timestamp(resource.ExpiresAt))
		}
		if resource.Children != "" {
			out.line("    %s", resource.Children)
		}
	}
	var sums []string
	for _, verb := range []string{"create", "update", "replace", "delete", "forget"} {
		if counts[verb] > 0 {
			sums = append(sums, fmt.Sprintf("%d to %s", counts[verb], verb))
		}
	}
	if len(sums) == 0 {
		out.line("Plan: nothing to change.")
		return
	}
	if counts["none"] > 0 {
		sums = append(sums, fmt.Sprintf("%d unchanged", counts["none"]))
	}
	out.line("Plan: %s.", strings.Join(sums, ", "))
	if cost := plan.Cost; cost != nil {
		out.line("Estimate: %.2f %s a month (%+.2f).", cost.Monthly, cost.Currency, cost.Change)
	}
	if w := plan.Waits; w != nil {
		out.line("It would wait for %s. %s", w.Reason, w.Detail)
	}
}
