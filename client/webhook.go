package client

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"net/http"
	"time"
)

// Webhook is a URL that a team's events are posted to.
type Webhook struct {
	received
	ID   string `json:"id"`
	Name string `json:"name"`
	// Origin is the scheme and host of its URL, the rest of which is never shown.
	Origin  string   `json:"origin"`
	Events  []string `json:"events"`
	Enabled bool     `json:"enabled"`
	// Problem is why the last attempt failed, or why it was turned off.
	Problem string `json:"problem"`
	// Keeper is the last person to give its URL or turn it on. Disabling them turns it off.
	Keeper string `json:"keeper"`
	// Secret is set by the call that made it, unless that had to be sent twice.
	Secret string `json:"secret"`
}

// WebhookChange is what to set. What it leaves out stays.
type WebhookChange struct {
	Name string `json:"name,omitempty"`
	URL  string `json:"url,omitempty"`
	// Events has types, or subjects as in "request.*". Empty and not nil, it asks for all.
	Events  []string `json:"events,omitzero"`
	Enabled *bool    `json:"enabled,omitempty"`
}

// Delivery is one event on its way to a webhook.
type Delivery struct {
	received
	// ID is sent as webhook-id.
	ID   string `json:"id"`
	Type string `json:"type"`
	// State is pending, succeeded or failed.
	State     string          `json:"state"`
	CreatedAt time.Time       `json:"created_at"`
	Attempts  []Attempt       `json:"attempts"`
	Payload   json.RawMessage `json:"payload"`
}

// Attempt is what came of posting a delivery once.
type Attempt struct {
	At time.Time `json:"at"`
	// Status is 0 if there was no answer.
	Status  int    `json:"status"`
	Problem string `json:"problem"`
}

// Webhooks lists the team's webhooks, newest first. Like all calls about them, it is for owners.
func (t Team) Webhooks(ctx context.Context) iter.Seq2[*Webhook, error] {
	return list[Webhook](ctx, t.client, get("teams", t.name, "webhooks"))
}

// CreateWebhook makes a webhook.
func (t Team) CreateWebhook(ctx context.Context, webhook WebhookChange) (*Webhook, error) {
	return webhookCall[Webhook](ctx, t, http.MethodPost, webhook)
}

// ChangeWebhook changes a webhook.
func (t Team) ChangeWebhook(ctx context.Context, id string, change WebhookChange) (*Webhook, error) {
	return webhookCall[Webhook](ctx, t, http.MethodPatch, change, id)
}

// RotateWebhook gives a webhook a new secret. The old one also signs for a day.
func (t Team) RotateWebhook(ctx context.Context, id string) (*Webhook, error) {
	return webhookCall[Webhook](ctx, t, http.MethodPost, struct{}{}, id, "rotate")
}

// DeleteWebhook deletes a webhook.
func (t Team) DeleteWebhook(ctx context.Context, id string) error {
	return t.client.delete(ctx, "teams", t.name, "webhooks", id)
}

// TestWebhook has the event webhook.test sent to it.
func (t Team) TestWebhook(ctx context.Context, id string) (*Delivery, error) {
	return webhookCall[Delivery](ctx, t, http.MethodPost, struct{}{}, id, "test")
}

// Deliveries lists a webhook's log, newest first. The state may be empty.
func (t Team) Deliveries(ctx context.Context, webhookID, state string) iter.Seq2[*Delivery, error] {
	call := get("teams", t.name, "webhooks", webhookID, "deliveries")
	call.query.Set("state", state)
	return list[Delivery](ctx, t.client, call)
}

// Resend has a delivery sent again.
func (t Team) Resend(ctx context.Context, webhookID, id string) (*Delivery, error) {
	return webhookCall[Delivery](ctx, t, http.MethodPost, struct{}{}, webhookID, "deliveries", id, "resend")
}

// ResendFailed has all of a webhook's failed deliveries sent again, and returns how many they are.
func (t Team) ResendFailed(ctx context.Context, webhookID string) (int, error) {
	answer, err := webhookCall[struct{ Resent int }](ctx, t, http.MethodPost, struct{}{}, webhookID, "resend")
	if err != nil {
		return 0, err
	}
	return answer.Resent, nil
}

func webhookCall[T any](ctx context.Context, t Team, method string, body any, path ...string) (*T, error) {
	call, err := jsonCall(method, Options{}, body, append([]string{"teams", t.name, "webhooks"}, path...)...)
	if err != nil {
		return nil, err
	}
	call.header.Set(idempotencyHeader, rand.Text())
	answer, _, err := fetch[T](ctx, t.client, call)
	return answer, err
}
