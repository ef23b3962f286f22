package models

import (
	"testing"
	"time"

	"github.com/google/uuid"
)

func TestASkewedClockFollowsTheDatabases(t *testing.T) {
	for _, skew := range []time.Duration{-time.Hour, 0, time.Hour} {
		truth := time.Date(2030, time.January, 1, 12, 0, 0, 0, time.UTC)
		c := clock{local: func() time.Time { return truth.Add(skew) }}
		// The second reading is that of a process which froze before it had the answer.
		for _, takes := range []time.Duration{time.Millisecond, time.Minute} {
			err := c.follow(func() (time.Time, error) {
				read := truth
				truth = truth.Add(takes)
				return read, nil
			})
			if off := c.now().Sub(truth).Abs(); err != nil || off > time.Millisecond {
				t.Errorf("a clock that was off by %v is off by %v: %v", skew, off, err)
			}
		}
		first := c.newID()
		id := uuid.MustParse(first)
		if made := time.Unix(id.Time().UnixTime()); id.Version() != 7 || made.Sub(truth).Abs() > time.Millisecond {
			t.Errorf("%s is dated %v at %v", id, made, truth)
		}
		if truth = truth.Add(-time.Second); c.newID() <= first {
			t.Error("IDs fell when the clock was put back")
		}
	}
}
