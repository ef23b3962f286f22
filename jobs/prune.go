package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const pruneInterval = time.Hour

// prune deletes a batch of old rows, and lets other writers in before the next.
func (e *Engine) prune(ctx context.Context, _ models.ChoreKey) (time.Duration, error) {
	found, err := e.store.Prune(ctx, e.options.KeepHistory)
	if found {
		return tickInterval, err
	}
	return pruneInterval, err
}
