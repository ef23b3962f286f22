package cli

import (
	"context"

	"github.com/slipway-portal/slipway/client"
)

type cancelCommand struct {
	oneRequest
	Rollback bool `help:"Also undo what it has done, and follow that."`
	tracking
	connection
}

// Run succeeds when the request is cancelled and its rollback, if it has one, has succeeded.
func (c *cancelCommand) Run(ctx context.Context, s *session) error {
	request, err := s.request(ctx, c.Subject)
	if err != nil {
		return err
	}
	cancel := s.Cancel
	if c.Rollback {
		cancel = s.RollBack
	}
	if request, err = cancel(ctx, request.ID); err != nil {
		return err
	}
	if request.Rollback != "" {
		return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) { return s.Request(ctx, request.Rollback) })
	}
	switch {
	case !c.asText():
		return s.out.data(c.Output, request.JSON())
	case c.NoWait:
		s.out.line("%s", request.ID)
	case c.Rollback, request.Held:
		s.notes.line("The request is cancelled, and had nothing to undo.")
	default:
		s.notes.line("The request is cancelled. What it has made stays. To go on: slipway retry %s", request.ID)
	}
	return nil
}
