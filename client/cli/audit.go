package cli

import (
	"context"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/client"
)

type auditCommand struct {
	Words   []string `arg:"" optional:"" help:"Words in the message, the resource's name or the request's ID."`
	Actor   string   `placeholder:"NAME" help:"A person, token:NAME or system."`
	In      string   `placeholder:"TEAM" help:"Only this team's events."`
	Type    string   `help:"A type such as user.signed_in, or a subject such as request."`
	Address string   `placeholder:"IP" help:"Where the actor acted from."`
	From    string   `placeholder:"DATE" help:"The first day, in UTC."`
	To      string   `placeholder:"DATE" help:"The last day, in UTC."`
	Limit   uint     `default:"50" help:"The most to show; 0 is all."`
	formatting
	connection
}

func (c *auditCommand) Run(ctx context.Context, s *session) error {
	entries, err := upTo(c.Limit, s.Audit(ctx, client.AuditFilter{
		Actor: c.Actor, Team: c.In, Type: c.Type, Address: c.Address, From: c.From, To: c.To, Search: strings.Join(c.Words, " "),
	}))
	if err != nil {
		return err
	} else if !c.asText() {
		return s.out.data(c.Output, items(entries))
	}
	s.list("Nothing matches.", []string{"TIME", "WHO", "FROM", "TEAM", "TYPE", "MESSAGE"}, each(entries, func(e *client.AuditEntry) []string {
		return []string{e.Time.Format(time.RFC3339), e.Actor, e.Address, e.Team, e.Type, e.Message}
	}))
	return nil
}
