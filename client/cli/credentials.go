package cli

import (
	"context"
	"errors"
	"io"
	"os"
)

type credentialsCommand struct {
	Name   string  `arg:"" complete:"resource" help:"A resource that has secrets, such as an identity, a bucket or a database."`
	Format *string `enum:"clouds.yaml,openrc" placeholder:"clouds.yaml|openrc" help:"Print a file for OpenStack's own tools."`
	formatting
	connection
}

// Validate is called by the parser.
func (c *credentialsCommand) Validate() error {
	if c.Format != nil && !c.asText() {
		return errors.New("give either --format or -o")
	}
	return nil
}

func (c *credentialsCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	if c.Format != nil {
		file, err := team.CredentialsFile(ctx, c.Name, *c.Format)
		if err != nil {
			return err
		}
		text := string(file)
		if isTerminal(os.Stdout) { // elsewhere it must stay as it is, to the byte
			text = escapeLines(text)
		}
		_, err = io.WriteString(s.out, text)
		return err
	}
	credentials, err := team.Credentials(ctx, c.Name)
	switch {
	case err != nil:
		return err
	case !c.asText():
		return s.out.data(c.Output, credentials.JSON())
	}
	s.out.table("", pairs(credentials.Fields))
	return nil
}
