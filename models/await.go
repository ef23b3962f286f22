package models

import (
	"context"
	"time"
)

const (
	// Other processes do not signal their commits, so a waiter also looks this often.
	rereadInterval = 500 * time.Millisecond
	// However many events there are, a waiter looks no more often than this.
	rereadPause = 20 * time.Millisecond
)

// AwaitEnd returns once the request has ended, or with ctx's error.
func (s *Store) AwaitEnd(ctx context.Context, requestID string) error {
	return s.await(ctx, func() (bool, error) {
		var open int64
		err := s.reader.WithContext(ctx).Model(&Request{}).Where("id = ? AND finished_at IS NULL", requestID).Count(&open).Error
		return open == 0, err
	})
}

// AwaitEvent returns once there is an event that the filter selects, or with ctx's error.
func (s *Store) AwaitEvent(ctx context.Context, filter EventFilter) error {
	filter.Limit = 1
	return s.await(ctx, func() (bool, error) {
		events, _, err := s.Read(ctx).Events(filter)
		return len(events) > 0, err
	})
}

// await asks again after each commit, until the answer is yes.
func (s *Store) await(ctx context.Context, over func() (bool, error)) error {
	for {
		committed := s.Committed()
		done, err := over()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil || done {
			return err
		}
		pause := time.After(rereadPause)
		select {
		case <-committed:
			<-pause
		case <-time.After(rereadInterval):
		case <-ctx.Done():
		}
	}
}

// Committed returns a channel that is closed when this process next commits an event. Take it
// before reading. What other processes commit to PostgreSQL is found only by reading again.
func (s *Store) Committed() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.committed
}

func (s *Store) announce() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.committed)
	s.committed = make(chan struct{})
}
