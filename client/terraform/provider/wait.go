package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/slipway-portal/slipway/client"
)

const (
	// grace is how long after its deadline a request is waited for. The portal ends it on time, and
	// says why, unless its cloud is paused.
	grace = time.Minute
	// logEvery is how often a wait's reason is logged. It is no pause: the portal holds each answer.
	logEvery = 10 * time.Second
)

// wait returns once the request has ended. The error says how, or what it is still waiting for.
func (s *session) wait(ctx context.Context, request *client.Request, options client.Options) error {
	request, err := s.admission(ctx, request)
	if err != nil {
		return err
	}
	allowed := request.Deadline.Sub(request.CreatedAt)
	if options.OnFailure == "rollback" {
		allowed *= 2 // the rollback begins where the request ends
	}
	ctx, cancel := context.WithTimeout(ctx, allowed+grace)
	defer cancel()
	for !request.Ended() {
		if request, err = s.waitAWhile(ctx, request); err != nil {
			return err
		}
	}
	if request.State == client.Succeeded {
		return nil
	}
	failure := cmp.Or(request.Error, &client.Failure{Code: request.State})
	trace := fmt.Sprintf("Request %s: %s.", request.ID, failure.Code)
	if failure.CloudRequestID != "" {
		trace += " The cloud's ID of the call is " + failure.CloudRequestID + "."
	}
	return errors.New(strings.TrimSpace(failure.Message + "\n\n" + failure.Advice + "\n\n" + trace))
}

// admission returns a request once it is no longer held for approval or quota, or has ended. Its deadline is only then its work's.
func (s *session) admission(ctx context.Context, request *client.Request) (_ *client.Request, err error) {
	for err == nil && request.Held && !request.Ended() {
		request, err = s.waitAWhile(ctx, request)
	}
	return request, err
}

func (s *session) waitAWhile(ctx context.Context, request *client.Request) (*client.Request, error) {
	turn, cancel := context.WithTimeout(ctx, logEvery)
	seen, err := s.portal.Wait(turn, request.ID)
	if cancel(); errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil {
		seen, err = s.portal.Request(ctx, request.ID)
	}
	if request = cmp.Or(seen, request); err != nil && !request.Ended() {
		return request, fmt.Errorf("stopped waiting: %w\n\nRequest %s goes on. %s", err, request.ID, progressOf(request))
	}
	tflog.Info(ctx, progressOf(request), map[string]any{"request": request.ID, "state": request.State})
	return request, nil
}

func progressOf(request *client.Request) string {
	text := fmt.Sprintf("%d of %d steps are done.", request.Progress.Done, request.Progress.Total)
	if request.Waiting != nil {
		text += fmt.Sprintf(" It waits (%s): %s", request.Waiting.Reason, request.Waiting.Detail)
	}
	return text
}
