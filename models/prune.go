package models

import (
	"context"
	"fmt"
	"time"
)

// TaskPrune deletes what is too old to keep.
const TaskPrune Task = "prune"

const (
	// LogLife is how long deliveries and mails are listed.
	LogLife = 14 * 24 * time.Hour
	// A batch holds up other writers.
	pruneBatch = 1000
)

// WantHousekeeping has old rows pruned and new ones sieved at once, and from then on.
func (tx *Tx) WantHousekeeping() {
	tx.WantChore(ChoreKey{Task: TaskPrune}, tx.Now)
	tx.WantChore(ChoreKey{Task: TaskSieve}, tx.Now)
}

// Prune deletes one batch of each sort of old row, and reports whether it found any. Events, ended
// requests, deleted resources and past use are kept for keepHistory, or for ever if that is 0.
func (s *Store) Prune(ctx context.Context, keepHistory time.Duration) (found bool, err error) {
	type deletion struct {
		statement string
		life      time.Duration
	}
	// The condition is repeated outside, for a row that is renewed meanwhile.
	batch := func(table, key, old string) string {
		return fmt.Sprintf("DELETE FROM %[1]s WHERE %[3]s AND (%[2]s) IN (SELECT %[2]s FROM %[1]s WHERE %[3]s LIMIT @batch)", table, key, old)
	}
	deletions := []deletion{
		{batch("receipts", "caller, key", "created_at < @before"), receiptLife},
		{batch("results", "request_id", "created_at < @before"), resultLife},
		{batch("deliveries", "id", "created_at < @before AND (due_at IS NULL OR webhook_id NOT IN (SELECT id FROM webhooks WHERE enabled))"), LogLife},
		{batch("mails", "id", "created_at < @before AND due_at IS NULL"), LogLife},
		{batch("sieves", "source, block", emptySieve), 0},
	}
	if keepHistory > 0 {
		// It reads only from the old end, which needs no index on time. The newest event stays, so
		// that the number which readers start from never falls.
		deletions = append(deletions, deletion{`DELETE FROM events WHERE time < @before AND seq IN (
			SELECT seq FROM events WHERE seq < (SELECT max(seq) FROM events)
				AND request_id NOT IN (SELECT id FROM requests WHERE finished_at IS NULL)
			ORDER BY seq LIMIT @batch)`, keepHistory}, deletion{batch("stretches", "id", "until < @before_ms"), keepHistory})
		for _, h := range histories {
			some, err := h.prune(ctx, s, s.Now().Add(-keepHistory))
			if found = found || some; err != nil {
				return found, err
			}
		}
	}
	for _, d := range deletions {
		if err := s.Write(ctx, func(tx *Tx) error {
			before := tx.Now.Add(-d.life)
			result := tx.db.Exec(d.statement, map[string]any{"before": before, "before_ms": before.UnixMilli(), "batch": pruneBatch})
			found = found || result.RowsAffected > 0
			return result.Error
		}); err != nil {
			return found, err
		}
	}
	return found, nil
}
