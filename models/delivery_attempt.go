package models

import (
	"cmp"
	"math/rand/v2"
	"net/http"
	"slices"
	"time"
)

const (
	// A webhook that has taken nothing for this long is turned off.
	webhookPatience = 72 * time.Hour
	// A receiver that is down is left alone for as long as it has been, within these bounds.
	shortestRest, longestRest = 5 * time.Second, 5 * time.Minute
	longestRetryAfter         = time.Hour
	attemptsKept              = 20
)

// retryDelays add up to a little more than webhookPatience.
var retryDelays = []time.Duration{
	5 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 5 * time.Hour, 10 * time.Hour,
	14 * time.Hour, 20 * time.Hour, 24 * time.Hour,
}

// overloaded are the outcomes that tell of the receiver, and not of the one delivery.
var overloaded = []int{0, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout}

// NextDelivery returns a webhook with its secrets, and its delivery that is due first. That is nil if it has none.
func (r Reader) NextDelivery(webhookID string) (*Webhook, *Delivery, error) {
	webhook, err := maybe[Webhook](r.db.Where("id = ? AND enabled", webhookID))
	if webhook == nil {
		return nil, nil, err
	}
	delivery, err := maybe[Delivery](r.deliveriesOf(webhookID).Where("due_at IS NOT NULL").Order("due_at, id"))
	return webhook, delivery, err
}

// RecordAttempt logs an attempt at a delivery, and plans the next if it failed. It belongs in WriteTeam.
func (tx *Tx) RecordAttempt(called *Webhook, deliveryID string, attempt Attempt) error {
	// Either may have been changed or deleted during the call.
	w, err := maybe[Webhook](tx.lockedWebhook(called.ID))
	if w == nil {
		return err
	}
	d, err := maybe[Delivery](tx.db.Where("id = ?", deliveryID))
	if d == nil {
		return err
	}
	d.Attempts = append(d.Attempts[max(0, len(d.Attempts)-attemptsKept+1):], attempt)
	counts := attempt.Problem != "" && d.State == DeliveryPending && w.URL == called.URL
	if attempt.Problem == "" {
		if d.State, d.DueAt = DeliverySucceeded, nil; w.Enabled {
			w.forgetTrouble()
		}
	} else if counts {
		d.retry(tx.Now)
		w.suffer(attempt, tx.Now)
	}
	if err := tx.db.Select("state", "failures", "attempts", "due_at").Updates(d).Error; err != nil {
		return err
	}
	if counts && (attempt.Status == http.StatusGone || tx.Now.Sub(*w.FailingSince) >= webhookPatience) {
		why := "nothing has got through for three days"
		if attempt.Status == http.StatusGone {
			why = "its receiver answered 410 Gone"
		}
		w.Enabled = false
		tx.tellOfWebhook(w, "disabled", System, "Turned off the webhook "+w.Name+": "+why)
		if err := tx.failDeliveries(w.ID); err != nil {
			return err
		}
	}
	return tx.saveWebhookState(w)
}

func (d *Delivery) retry(now time.Time) {
	if d.Failures++; d.Failures > len(retryDelays) {
		d.State, d.DueAt = DeliveryFailed, nil
		return
	}
	delay := retryDelays[d.Failures-1]
	d.DueAt = new(now.Add(delay + rand.N(delay/10).Truncate(time.Millisecond))) //nolint:gosec // only so that retries spread out
}

func (w *Webhook) suffer(attempt Attempt, now time.Time) {
	w.Problem, w.FailingSince = attempt.Problem, cmp.Or(w.FailingSince, &now)
	if slices.Contains(overloaded, attempt.Status) {
		rest := min(max(now.Sub(*w.FailingSince), shortestRest), longestRest)
		w.RestUntil = new(now.Add(max(rest, min(attempt.RetryAfter, longestRetryAfter))))
	}
}
