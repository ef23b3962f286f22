package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

// selecting is the flag of the commands that take resources by label in place of names.
type selecting struct {
	Label []string `short:"l" sep:"none" placeholder:"KEY[=VALUE]" help:"In place of names, all that have this label; repeatable."`
}

// selected returns what has the labels now. That nothing has is an error, as it is likely a slip.
func (f selecting) selected(ctx context.Context, s *session) ([]*client.Resource, error) {
	team, err := s.team(ctx)
	if err != nil {
		return nil, err
	}
	if slices.Contains(f.Label, "") { // as from a variable that is not set: it must not select everything
		return nil, errors.New("--label is empty, and must be KEY or KEY=VALUE")
	}
	resources, err := client.Collect(team.Resources(ctx, client.ResourceFilter{Labels: f.Label}))
	if err == nil && len(resources) == 0 {
		err = fmt.Errorf("no resource has the label %s", escape(strings.Join(f.Label, " and ")))
	}
	return resources, err
}

func nameOf(r *client.Resource) string { return r.Name }

func named(name string) client.Definition { return client.Definition{Name: name} }
