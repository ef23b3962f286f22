package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/client"
)

// connection is the flags that say whom to ask. What they leave out comes from the stored login.
type connection struct {
	URL   string `env:"SLIPWAY_URL" group:"Portal:" placeholder:"URL" help:"Where the portal is."`
	Token string `env:"SLIPWAY_TOKEN" group:"Portal:" help:"An API token. Other users of this machine can read a flag, so prefer the variable."`
	Team  string `env:"SLIPWAY_TEAM" group:"Portal:" complete:"team" help:"The team; the token's own unless set."`
}

// session is what a command works with.
type session struct {
	*client.Client
	teamName string
	out      printer
	notes    *screen

	mu sync.Mutex
	// lastRetry keeps an outage from being told of again at each attempt.
	lastRetry time.Time
}

// ProvideSession is called by the parser, for a Run that takes a session.
func (c *connection) ProvideSession() (*session, error) {
	given := login{URL: c.URL, Token: c.Token, Team: c.Team}
	if given.URL == "" || given.Token == "" {
		stored, err := readLogin()
		if err != nil {
			return nil, err
		}
		given = given.filledFrom(stored)
	}
	switch {
	case given.URL == "":
		return nil, errors.New("no portal is known: run `slipway login`, or set SLIPWAY_URL and SLIPWAY_TOKEN")
	case given.Token == "":
		return nil, errors.New("there is no token for this portal: run `slipway login`, or set SLIPWAY_TOKEN")
	}
	return connect(given)
}

func connect(to login) (s *session, err error) {
	s = &session{teamName: strings.TrimSpace(to.Team), out: printer{stdout}, notes: newScreen(os.Stderr)}
	s.Client, err = client.New(client.Config{URL: to.URL, Token: to.Token, UserAgent: "slipway-cli", OnRetry: s.retrying})
	return s, err
}

func (s *session) retrying(cause error, pause time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if failed, ok := errors.AsType[*url.Error](cause); ok {
		cause = failed.Err
	}
	if time.Since(s.lastRetry) > 10*time.Second {
		s.notes.line("The portal is not answering; trying again. (%v)", cause)
	}
	s.lastRetry = time.Now().Add(pause)
}

// team is the one that was named, or else the only one that the token can see.
func (s *session) team(ctx context.Context) (client.Team, error) {
	if s.teamName != "" {
		return s.Team(s.teamName), nil
	}
	names, err := s.teamNames(ctx)
	if err != nil {
		return client.Team{}, err
	}
	if len(names) != 1 {
		return client.Team{}, fmt.Errorf("name a team with --team or SLIPWAY_TEAM; this token can see %s", cmp.Or(enumerate(names), "none"))
	}
	s.teamName = names[0]
	return s.Team(s.teamName), nil
}

func (s *session) teamNames(ctx context.Context) ([]string, error) {
	teams, err := client.Collect(s.Teams(ctx))
	return each(teams, func(m *client.Membership) string { return m.Team }), err
}

func (s *session) resource(ctx context.Context, name string) (*client.Resource, error) {
	team, err := s.team(ctx)
	if err != nil {
		return nil, err
	}
	return team.Resource(ctx, name)
}

// request reads the request of that ID, or the last one of the resource of that name.
func (s *session) request(ctx context.Context, subject string) (*client.Request, error) {
	if isRequestID(subject) {
		return s.Request(ctx, subject)
	}
	resource, err := s.resource(ctx, subject)
	if err != nil {
		return nil, err
	}
	return s.lastRequest(ctx, resource)
}

func isRequestID(subject string) bool {
	id, err := uuid.Parse(subject)
	return err == nil && id.String() == subject
}
