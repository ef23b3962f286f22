package models

import (
	"context"
	"fmt"
	"time"

	"gorm.io/gorm"
)

// Well within writerIdleLimit.
const holdInterval = 250 * time.Millisecond

// Exclusively runs start-up work, such as a migration, in one process at a time. It may take any time
// while its process runs. One that is frozen loses the lock, and its work is then cancelled.
func (s *Store) Exclusively(ctx context.Context, work func(context.Context) error) error {
	if !s.Postgres() {
		return work(ctx) // the file lock has seen to it
	}
	return s.writer.WithContext(ctx).Transaction(func(holder *gorm.DB) error {
		if err := holder.Exec("SELECT pg_advisory_xact_lock(?)", startLock).Error; err != nil {
			return err
		}
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		lost := make(chan error, 1)
		go func() {
			defer cancel()
			lost <- keepBusy(ctx, holder)
		}()
		err := work(ctx)
		cancel()
		if why := <-lost; why != nil {
			return fmt.Errorf("the start lock was lost: %w", why)
		}
		return err
	})
}

func keepBusy(until context.Context, holder *gorm.DB) error {
	for ticks := time.Tick(holdInterval); ; {
		select {
		case <-until.Done():
			return nil
		case <-ticks:
			if err := holder.Exec("SELECT 1").Error; err != nil {
				return err
			}
		}
	}
}
