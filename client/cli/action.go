package cli

import (
	"context"

	"github.com/slipway-portal/slipway/client"
)

type actionCommand struct {
	Name         string `arg:"" complete:"resource" help:"The resource."`
	Action       string `arg:"" complete:"action" help:"repair makes again what has drifted, and rotate issues a new credential."`
	AllowReplace bool   `help:"Let a repair destroy data or an address."`
	changing
}

func (c *actionCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	options := client.Options{AllowReplace: c.AllowReplace, Timeout: c.Timeout}
	if c.DryRun {
		return c.submit(ctx, s, client.Order{Action: c.Action, Resources: []client.Definition{{Name: c.Name}}, Options: options})
	}
	return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) { return team.Act(ctx, c.Name, c.Action, options) })
}
