package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/client"
)

type testWebhookCommand struct{ hooking }

func (c *testWebhookCommand) Run(ctx context.Context, s *session) error {
	team, id, err := c.find(ctx, s)
	if err != nil {
		return err
	}
	delivery, err := team.TestWebhook(ctx, id)
	if err == nil {
		s.notes.line("Sending %s. `slipway webhooks log` shows the answer.", delivery.ID)
	}
	return err
}

type webhookLogCommand struct {
	hooking
	State string `help:"Only those that are pending, succeeded or failed."`
	Limit uint   `default:"20" help:"The most to show; 0 is all."`
	formatting
}

func (c *webhookLogCommand) Run(ctx context.Context, s *session) error {
	team, id, err := c.find(ctx, s)
	if err != nil {
		return err
	}
	deliveries, err := upTo(c.Limit, team.Deliveries(ctx, id, c.State))
	if err != nil {
		return err
	} else if !c.asText() {
		return s.out.data(c.Output, items(deliveries))
	}
	s.list("There are no such deliveries.", []string{"ID", "TYPE", "STATE", "AGE", "LAST ANSWER"}, each(deliveries, func(d *client.Delivery) []string {
		var answer string
		for _, attempt := range d.Attempts {
			answer = cmp.Or(attempt.Problem, fmt.Sprint(attempt.Status))
		}
		return []string{d.ID, d.Type, d.State, span(time.Since(d.CreatedAt)), answer}
	}))
	return nil
}

type resendCommand struct {
	hooking
	Delivery string `arg:"" optional:"" help:"Its ID. Without one, all that have failed."`
}

func (c *resendCommand) Run(ctx context.Context, s *session) error {
	team, id, err := c.find(ctx, s)
	if err != nil {
		return err
	}
	count := 1
	if c.Delivery != "" {
		_, err = team.Resend(ctx, id, c.Delivery)
	} else {
		count, err = team.ResendFailed(ctx, id)
	}
	if err == nil {
		s.notes.line("Sending %d again.", count)
	}
	return err
}
