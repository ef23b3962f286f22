package simcloud

import (
	"slices"
	"sync"
)

// A Call is a request that reached the cloud, whatever became of it.
type Call struct {
	Service string
	Method  string
	// Path is the whole path, such as /compute/v2.1/servers.
	Path  string
	Query string
}

const keptCalls = 20_000

// callLog is a ring of the latest calls.
type callLog struct {
	mu     sync.Mutex
	calls  []Call
	oldest int
	count  int
}

func (l *callLog) add(c Call) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.count++; len(l.calls) < keptCalls {
		l.calls = append(l.calls, c)
		return
	}
	l.calls[l.oldest] = c
	l.oldest = (l.oldest + 1) % keptCalls
}

// Calls returns the calls since the cloud started, oldest first: the latest 20,000 at most.
func (c *Cloud) Calls() []Call {
	l := &c.calls
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Concat(l.calls[l.oldest:], l.calls[:l.oldest])
}

// CallsSince returns those of Calls that came after the first n, and how many have come in all.
func (c *Cloud) CallsSince(n int) (calls []Call, count int) {
	l := &c.calls
	l.mu.Lock()
	defer l.mu.Unlock()
	for i := max(n, l.count-len(l.calls)); i < l.count; i++ {
		calls = append(calls, l.calls[i%keptCalls])
	}
	return calls, l.count
}
