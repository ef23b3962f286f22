package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/client"
)

type approvalsCommand struct {
	formatting
	connection
}

func (c *approvalsCommand) Run(ctx context.Context, s *session) error {
	requests, err := client.Collect(s.Approvals(ctx))
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, items(requests))
	case len(requests) == 0:
		s.notes.line("No request waits for approval.")
		return nil
	}
	s.out.table("", append([][]string{{"REQUEST", "TEAM", "BY", "WAITING", "RESOURCES"}}, each(requests, func(r *client.Request) []string {
		return []string{r.ID, r.Team, r.CreatedBy, span(time.Since(r.Waiting.Since)), askedFor(r)}
	})...))
	return nil
}

type approveCommand struct {
	oneRequest
	Reason string `help:"For the team, and for the audit log."`
	Yes    bool   `short:"y" help:"Do not ask, after showing the plan."`
	formatting
	connection
}

func (c *approveCommand) Run(ctx context.Context, s *session) error {
	request, err := s.request(ctx, c.Subject)
	if err != nil {
		return err
	}
	var digest string
	if request.Approval != nil && request.Approval.State == "wanted" && !request.Ended() {
		if digest, err = c.confirm(ctx, s, request); err != nil {
			return err
		}
	}
	switch request, err = s.Approve(ctx, request.ID, c.Reason, digest); {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, request.JSON())
	case request.Held && request.Waiting != nil:
		s.notes.line("The request is approved, and now waits for quota. %s", request.Waiting.Detail)
	default:
		s.notes.line("The request is approved. To follow it: slipway wait %s", request.ID)
	}
	return nil
}

// confirm shows the plan, and returns its digest, which holds the approval to it.
func (c *approveCommand) confirm(ctx context.Context, s *session, request *client.Request) (string, error) {
	plan, err := s.HeldPlan(ctx, request.ID)
	if err != nil {
		return "", err
	}
	notes := printer{os.Stderr}
	notes.line("Asked for by %s, of the team %s. %s", request.CreatedBy, request.Team, request.Approval.Why)
	if err := printHeldPlan(notes, plan); err != nil || c.Yes {
		return plan.Digest, err
	}
	return plan.Digest, goAhead("Approve it?", "nothing was approved")
}

func printHeldPlan(out printer, plan *client.HeldPlan) error {
	for _, resource := range plan.Resources {
		if resource.Verb != "none" && resource.Verb != "delete" {
			var text strings.Builder
			if err := (printer{&text}).data("yaml", plan.Specs[resource.Name]); err != nil {
				return err
			}
			out.section("Spec of "+resource.Name, each(strings.Split(strings.TrimSuffix(text.String(), "\n"), "\n"), cell))
		}
	}
	out.line("")
	printPlan(out, &plan.Plan, false)
	if len(plan.Adds) > 0 {
		adds := each(slices.Sorted(maps.Keys(plan.Adds)), func(key string) string { return fmt.Sprint(key, " ", plan.Adds[key]) })
		out.line("Adds: %s.", strings.Join(adds, ", "))
	}
	return nil
}

type rejectCommand struct {
	oneRequest
	Reason string `required:"" help:"What the team is told."`
	formatting
	connection
}

func (c *rejectCommand) Run(ctx context.Context, s *session) error {
	request, err := s.request(ctx, c.Subject)
	if err != nil {
		return err
	}
	switch request, err = s.Reject(ctx, request.ID, c.Reason); {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, request.JSON())
	}
	s.notes.line("The request is rejected.")
	return nil
}

func describeApproval(a *client.Approval) string {
	switch {
	case a == nil:
		return ""
	case a.DecidedBy == "":
		return a.State
	default:
		return strings.TrimSuffix(fmt.Sprintf("%s by %s: %s", a.State, a.DecidedBy, a.Reason), ": ")
	}
}
