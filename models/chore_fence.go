package models

import (
	"context"
	"errors"
)

// ErrChoreLost refuses a write by a job whose chore has been given to another.
var ErrChoreLost = errors.New("another job has taken over the chore")

type choreFence struct {
	key   ChoreKey
	jobID int64
}

// AsChore returns a context whose writes fail once the job has lost the chore. What a frozen process
// had read by then may be long out of date.
func AsChore(ctx context.Context, key ChoreKey, jobID int64) context.Context {
	return context.WithValue(ctx, choreFence{}, choreFence{key, jobID})
}

func fenced(ctx context.Context, change func(*Tx) error) func(*Tx) error {
	fence, ok := ctx.Value(choreFence{}).(choreFence)
	if !ok {
		return change
	}
	return func(tx *Tx) error {
		held, err := tx.HoldsChore(fence.key, fence.jobID)
		if err != nil {
			return err
		}
		if !held {
			return ErrChoreLost
		}
		return change(tx)
	}
}
