package models

import (
	"encoding/json"
	"slices"
	"time"
)

// TaskWebhook sends what is due to one webhook. So a receiver never holds more than one worker.
const TaskWebhook Task = "webhook"

// A subscription is a webhook that wants one of the transaction's events.
type subscription struct {
	webhook *Webhook
	team    string
	event   *Event
}

// subscriptions also wants the chores that are to send them.
func (tx *Tx) subscriptions() (found []subscription, err error) {
	var teamIDs []string
	for _, event := range tx.events {
		if event.TeamID != "" && event.Type != EventObjectChanged && !slices.Contains(teamIDs, event.TeamID) {
			teamIDs = append(teamIDs, event.TeamID)
		}
	}
	webhooks, err := among[*Webhook](tx.db.Select("id", "team_id", "events", "rest_until").Where("enabled"), "team_id IN ?", teamIDs)
	if err != nil || len(webhooks) == 0 {
		return nil, err
	}
	teams, err := tx.TeamNames(teamIDs)
	for i := range tx.events {
		for _, w := range webhooks {
			if w.wants(&tx.events[i]) {
				found = append(found, subscription{w, teams[w.TeamID], &tx.events[i]})
				tx.wantDeliveries(w)
			}
		}
	}
	return found, err
}

func (tx *Tx) wantDeliveries(w *Webhook) {
	tx.WantChore(ChoreKey{Task: TaskWebhook, HomeID: w.ID}, w.NoEarlierThan(tx.Now))
}

// NoEarlierThan returns when an attempt that is due at this time may be made.
func (w *Webhook) NoEarlierThan(due time.Time) time.Time {
	if w.RestUntil != nil && w.RestUntil.After(due) {
		return *w.RestUntil
	}
	return due
}

// postDeliveries comes after the events have got their numbers.
func (tx *Tx) postDeliveries(subscriptions []subscription) (err error) {
	deliveries := make([]*Delivery, len(subscriptions))
	for i, s := range subscriptions {
		if deliveries[i], err = tx.newDelivery(s.webhook, s.team, s.event); err != nil {
			return err
		}
	}
	return insert(tx, deliveries)
}

// newDelivery has the event as the API shows it, in the envelope of Standard Webhooks.
func (tx *Tx) newDelivery(w *Webhook, team string, e *Event) (*Delivery, error) {
	orNull := func(text string) any {
		if text == "" {
			return nil
		}
		return text
	}
	payload, err := json.Marshal(map[string]any{"type": e.Type, "timestamp": e.Time, "data": map[string]any{
		"seq": e.Seq, "time": e.Time, "type": e.Type, "team": team, "actor": e.Actor,
		"request": orNull(e.RequestID), "resource": orNull(e.Resource), "state": orNull(e.State), "message": e.Message,
	}})
	return &Delivery{
		ID: NewID(), WebhookID: w.ID, Type: e.Type, Payload: string(payload), State: DeliveryPending, CreatedAt: tx.Now, DueAt: &tx.Now,
	}, err
}
