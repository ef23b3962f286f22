package api

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/models"
)

func (a *api) deliveryRoutes() {
	owners := gate{team: models.Owner}
	register(a, route{
		id: "list-deliveries", summary: "List a webhook's deliveries of the last 14 days, newest first",
		method: http.MethodGet, path: webhookPath + "/deliveries", gate: owners,
	}, a.listDeliveries)
	register(a, route{
		id: "test-webhook", summary: "Send a webhook the event webhook.test",
		method: http.MethodPost, path: webhookPath + "/test", gate: owners, status: http.StatusAccepted,
	}, a.testWebhook)
	register(a, route{
		id: "resend-delivery", summary: "Send a delivery again, with the same webhook-id",
		method: http.MethodPost, path: webhookPath + "/deliveries/{delivery}/resend", gate: owners, status: http.StatusAccepted,
	}, a.resendDelivery)
	register(a, route{
		id: "resend-failed-deliveries", summary: "Send again all of a webhook's deliveries that have failed",
		method: http.MethodPost, path: webhookPath + "/resend", gate: owners, status: http.StatusAccepted,
	}, a.resendFailed)
}

type deliveryView struct {
	ID          string                `json:"id" doc:"Sent as webhook-id"`
	Type        string                `json:"type" example:"request.succeeded"`
	State       models.DeliveryState  `json:"state" enum:"pending,succeeded,failed"`
	CreatedAt   time.Time             `json:"created_at"`
	NextAttempt *time.Time            `json:"next_attempt" doc:"Later than this while the receiver is down"`
	Attempts    []deliveryAttemptView `json:"attempts" doc:"The last 20, oldest first"`
	Payload     any                   `json:"payload" doc:"The body"`
}

type deliveryAttemptView struct {
	At      time.Time `json:"at"`
	Seconds float64   `json:"seconds"`
	Status  *int      `json:"status" doc:"Null if there was no answer"`
	Problem *string   `json:"problem"`
}

func viewDelivery(d *models.Delivery) deliveryView {
	attempts := viewsOf(d.Attempts, func(a models.Attempt) deliveryAttemptView {
		return deliveryAttemptView{a.At, a.Seconds, orNull(a.Status), orNull(a.Problem)}
	})
	return deliveryView{d.ID, d.Type, d.State, d.CreatedAt.UTC(), inUTC(d.DueAt), attempts, json.RawMessage(d.Payload)}
}

type deliveryFilter struct {
	ID    string `path:"id"`
	State string `query:"state" enum:"pending,succeeded,failed"`
	Paging
}

func (a *api) listDeliveries(ctx context.Context, c *call, in *deliveryFilter) (*answer[list[deliveryView]], error) {
	db := a.Store.Read(ctx)
	webhook, err := db.Webhook(c.team.ID, in.ID)
	if err != nil {
		return nil, err
	}
	page, err := db.Deliveries(webhook.ID, models.DeliveryState(in.State), models.Paging(in.Paging))
	return listOf(page, viewDelivery), err
}

func (a *api) testWebhook(ctx context.Context, c *call, in *idPath) (*answer[deliveryView], error) {
	return a.writeDelivery(ctx, c, func(tx *models.Tx) (*models.Delivery, error) { return tx.TestWebhook(c.actor, c.team, in.ID) })
}

type deliveryPath struct {
	WebhookID string `path:"id"`
	ID        string `path:"delivery"`
}

func (a *api) resendDelivery(ctx context.Context, c *call, in *deliveryPath) (*answer[deliveryView], error) {
	return a.writeDelivery(ctx, c, func(tx *models.Tx) (*models.Delivery, error) { return tx.Resend(c.actor, c.team, in.WebhookID, in.ID) })
}

func (a *api) writeDelivery(ctx context.Context, c *call, write func(*models.Tx) (*models.Delivery, error)) (*answer[deliveryView], error) {
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (deliveryView, error) {
		delivery, err := write(tx)
		if err != nil {
			return deliveryView{}, err
		}
		return viewDelivery(delivery), nil
	})
	return &answer[deliveryView]{view}, err
}

type resentView struct {
	Resent int `json:"resent"`
}

func (a *api) resendFailed(ctx context.Context, c *call, in *idPath) (*answer[resentView], error) {
	count, err := once(ctx, a.Store, c, func(tx *models.Tx) (int, error) { return tx.ResendFailed(c.actor, c.team, in.ID) })
	return &answer[resentView]{resentView{count}}, err
}
