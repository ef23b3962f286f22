package cli

import (
	"context"
	"errors"
	"io"
)

type connectCommand struct {
	Name      string `arg:"" complete:"resource" help:"A server."`
	SSHConfig bool   `name:"ssh-config" help:"Print a block for ~/.ssh/config instead."`
	formatting
	connection
}

// Validate is called by the parser.
func (c *connectCommand) Validate() error {
	if c.SSHConfig && !c.asText() {
		return errors.New("give either --ssh-config or -o")
	}
	return nil
}

func (c *connectCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	to, err := team.Connection(ctx, c.Name)
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, to.JSON())
	}
	if to.User == "" {
		s.notes.line("Its image does not name its user, so you will have to.")
	}
	if !to.Public {
		s.notes.line("It has no public address, so this works only from where its network can be reached.")
	}
	text := to.Command + "\n"
	if c.SSHConfig {
		text = to.SSHConfig
	}
	_, err = io.WriteString(s.out, escapeLines(text))
	return err
}

type inventoryCommand struct{ connection }

func (*inventoryCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	file, err := team.Inventory(ctx)
	if err == nil {
		_, err = io.WriteString(s.out, escapeLines(string(file)))
	}
	return err
}
