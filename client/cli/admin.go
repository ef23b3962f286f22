package cli

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/client"
)

type adminCommand struct {
	Stuck     stuckCommand     `cmd:"" help:"Say why requests are stuck, by cause, and what to do."`
	Approvals approvalsCommand `cmd:"" help:"List the requests that wait for approval."`
	Approve   approveCommand   `cmd:"" help:"Show a request's plan, and approve it."`
	Reject    rejectCommand    `cmd:"" help:"Reject a request, with a reason."`
	Users     usersCommand     `cmd:"" help:"List the people who have an account."`
	Disable   disableCommand   `cmd:"" help:"End a person's access, and list the tokens that stop with it."`
	Enable    enableCommand    `cmd:"" help:"Let a disabled person sign in again."`
	Audit     auditCommand     `cmd:"" help:"List who did what, when and from where, newest first."`
}

type stuckCommand struct {
	Early bool `help:"Also those that are in trouble, and not stuck yet."`
	formatting
	connection
}

func (c *stuckCommand) Run(ctx context.Context, s *session) error {
	causes, err := client.Collect(s.Stuck(ctx, c.Early))
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, items(causes))
	case len(causes) == 0:
		s.notes.line("Nothing is stuck.")
	}
	for i, cause := range causes {
		if i > 0 {
			s.out.line("")
		}
		s.out.line("%s", cause.Title)
		s.out.table("  ", facts([][]string{{"Cause", cause.Reason}, {"Detail", cause.Detail}, {"Advice", cause.Advice}}))
		s.out.table("  ", append([][]string{{"REQUEST", "TEAM", "NO PROGRESS FOR", "RESOURCES"}}, each(cause.Requests, func(r client.Stall) []string {
			return []string{r.ID, r.Team, span(time.Since(r.ProgressAt)), askedFor(&r.Request)}
		})...))
		if more := cause.Count - len(cause.Requests); more > 0 {
			s.out.line("  and %d more", more)
		}
	}
	return nil
}
