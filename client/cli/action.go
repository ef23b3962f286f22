package cli

import (
	"context"
	"errors"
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
	client.ActionExtend: "extended", client.ActionLock: "locked", client.ActionUnlock: "unlocked",
}

type actionCommand struct {
	Words        []string `arg:"" name:"name… action" complete:"resource,action" help:"The resources, and then extend, lock, unlock, repair, rotate or, for servers: start, stop, shelve, unshelve, rebuild, reboot, rescue, unrescue, console_log, console or refresh."`
	AllowReplace bool     `help:"Let a repair or a rebuild destroy data or an address."`
	Hard         bool     `help:"Have a reboot cut the power."`
	Lines        int      `placeholder:"N" help:"How many of its last lines console_log prints; 1000 unless set."`
	Image        string   `help:"What a rebuild boots; the server's own image unless set."`
	ExpiresAt    string   `placeholder:"WHEN" help:"The end that extend sets: a duration such as 7d, a date, a time or never. Unless set, the team's usual lease is added."`
	selecting
	changing

	names  []string
	action string
}

// Validate is called by the parser. A dry run goes as a request file, where delete is an action too.
func (c *actionCommand) Validate() error {
	if len(c.Words) == 0 {
		return nil // the parser tells what is missing
	}
	c.names, c.action = c.Words[:len(c.Words)-1], c.Words[len(c.Words)-1]
	switch {
	case actions[c.action] == "" && actions[c.Words[0]] != "":
		return fmt.Errorf("the name comes first: slipway action %s %s", escape(strings.Join(c.Words[1:], " ")), c.Words[0])
	case actions[c.action] == "":
		return fmt.Errorf("%q is not one of %s", c.action, strings.Join(slices.Sorted(maps.Keys(actions)), ", "))
	case (len(c.names) == 0) == (len(c.Label) == 0):
		return errors.New("give either names or -l LABEL, before the action")
	}
	return nil
}

func (c *actionCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err == nil && len(c.Label) > 0 {
		c.names, err = c.suited(ctx, s)
	}
	if err != nil {
		return err
	}
	c.names = slices.Compact(slices.Sorted(slices.Values(c.names)))
	options := client.Options{AllowReplace: c.AllowReplace, Timeout: c.Timeout, Hard: c.Hard, Lines: c.Lines, Image: c.Image, ExpiresAt: c.ExpiresAt}
	switch {
	case len(c.names) > 1 && slices.Contains(oneAtATime, c.action):
		return c.askEach(ctx, s, team, options)
	case len(c.names) > 1 || c.DryRun:
		return c.submit(ctx, s, client.Order{Action: c.action, Resources: each(c.names, named), Options: options})
	}
	return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) {
		return team.Act(ctx, c.names[0], c.action, options)
	})
}
