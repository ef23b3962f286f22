package models

import (
	"time"

	"gorm.io/gorm"
)

// DeliveryState is where a delivery or a mail stands.
type DeliveryState string

// The states of a delivery.
const (
	DeliveryPending   DeliveryState = "pending"
	DeliverySucceeded DeliveryState = "succeeded"
	DeliveryFailed    DeliveryState = "failed"
)

// Delivery is one event on its way to one webhook.
type Delivery struct {
	// ID is sent as webhook-id, and is the same at every attempt.
	ID        string
	WebhookID string
	Type      string
	// Payload is the body, so that it outlives its event and is the same at every attempt.
	Payload string
	State   DeliveryState
	// Failures counts those since it was made or last resent.
	Failures int
	// Attempts has the latest ones, oldest first.
	Attempts  []Attempt `gorm:"serializer:json"`
	CreatedAt time.Time
	// DueAt is set while it is pending.
	DueAt *time.Time
}

// Attempt is what came of posting a delivery once.
type Attempt struct {
	At      time.Time `json:"at"`
	Seconds float64   `json:"seconds"`
	// Status is 0 if there was no answer.
	Status  int    `json:"status"`
	Problem string `json:"problem,omitempty"`
	// RetryAfter is how long the receiver has asked to be left alone.
	RetryAfter time.Duration `json:"-"`
}

// Deliveries lists a webhook's log, newest first. The caller authorizes.
func (r Reader) Deliveries(webhookID string, state DeliveryState, paging Paging) (Page[*Delivery], error) {
	query := r.db.Where("webhook_id = ?", webhookID)
	switch state {
	case "":
	case DeliveryPending:
		query = query.Where("due_at IS NOT NULL")
	case DeliveryFailed:
		query = query.Where("state = 'failed'") // spelled as in its index
	case DeliverySucceeded:
		query = query.Where("state = ?", state)
	default:
		return Page[*Delivery]{}, Invalid("state", "must be pending, succeeded or failed")
	}
	return paged(query, paging, "id", true, func(d *Delivery) string { return d.ID })
}

// TestWebhook sends it an event that is for it alone. Only owners may.
func (tx *Tx) TestWebhook(actor Actor, team *Team, id string) (*Delivery, error) {
	w, err := tx.webhookToHurry(actor, team, id)
	if err != nil {
		return nil, err
	}
	delivery, err := tx.newDelivery(w, team.Name, &Event{Time: tx.Now, Type: "webhook.test", Actor: actor.Name, Message: "A test of the webhook " + w.Name})
	if err != nil {
		return nil, err
	}
	return delivery, tx.db.Create(delivery).Error
}

// Resend has a delivery sent again at once, with its ID and a new round of attempts. Only owners may.
func (tx *Tx) Resend(actor Actor, team *Team, webhookID, id string) (*Delivery, error) {
	w, err := tx.webhookToHurry(actor, team, webhookID)
	if err != nil {
		return nil, err
	}
	if err := tx.reopen(tx.deliveriesOf(w.ID).Where("id = ?", id)).Error; err != nil {
		return nil, err
	}
	tx.tellOfWebhook(w, "resent", actor, "Resent a delivery to the webhook "+w.Name)
	return one[Delivery](tx.deliveriesOf(w.ID).Where("id = ?", id), Errorf(CodeNotFound, "The webhook's log has no such delivery."))
}

// ResendFailed is Resend for all that have failed, and returns how many that is.
func (tx *Tx) ResendFailed(actor Actor, team *Team, webhookID string) (int, error) {
	w, err := tx.webhookToHurry(actor, team, webhookID)
	if err != nil {
		return 0, err
	}
	result := tx.reopen(tx.deliveriesOf(w.ID).Where("state = 'failed'"))
	if result.RowsAffected > 0 {
		tx.tellOfWebhook(w, "resent", actor, "Resent what had failed to the webhook "+w.Name)
	}
	return int(result.RowsAffected), result.Error
}

// webhookToHurry ends a webhook's rest, since someone is waiting to see what it answers.
func (tx *Tx) webhookToHurry(actor Actor, team *Team, id string) (*Webhook, error) {
	w, err := tx.webhookToManage(actor, team, id)
	if err != nil {
		return nil, err
	} else if !w.Enabled {
		return nil, Errorf(CodeConflict, "The webhook %s is turned off. Turn it on first.", w.Name)
	}
	w.RestUntil = nil
	tx.wantDeliveries(w)
	return w, tx.saveWebhookState(w)
}

func (r Reader) deliveriesOf(webhookID string) *gorm.DB {
	return r.db.Model(&Delivery{}).Where("webhook_id = ?", webhookID)
}

func (tx *Tx) reopen(deliveries *gorm.DB) *gorm.DB {
	return deliveries.Updates(map[string]any{"state": DeliveryPending, "failures": 0, "due_at": tx.Now})
}

func (tx *Tx) failDeliveries(webhookID string) error {
	return tx.deliveriesOf(webhookID).Where("due_at IS NOT NULL").Updates(map[string]any{"state": DeliveryFailed, "due_at": nil}).Error
}

func (tx *Tx) saveWebhookState(w *Webhook) error {
	return tx.db.Select("enabled", "problem", "failing_since", "rest_until").Updates(w).Error
}
