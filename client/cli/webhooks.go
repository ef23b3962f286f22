package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/client"
)

type webhooksCommand struct {
	List    listWebhooksCommand   `cmd:"" default:"withargs" help:"List the team's webhooks."`
	Add     addWebhookCommand     `cmd:"" help:"Make a webhook, and print its secret."`
	Enable  enableWebhookCommand  `cmd:"" help:"Turn a webhook on."`
	Disable disableWebhookCommand `cmd:"" help:"Turn a webhook off. Events are not kept for it meanwhile."`
	Rotate  rotateWebhookCommand  `cmd:"" help:"Print a new secret. The old one also signs for a day."`
	Delete  deleteWebhookCommand  `cmd:"" help:"Delete a webhook."`
	Test    testWebhookCommand    `cmd:"" help:"Send a webhook the event webhook.test."`
	Log     webhookLogCommand     `cmd:"" help:"List a webhook's deliveries, newest first."`
	Resend  resendCommand         `cmd:"" help:"Send one delivery again, or all that have failed."`
}

// hooking is the argument that says which webhook is meant.
type hooking struct {
	Webhook string `arg:"" help:"Its name or ID."`
	connection
}

func (h *hooking) find(ctx context.Context, s *session) (team client.Team, id string, err error) {
	if team, err = s.team(ctx); err != nil {
		return team, "", err
	}
	webhooks, err := client.Collect(team.Webhooks(ctx))
	webhooks = slices.DeleteFunc(webhooks, func(w *client.Webhook) bool { return w.Name != h.Webhook && w.ID != h.Webhook })
	switch {
	case err != nil:
		return team, "", err
	case len(webhooks) == 0:
		return team, "", fmt.Errorf("no webhook has the name or ID %q; `slipway webhooks` lists them", h.Webhook)
	case len(webhooks) > 1:
		return team, "", fmt.Errorf("%d webhooks are called %q; give the ID of one", len(webhooks), h.Webhook)
	}
	return team, webhooks[0].ID, nil
}

type listWebhooksCommand struct {
	formatting
	connection
}

func (c *listWebhooksCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	webhooks, err := client.Collect(team.Webhooks(ctx))
	if err != nil {
		return err
	} else if !c.asText() {
		return s.out.data(c.Output, items(webhooks))
	}
	s.list("The team has no webhooks.", []string{"NAME", "ID", "TO", "EVENTS", "STATE"}, each(webhooks, func(w *client.Webhook) []string {
		state := map[bool]string{true: "on", false: "off"}[w.Enabled]
		return []string{w.Name, w.ID, w.Origin, cmp.Or(strings.Join(w.Events, ","), "all"), strings.TrimSuffix(state+": "+w.Problem, ": ")}
	}))
	return nil
}

type addWebhookCommand struct {
	Name   string   `arg:"" help:"What it is for."`
	Target string   `arg:"" help:"The URL to post to, or - to read one that holds a secret from standard input."`
	Events []string `placeholder:"TYPE" help:"Such as request.failed or resource.*; all unless set."`
	connection
}

func (c *addWebhookCommand) Run(ctx context.Context, s *session) error {
	team, err := s.team(ctx)
	if err != nil {
		return err
	}
	if c.Target == "-" {
		file, err := readFile(c.Target)
		if err != nil {
			return err
		}
		c.Target = string(file.Content)
	}
	return s.printSecret(team.CreateWebhook(ctx, client.WebhookChange{Name: c.Name, URL: c.Target, Events: c.Events}))
}

func (s *session) printSecret(webhook *client.Webhook, err error) error {
	if err != nil {
		return err
	} else if webhook.Secret == "" {
		return errors.New("it is done, but the answer with the secret was lost; `slipway webhooks rotate` makes another")
	}
	s.notes.line("The signing secret of %s, which is not shown again:", webhook.Name)
	s.out.line("%s", webhook.Secret)
	return nil
}

type enableWebhookCommand struct{ hooking }

func (c *enableWebhookCommand) Run(ctx context.Context, s *session) error {
	return c.setEnabled(ctx, s, true)
}

type disableWebhookCommand struct{ hooking }

func (c *disableWebhookCommand) Run(ctx context.Context, s *session) error {
	return c.setEnabled(ctx, s, false)
}

func (h *hooking) setEnabled(ctx context.Context, s *session, enabled bool) error {
	team, id, err := h.find(ctx, s)
	if err == nil {
		_, err = team.ChangeWebhook(ctx, id, client.WebhookChange{Enabled: &enabled})
	}
	return err
}

type rotateWebhookCommand struct{ hooking }

func (c *rotateWebhookCommand) Run(ctx context.Context, s *session) error {
	team, id, err := c.find(ctx, s)
	if err != nil {
		return err
	}
	return s.printSecret(team.RotateWebhook(ctx, id))
}

type deleteWebhookCommand struct{ hooking }

func (c *deleteWebhookCommand) Run(ctx context.Context, s *session) error {
	team, id, err := c.find(ctx, s)
	if err != nil {
		return err
	}
	return team.DeleteWebhook(ctx, id)
}
