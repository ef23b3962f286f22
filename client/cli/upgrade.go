package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

type upgradeCommand struct {
	Name         string `arg:"" complete:"resource" help:"The environment."`
	Yes          bool   `short:"y" help:"Go ahead without asking."`
	AllowReplace bool   `help:"Let the upgrade destroy data or an address."`
	changing
}

func (c *upgradeCommand) Run(ctx context.Context, s *session) error {
	environment, err := s.resource(ctx, c.Name)
	switch {
	case err != nil:
		return err
	case environment.Kind != spec.KindEnvironment:
		return fmt.Errorf("%s is %s, and only an environment can be upgraded", c.Name, environment.Kind.WithArticle())
	case environment.Upgrade == "":
		s.notes.line("%s has its blueprint's newest version.", c.Name)
		return nil
	}
	upgraded, err := withVersion(environment.Definition, environment.Upgrade)
	if err != nil {
		return err
	}
	// The version and the ETag hold the upgrade to the plan that was shown.
	order := client.Order{Resources: []client.Definition{upgraded}, Options: client.Options{AllowReplace: c.AllowReplace, IfMatch: environment.ETag}}
	if !c.DryRun {
		if err := c.confirm(ctx, s, order); err != nil {
			return err
		}
	}
	return c.submit(ctx, s, order)
}

func (c *upgradeCommand) confirm(ctx context.Context, s *session, order client.Order) error {
	plan, err := s.Team(s.teamName).Plan(ctx, order)
	if err != nil {
		return err
	}
	printPlan(printer{os.Stderr}, plan, false)
	if c.Yes {
		return nil
	}
	return goAhead("Upgrade "+escape(c.Name)+"?", "nothing was changed")
}

func withVersion(environment client.Definition, version string) (client.Definition, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(environment.Spec, &fields)
	if err == nil {
		fields["version"], err = json.Marshal(version)
	}
	if err == nil {
		environment.Spec, err = json.Marshal(fields)
	}
	return environment, err
}
