package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// oneAtATime are the actions whose requests take one server. Of these, only a reboot is of use for many.
var oneAtATime = append([]string{client.ActionConsoleLog, client.ActionConsole, client.ActionRefresh}, restarts...)

// suited returns the names of the labelled resources that the action is for, and tells of the others.
func (c *actionCommand) suited(ctx context.Context, s *session) ([]string, error) {
	resources, err := c.selected(ctx, s)
	if err != nil {
		return nil, err
	}
	kind := spec.KindServer
	if c.action == client.ActionRotate {
		kind = spec.KindIdentity
	}
	resources = slices.DeleteFunc(resources, func(r *client.Resource) bool {
		if c.action == client.ActionExtend || c.action == client.ActionLock || c.action == client.ActionUnlock {
			return r.Parent != "" // it has its parent's lease and lock
		}
		unsuited := r.Kind != kind && c.action != client.ActionRepair
		if unsuited {
			s.notes.line("Left out: %s is %s, and %s is for %s.", r.Name, r.Kind.WithArticle(), c.action, kind.WithArticle())
		}
		return unsuited
	})
	if len(resources) == 0 {
		return nil, fmt.Errorf("nothing with that label can be %s", actions[c.action])
	}
	return each(resources, nameOf), nil
}

// askEach makes a request for each server, once none is found to be refused, and then follows them all.
func (c *actionCommand) askEach(ctx context.Context, s *session, team client.Team, options client.Options) error {
	if c.action != client.ActionReboot {
		return fmt.Errorf("%s takes one server", c.action)
	}
	var errs []error
	for _, name := range c.names {
		_, err := team.Plan(ctx, client.Order{Action: c.action, Resources: []client.Definition{named(name)}, Options: options})
		errs = append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	if c.DryRun {
		return c.printRestarts(s)
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	var requests []*client.Request
	for i, name := range c.names {
		request, err := team.Act(ctx, name, c.action, options)
		if err != nil {
			errs = append(errs, fmt.Errorf("%w\nNot %s: %s", err, actions[c.action], enumerate(c.names[i:])))
			break
		}
		requests = append(requests, request)
	}
	return errors.Join(append(errs, c.trackEach(ctx, s, requests))...)
}

func (c *actionCommand) printRestarts(s *session) error {
	if !c.asText() {
		return s.out.data(c.Output, map[string]any{"resources": each(c.names, func(name string) map[string]any {
			return map[string]any{"name": name, "kind": spec.KindServer, "change": "none", "objects": []any{}}
		})})
	}
	s.out.line("Plan: %s would be %s.", enumerate(c.names), actions[c.action])
	return nil
}

// trackEach is track for requests that have been made. With -o it prints them as one list.
func (t tracking) trackEach(ctx context.Context, s *session, requests []*client.Request) error {
	var errs []error
	for i, request := range requests {
		if t.NoWait {
			if t.asText() {
				s.out.line("%s", request.ID)
			}
			continue
		}
		ended, err := s.follow(ctx, request)
		failure, failed := errors.AsType[*client.Failure](err)
		switch {
		case err != nil && !failed:
			return t.conclude(s, request.ID, ended, err)
		case failed:
			errs = append(errs, explainFailure(ended, failure))
		case t.asText():
			errs = append(errs, printChanges(s, ended))
		}
		requests[i] = ended
	}
	if !t.asText() {
		errs = append(errs, s.out.data(t.Output, items(requests)))
	}
	return errors.Join(errs...)
}
