package jobs

import (
	"context"
	"time"

	"github.com/riverqueue/river"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
)

const (
	// A job sends for this long, and then gives its worker to whoever else is waiting.
	sendingTurn = 5 * time.Second
	// Each webhook takes one worker at most.
	webhookWorkers = 64
	// One sends, and one looks for stuck work.
	mailWorkers = 2
	// These lanes get jobs only from their own process's tick. A poll finds those that a dead process left,
	// no later than its running jobs are taken over.
	tellingPoll = models.TakeoverAfter
)

// addTellingLanes keeps mail servers and receivers, which may be slow, from the workers of anything else.
func (e *Engine) addTellingLanes(lanes map[string]river.QueueConfig) {
	lanes[queue.Webhooks] = river.QueueConfig{MaxWorkers: webhookWorkers, FetchPollInterval: tellingPoll}
	if e.options.Mail != nil {
		lanes[queue.Mail] = river.QueueConfig{MaxWorkers: mailWorkers, FetchPollInterval: tellingPoll}
	}
}

func (e *Engine) choreLane(key models.ChoreKey) string {
	switch {
	case key.Task == models.TaskWebhook:
		return queue.Webhooks
	case e.options.Mail != nil && (key.Task == models.TaskMail || key.Task == models.TaskStuck):
		return queue.Mail
	default:
		return e.lane(key.Cloud, key.Service)
	}
}

// deliver sends what is due to one webhook. An attempt that a shutdown or a crash cuts off is made again.
func (e *Engine) deliver(ctx context.Context, key models.ChoreKey) (time.Duration, error) {
	for end := e.store.Now().Add(sendingTurn); e.options.Webhooks != nil; {
		webhook, delivery, err := e.store.Read(ctx).NextDelivery(key.HomeID)
		if err != nil || delivery == nil {
			return 0, err
		}
		now := e.store.Now()
		if due := webhook.NoEarlierThan(*delivery.DueAt); due.After(now) || now.After(end) {
			return e.until(due), nil
		}
		attempt := e.options.Webhooks.Send(ctx, webhook, delivery, now)
		if attempt.Status == 0 && ctx.Err() != nil {
			return 0, ctx.Err()
		}
		if err := e.store.WriteTeam(context.WithoutCancel(ctx), webhook.TeamID, func(tx *models.Tx) error {
			return tx.RecordAttempt(webhook, delivery.ID, attempt)
		}); err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// until is the pause of a chore that is next due then.
func (e *Engine) until(due time.Time) time.Duration {
	return max(due.Sub(e.store.Now()), time.Millisecond)
}
