package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

type loginCommand struct {
	Portal string `arg:"" optional:"" name:"url" help:"Where the portal is; asked for unless given."`
	connection
}

func (c *loginCommand) Help() string {
	return "The token is asked for, or read from standard input, unless SLIPWAY_TOKEN or --token gives it. A team's owner makes tokens in its settings."
}

func (c *loginCommand) Run(ctx context.Context) (err error) {
	given := login{URL: cmp.Or(c.Portal, c.URL), Token: c.Token, Team: c.Team}
	if given.URL == "" {
		if given.URL, err = ask("The portal's URL: ", true); err != nil {
			return err
		}
	}
	if given.Token == "" {
		if given.Token, err = ask("Token: ", false); err != nil {
			return err
		}
	}
	s, err := connect(given)
	if err != nil {
		return err
	}
	teams, err := s.teamNames(ctx)
	switch {
	case err != nil:
		return err
	case s.teamName == "" && len(teams) == 1:
		s.teamName = teams[0]
	case s.teamName != "" && !slices.Contains(teams, s.teamName):
		return fmt.Errorf("this token cannot see the team %q; it can see %s", s.teamName, cmp.Or(enumerate(teams), "none"))
	}
	path, err := login{s.URL(), strings.TrimSpace(given.Token), s.teamName}.store()
	if err != nil {
		return err
	}
	if s.teamName == "" {
		s.notes.line("Signed in to %s. The token can see %s: name one with --team or SLIPWAY_TEAM.", s.URL(), enumerate(teams))
	} else {
		s.notes.line("Signed in to %s, in the team %s.", s.URL(), s.teamName)
	}
	s.notes.line("The token is stored in %s.", path)
	return nil
}

type logoutCommand struct{}

func (logoutCommand) Run() error {
	path, err := loginPath()
	if err == nil {
		err = os.Remove(path)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	printer{os.Stderr}.line("No token is stored now. It works until its team's owner revokes it.")
	return nil
}
