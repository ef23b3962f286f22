package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// A job reseals this many values, and then gives its worker back to the requests.
	resealsPerJob = 1000
	resealRetry   = time.Second
	// How soon a rotation that was held up, or a value that did not open, is tried again.
	keysRetry    = 10 * time.Minute
	keysInterval = time.Hour
)

// tendKeys reseals rows, drops the keys that this frees, and rotates the ring when that is due.
func (e *Engine) tendKeys(ctx context.Context, _ models.ChoreKey) (time.Duration, error) {
	round, err := e.store.Reseal(ctx, resealsPerJob)
	if err != nil || round.More {
		return tickInterval, err
	}
	var kept int
	if err := e.store.Write(ctx, func(tx *models.Tx) (err error) {
		kept, err = tx.DropKeys()
		return err
	}); err != nil {
		return 0, err
	}
	pause := keysInterval
	if len(round.Faults) > 0 {
		e.options.Log.Error("some sealed values do not open, so their keys are kept", "count", len(round.Faults), "first", round.Faults[0])
		pause = keysRetry
	} else if kept > 0 {
		pause = resealRetry // other writers had those rows
	}
	every := e.options.RotateKeysEvery
	if every == 0 {
		return pause, nil
	}
	var next time.Time
	if err := e.store.Write(ctx, func(tx *models.Tx) (err error) {
		next, err = tx.RotateKeysIfDue(every)
		return err
	}); err != nil {
		e.options.Log.Warn("the key ring is due for rotation, and was not rotated", "error", err)
		return min(pause, every, keysRetry), nil
	}
	return min(pause, max(tickInterval, next.Sub(e.store.Now()))), nil
}
