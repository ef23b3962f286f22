package cli

import (
	"context"

	"github.com/slipway-portal/slipway/client"
)

type usersCommand struct {
	Text string `arg:"" optional:"" help:"A part of the name or of the e-mail address."`
	formatting
	connection
}

func (c *usersCommand) Run(ctx context.Context, s *session) error {
	users, err := client.Collect(s.Users(ctx, c.Text))
	if err != nil {
		return err
	} else if !c.asText() {
		return s.out.data(c.Output, items(users))
	}
	s.list("Nobody has such an account.", []string{"NAME", "PROVIDER", "STANDING", "E-MAIL"}, each(users, func(u *client.User) []string {
		standing := "enabled"
		if !u.DisabledAt.IsZero() {
			standing = "disabled"
		} else if u.Admin {
			standing = "admin"
		}
		return []string{u.Name, u.Provider, standing, u.Email}
	}))
	return nil
}

type disableCommand struct {
	User string `arg:"" help:"Their name."`
	connection
}

func (c *disableCommand) Run(ctx context.Context, s *session) error {
	user, err := s.SetDisabled(ctx, c.User, true)
	if err != nil {
		return err
	}
	s.notes.line("Disabled %s. Their resources go on working, and the webhooks that they kept are off.", user.Name)
	tokens, err := client.Collect(s.KeptTokens(ctx, user.Name))
	if err != nil {
		return err
	}
	s.list("They keep no tokens.", []string{"TEAM", "TOKEN", "ROLE", "LAST USED", "REVOKED UNLESS ADOPTED BY"}, each(tokens, func(t *client.Token) []string {
		end := t.State
		if t.State == "suspended" && !t.AdoptBy.IsZero() {
			end = timestamp(t.AdoptBy)
		}
		return []string{t.Team, t.Name, t.Role, lastUse(t.LastUsedAt), end}
	}))
	return nil
}

type enableCommand struct {
	User string `arg:"" help:"Their name."`
	connection
}

func (c *enableCommand) Run(ctx context.Context, s *session) error {
	user, err := s.SetDisabled(ctx, c.User, false)
	if err == nil {
		s.notes.line("Enabled %s. Their tokens stay suspended until an owner adopts them.", user.Name)
	}
	return err
}
