package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

type requestsCommand struct {
	State  *string  `enum:"queued,running,succeeded,failed,cancelled" placeholder:"STATE" help:"Only those that are queued, running, succeeded, failed or cancelled."`
	Kind   string   `complete:"kind" help:"Only those for a resource of this kind."`
	Label  []string `short:"l" sep:"none" placeholder:"KEY[=VALUE]" help:"Only those for a resource with this label; repeatable."`
	Search string   `placeholder:"WORDS" help:"Only those for a resource that get --search finds, or by that person."`
	Limit  uint     `default:"20" help:"The most to list; 0 is all."`
	formatting
	connection
}

func (c *requestsCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	filter := client.RequestFilter{State: *cmp.Or(c.State, new("")), Kind: spec.Kind(c.Kind), Labels: c.Label, Search: c.Search}
	requests, err := upTo(c.Limit, team.Requests(ctx, filter))
	if err != nil {
		return err
	}
	if !c.asText() {
		return s.out.data(c.Output, items(requests))
	}
	s.list("There are no such requests.", []string{"ID", "ACTION", "STATE", "STEPS", "AGE", "BY", "RESOURCES"},
		each(requests, func(r *client.Request) []string {
			return []string{r.ID, r.Action, r.State, steps(r), span(time.Since(r.CreatedAt)), r.CreatedBy, askedFor(r)}
		}))
	return nil
}

func steps(r *client.Request) string { return fmt.Sprintf("%d/%d", r.Progress.Done, r.Progress.Total) }

func askedFor(r *client.Request) string {
	var names []string
	for _, change := range r.Changes {
		if !change.Along {
			names = append(names, change.Name)
		}
	}
	return enumerate(names)
}

// oneRequest is the argument of the commands that are about a request.
type oneRequest struct {
	Subject string `arg:"" name:"id|name" complete:"resource" help:"A request's ID, or a resource's name for its last request."`
}

type waitCommand struct {
	oneRequest
	Timeout time.Duration `placeholder:"DURATION" help:"Stop waiting, and fail, after this long. The work goes on."`
	formatting
	connection
}

func (c *waitCommand) Run(ctx context.Context, s *session) error {
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	if c.Timeout > 0 {
		ctx, stop = context.WithTimeout(ctx, c.Timeout)
		defer stop()
	}
	request, err := s.request(ctx, c.Subject)
	if err != nil && ctx.Err() == nil {
		return err
	}
	if err == nil {
		c.Subject = request.ID
		request, err = s.follow(ctx, request)
	}
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		err = fmt.Errorf("the request has not ended within %v", c.Timeout)
	}
	return c.conclude(s, c.Subject, request, err)
}

type retryCommand struct {
	oneRequest
	tracking
	connection
}

func (c *retryCommand) Run(ctx context.Context, s *session) error {
	request, err := s.request(ctx, c.Subject)
	if err != nil {
		return err
	}
	return c.track(ctx, s, func(ctx context.Context) (*client.Request, error) { return s.Retry(ctx, request.ID) })
}
