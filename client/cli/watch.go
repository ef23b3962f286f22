package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

type watchCommand struct {
	Subject string `arg:"" optional:"" name:"name|id" complete:"resource" help:"Only a resource's events, or a request's from its start to its end."`
	After   *int64 `placeholder:"SEQ" help:"Start after this event, or with 0 at the first. Unless set, the last ten are shown first."`
	formatting
	connection
}

func (c *watchCommand) Run(ctx context.Context, s *session) error {
	filter, events := client.EventFilter{Request: c.Subject}, s.Watch
	if isRequestID(c.Subject) {
		request, err := s.Request(ctx, c.Subject)
		if err != nil {
			return err
		}
		if request.Ended() { // its last event may be before --after, and no other will come
			events = s.Events
		}
	} else {
		team, err := s.team(ctx)
		if err != nil {
			return err
		}
		filter = client.EventFilter{Team: team.Name(), Resource: c.Subject, Last: recentEvents}
	}
	if c.After != nil {
		filter.After, filter.Last = *c.After, 0
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	for event, err := range events(ctx, filter) {
		if errors.Is(err, context.Canceled) {
			return interruptedError("\nStopped watching. Any work goes on.")
		}
		if err == nil {
			err = c.print(s.out, event)
		}
		if err != nil || filter.Request != "" && endsRequest(event) {
			return err
		}
	}
	return nil
}

func endsRequest(event *client.Event) bool {
	return strings.HasPrefix(event.Type, "request.") && (&client.Request{State: event.State}).Ended()
}

// print gives each event a line, or in YAML a document.
func (c *watchCommand) print(out printer, event *client.Event) error {
	switch c.Output {
	case "json":
		text, err := encodeJSON(event.JSON(), "")
		if err == nil {
			_, err = io.WriteString(out, text)
		}
		return err
	case "yaml":
		out.line("---")
		return out.data(c.Output, event.JSON())
	}
	out.line("%s  %-21s  %s", timestamp(event.Time), event.Type, event.Message)
	return nil
}
