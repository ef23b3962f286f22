package infra

import "time"

// Calls are counted in CallSlots slots of CallSlot each, and then forgotten.
const (
	CallSlot   = 10 * time.Second
	CallSlots  = 30
	CallWindow = CallSlots * CallSlot
)

// CallCount counts calls that are over. An error is the service's own failure, and never a refusal.
type CallCount struct{ Calls, Errors int }

// CallStats sums up this process's calls to one service in the last CallWindow.
type CallStats struct {
	CallCount
	// Slots has the oldest first.
	Slots [CallSlots]CallCount
	// Median and P95 are latencies.
	Median, P95 time.Duration
	// Streak is how many of the latest calls were errors, and LastError is what the last error said.
	Streak    int
	LastError string
	// Open counts the calls that are still unanswered, the oldest of them for OldestOpen.
	Open       int
	OldestOpen time.Duration
}

// ErrorRate is the share of calls that were errors, from 0 to 1.
func (c CallCount) ErrorRate() float64 { return float64(c.Errors) / float64(max(c.Calls, 1)) }
