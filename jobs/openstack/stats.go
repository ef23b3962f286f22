package openstack

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Latencies are those of a service's latest calls, and of no more than this many.
const keptLatencies = 512

// callMeter remembers one service's recent calls, in a fixed amount of memory.
type callMeter struct {
	mu sync.Mutex
	// slots and latencies are rings.
	slots     [infra.CallSlots]callSlot
	latencies [keptLatencies]callLatency
	ended     int
	streak    int
	lastError string
	open      map[*time.Time]bool
}

type callSlot struct {
	number int64
	infra.CallCount
}

type callLatency struct {
	slot int64
	took time.Duration
}

func slotNumber(t time.Time) int64 { return t.UnixNano() / int64(infra.CallSlot) }

func (c *Cloud) meter(service infra.Service) *callMeter {
	if service == infra.Identity {
		service = "" // with the sign-ins
	}
	stored, ok := c.meters.Load(service)
	if !ok {
		stored, _ = c.meters.LoadOrStore(service, &callMeter{open: map[*time.Time]bool{}})
	}
	return stored.(*callMeter)
}

// measure notes that an exchange has begun. Call what it returns with the outcome.
func (c *Cloud) measure(req request) func(error) {
	m, begun := c.meter(req.service), c.now()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.open[&begun] = true
	return func(err error) {
		now := c.now()
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.open, &begun)
		if !errors.Is(err, context.Canceled) { // our giving up says nothing of the service
			m.record(now, now.Sub(begun), serviceFailure(req, Classify(err)))
		}
	}
}

// serviceFailure returns the problem if it is the service's own, and else nil: one that refuses is working.
func serviceFailure(req request, problem *Error) *Error {
	switch {
	case problem == nil || problem.Class != Unknown && problem.Class != Unavailable:
		return nil
	case req.choices && problem.Status == http.StatusNotFound: // discovery tries addresses that may not exist
		return nil
	default:
		return problem
	}
}

func (m *callMeter) record(now time.Time, took time.Duration, failure *Error) {
	number := slotNumber(now)
	slot := &m.slots[number%infra.CallSlots]
	if slot.number != number {
		*slot = callSlot{number: number}
	}
	slot.Calls++
	m.latencies[m.ended%keptLatencies] = callLatency{number, took}
	m.ended++
	if failure == nil {
		m.streak = 0
		return
	}
	slot.Errors++
	m.streak, m.lastError = m.streak+1, failure.Error()
}

// Stats sums up this process's recent calls to a service, in all regions. Keystone is "".
func (c *Cloud) Stats(service infra.Service) infra.CallStats {
	m, now := c.meter(service), c.now()
	m.mu.Lock()
	defer m.mu.Unlock()
	stats := infra.CallStats{Open: len(m.open)}
	for begun := range m.open {
		stats.OldestOpen = max(stats.OldestOpen, now.Sub(*begun))
	}
	first := slotNumber(now) - infra.CallSlots + 1
	for _, slot := range m.slots {
		if i := slot.number - first; i >= 0 && i < infra.CallSlots {
			stats.Slots[i] = slot.CallCount
			stats.Calls, stats.Errors = stats.Calls+slot.Calls, stats.Errors+slot.Errors
		}
	}
	if stats.Errors > 0 {
		stats.Streak, stats.LastError = m.streak, m.lastError
	}
	var took []time.Duration
	for _, latency := range m.latencies {
		if latency.slot >= first {
			took = append(took, latency.took)
		}
	}
	if slices.Sort(took); len(took) > 0 {
		stats.Median, stats.P95 = took[len(took)/2], took[len(took)*95/100]
	}
	return stats
}
