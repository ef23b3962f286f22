package simcloud

import (
	"net/http"
	"regexp"
	"slices"
	"sync"
	"time"
)

// An Effect is what a [Fault] does to a call.
type Effect int

const (
	// FailBefore answers with the fault's status (503 by default), and the work is not done.
	FailBefore Effect = iota
	// FailAfter does the work, then answers with the fault's status (503 by default).
	FailAfter
	// DropReply does the work, then hangs up.
	DropReply
	// Hang holds the call. If the client leaves, the work is not done; if the fault is removed,
	// the call goes on as usual.
	Hang
	// HangAfter does the work, then holds the answer until the client leaves or the fault is removed.
	HangAfter
	// LandLate answers with the fault's status (504 by default), and does the work once the clock
	// has moved on by the fault's delay.
	LandLate
	// ExpireTokens ends every token issued so far, just before the call is served.
	ExpireTokens
)

// A Fault makes matching calls go wrong. An empty Service, Method or Path matches every call.
type Fault struct {
	Service string
	Method  string
	// Path is a regular expression, searched for in [Call.Path].
	Path string
	// Skip is how many matching calls pass before the first is hit.
	Skip int
	// Times is how many calls are hit; 0 hits all until the fault is removed.
	Times int

	Effect Effect
	// Status, Body and Header are the answer of FailBefore, FailAfter and LandLate.
	// The default body is the HTML page of a proxy.
	Status int
	Body   string
	Header http.Header
	// Delay is how late a LandLate call lands.
	Delay time.Duration
}

// Inject arms a fault until remove is called. Of the faults that match a call, the oldest hits it.
// Faults are not saved. Inject panics if f.Path is not a regular expression.
func (c *Cloud) Inject(f Fault) (remove func()) {
	armed := &armedFault{Fault: f, path: regexp.MustCompile(f.Path), removed: make(chan struct{})}
	c.faults.mu.Lock()
	defer c.faults.mu.Unlock()
	c.faults.armed = append(c.faults.armed, armed)
	return func() { c.faults.remove(armed) }
}

type armedFault struct {
	Fault
	path    *regexp.Regexp
	seen    int
	removed chan struct{}
}

func (f *armedFault) matches(c Call) bool {
	return (f.Service == "" || f.Service == c.Service) && (f.Method == "" || f.Method == c.Method) &&
		f.path.MatchString(c.Path)
}

type faults struct {
	mu    sync.Mutex
	armed []*armedFault // a spent fault stays, as calls may still hang on it
}

// hit returns the fault that a call suffers, or nil.
func (fs *faults) hit(c Call) *armedFault {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.armed {
		if !f.matches(c) {
			continue
		}
		f.seen++
		if f.seen > f.Skip && (f.Times == 0 || f.seen <= f.Skip+f.Times) {
			return f
		}
	}
	return nil
}

func (fs *faults) remove(f *armedFault) {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	if i := slices.Index(fs.armed, f); i >= 0 {
		fs.armed = slices.Delete(fs.armed, i, i+1)
		close(f.removed)
	}
}

func (fs *faults) clear() {
	fs.mu.Lock()
	defer fs.mu.Unlock()
	for _, f := range fs.armed {
		close(f.removed)
	}
	fs.armed = nil
}
