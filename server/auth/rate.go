package auth

import (
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// Rate is how fast each token and each person may call. Its zero value is no limit.
type Rate struct {
	PerSecond float64
	Burst     int
}

// A meter holds a bucket for each recent caller. It is this process's own: sharing it would cost
// the database a write for each call, which is the load that it is there to prevent.
type meter struct {
	Rate
	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	swept   time.Time
}

// take counts a call and returns 0, or returns how long its sender must wait. A refused call costs nothing.
func (m *meter) take(caller string, now time.Time) time.Duration {
	if m.PerSecond == 0 {
		return 0
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if now.Sub(m.swept) > time.Minute {
		m.swept = now
		maps.DeleteFunc(m.buckets, func(_ string, bucket *rate.Limiter) bool { return bucket.TokensAt(now) >= float64(m.Burst) })
	}
	bucket := m.buckets[caller]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(m.PerSecond), m.Burst)
		m.buckets[caller] = bucket
	}
	if bucket.AllowN(now, 1) {
		return 0
	}
	return max(time.Duration((1-bucket.TokensAt(now))/m.PerSecond*float64(time.Second)), 1)
}
