package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// Each sign-in is followed by a survey of every service.
	refreshInterval = 5 * time.Minute
	refreshRetry    = 5 * time.Second
)

// workChore does a chore, and plans its next round unless it needs none.
func (e *Engine) workChore(ctx context.Context, jobID int64, key models.ChoreKey) error {
	if held, err := e.store.Read(ctx).HoldsChore(key, jobID); err != nil || !held {
		return err
	}
	ctx = models.AsChore(ctx, key, jobID)
	do := map[models.Task]func(context.Context, models.ChoreKey) (time.Duration, error){
		models.TaskKeys:  e.tendKeys,
		models.TaskAdmit: func(ctx context.Context, _ models.ChoreKey) (time.Duration, error) { return e.intake.MoveLine(ctx) },

		models.TaskWebhook: e.deliver, models.TaskMail: e.sendMail, models.TaskStuck: e.watchStuck,

		models.TaskPrune: e.prune,
		models.TaskSieve: func(ctx context.Context, _ models.ChoreKey) (time.Duration, error) { return 0, e.store.Sieve(ctx) },

		models.TaskSignIn: e.signIn, models.TaskSurvey: e.survey, models.TaskPoll: e.poll, models.TaskSweep: e.sweep,
		models.TaskHoldings: e.readHoldings, models.TaskLoad: e.autoscale,
	}[key.Task]
	paused, err := e.store.Read(ctx).Paused(key.Cloud)
	pause := refreshRetry
	if err == nil && !paused {
		pause, err = do(ctx, key)
	}
	if err != nil {
		return err
	}
	return e.store.Write(ctx, func(tx *models.Tx) error {
		if pause > 0 {
			tx.WantChore(key, tx.Now.Add(pause))
		}
		return tx.FinishChore(key, jobID)
	})
}
