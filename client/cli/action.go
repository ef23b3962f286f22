package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

// actions has what each action has done to a resource once it has succeeded.
var actions = map[string]string{
	client.ActionRepair: "repaired", client.ActionRotate: "rotated",
	client.ActionStart: "started", client.ActionStop: "stopped", client.ActionShelve: "shelved", client.ActionUnshelve: "unshelved",
	client.ActionRebuild: "rebuilt", client.ActionReboot: "rebooted", client.ActionRescue: "rescued", client.ActionUnrescue: "unrescued",
	client.ActionConsoleLog: "read", client.ActionConsole: "opened", client.ActionRefresh: "refreshed",
}

type actionCommand struct {
	Name         string `arg:"" complete:"resource" help:"The resource."`
	Action       string `arg:"" complete:"action" help:"repair, rotate or, for a server: start, stop, shelve, unshelve, rebuild, reboot, rescue, unrescue, console_log, console or refresh."`
	AllowReplace bool   `help:"Let a repair or a rebuild destroy data or an address."`
	Hard         bool   `help:"Have a reboot cut the power."`
	Lines        int    `placeholder:"N" help:"How many of its last lines console_log prints; 1000 unless set."`
	Image        string `help:"What a rebuild boots; the server's own image unless set."`
	changing
}

// Validate is called by the parser. A dry run goes as a request file, where delete is an action too.
func (c *actionCommand) Validate() error {
	switch {
	case actions[c.Action] != "", c.Name+c.Action == "": // the parser tells what is missing
		return nil
	case actions[c.Name] != "" && c.Action != "":
		return fmt.Errorf("the name comes first: slipway action %s %s", escape(c.Action), c.Name)
	}
	return fmt.Errorf("%q is not one of %s", c.Action, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
}

func (c *actionCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	options := client.Options{AllowReplace: c.AllowReplace, Timeout: c.Timeout, Hard: c.Hard, Lines: c.Lines, Image: c.Image}
	if c.DryRun {
		return c.submit(ctx, s, client.Order{Action: c.Action, Resources: []client.Definition{{Name: c.Name}}, Options: options})
	}
	return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) { return team.Act(ctx, c.Name, c.Action, options) })
}
