package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

const (
	webhooksPath = "/teams/{team}/webhooks"
	webhookPath  = webhooksPath + "/{id}"
)

func (a *api) webhookRoutes() {
	owners := gate{team: models.Owner}
	register(a, route{
		id: "list-webhooks", summary: "List a team's webhooks, newest first",
		method: http.MethodGet, path: webhooksPath, gate: owners,
	}, a.listWebhooks)
	register(a, route{
		id: "create-webhook", summary: "Make a webhook, whose secret is shown this once",
		method: http.MethodPost, path: webhooksPath, gate: owners, body: models.WebhookChange{}, status: http.StatusCreated,
	}, a.createWebhook)
	register(a, route{id: "get-webhook", summary: "Read a webhook", method: http.MethodGet, path: webhookPath, gate: owners}, a.getWebhook)
	register(a, route{
		id: "change-webhook", summary: "Change a webhook, or turn it off or on",
		method: http.MethodPatch, path: webhookPath, gate: owners, body: models.WebhookChange{},
	}, a.changeWebhook)
	register(a, route{
		id: "rotate-webhook", summary: "Give a webhook a new secret, shown this once; the old one also signs for a day",
		method: http.MethodPost, path: webhookPath + "/rotate", gate: owners,
	}, a.rotateWebhook)
	register(a, route{id: "delete-webhook", summary: "Delete a webhook", method: http.MethodDelete, path: webhookPath, gate: owners}, a.deleteWebhook)
}

type webhookView struct {
	ID           string     `json:"id"`
	Name         string     `json:"name"`
	Origin       string     `json:"origin" doc:"The scheme and host of its URL, the rest of which may be a secret"`
	Events       []string   `json:"events" doc:"All if empty"`
	Enabled      bool       `json:"enabled"`
	Problem      *string    `json:"problem" doc:"Why the last attempt failed, or why it was turned off"`
	FailingSince *time.Time `json:"failing_since"`
	RotatedAt    *time.Time `json:"rotated_at"`
	Keeper       string     `json:"keeper" doc:"The last person to give its URL or turn it on. Disabling them turns it off"`
	CreatedBy    string     `json:"created_by"`
	CreatedAt    time.Time  `json:"created_at"`
	Secret       string     `json:"secret,omitempty" doc:"Only the answer that made it has it, and no replay"`
}

func viewWebhook(w *models.Webhook) webhookView {
	return webhookView{
		ID: w.ID, Name: w.Name, Origin: w.Origin, Events: copied(w.Events), Enabled: w.Enabled, Problem: orNull(w.Problem),
		FailingSince: inUTC(w.FailingSince), RotatedAt: inUTC(w.RotatedAt), Keeper: w.Keeper, CreatedBy: w.CreatedBy, CreatedAt: w.CreatedAt.UTC(),
	}
}

func (a *api) listWebhooks(ctx context.Context, c *call, in *Paging) (*answer[list[webhookView]], error) {
	page, err := a.Store.Read(ctx).Webhooks(c.team.ID, models.Paging(*in))
	return listOf(page, viewWebhook), err
}

func (a *api) getWebhook(ctx context.Context, c *call, in *idPath) (*answer[webhookView], error) {
	webhook, err := a.Store.Read(ctx).Webhook(c.team.ID, in.ID)
	if err != nil {
		return nil, err
	}
	return &answer[webhookView]{viewWebhook(webhook)}, nil
}

func (a *api) createWebhook(ctx context.Context, c *call, _ *struct{}) (*answer[webhookView], error) {
	var change models.WebhookChange
	if err := datafile.Decode(c.body, &change); err != nil {
		return nil, err
	}
	return a.writeWebhook(ctx, c, true, func(tx *models.Tx) (*models.Webhook, error) {
		return tx.CreateWebhook(c.actor, c.team, change, a.Egress)
	})
}

func (a *api) changeWebhook(ctx context.Context, c *call, in *idPath) (*answer[webhookView], error) {
	var change models.WebhookChange
	if err := datafile.Decode(c.body, &change); err != nil {
		return nil, err
	}
	return a.writeWebhook(ctx, c, false, func(tx *models.Tx) (*models.Webhook, error) {
		return tx.ChangeWebhook(c.actor, c.team, in.ID, change, a.Egress)
	})
}

func (a *api) rotateWebhook(ctx context.Context, c *call, in *idPath) (*answer[webhookView], error) {
	return a.writeWebhook(ctx, c, true, func(tx *models.Tx) (*models.Webhook, error) { return tx.RotateWebhook(c.actor, c.team, in.ID) })
}

// writeWebhook keeps a new secret out of what is stored for a replay.
func (a *api) writeWebhook(ctx context.Context, c *call, newSecret bool, write func(*models.Tx) (*models.Webhook, error)) (*answer[webhookView], error) {
	var shownOnce string
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (webhookView, error) {
		webhook, err := write(tx)
		if err != nil {
			return webhookView{}, err
		}
		if newSecret {
			shownOnce = webhook.Secret.Reveal()
		}
		return viewWebhook(webhook), nil
	})
	view.Secret = shownOnce
	return &answer[webhookView]{view}, err
}

func (a *api) deleteWebhook(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.DeleteWebhook(c.actor, c.team, in.ID) })
}
