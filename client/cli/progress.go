package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/slipway-portal/slipway/client"
)

const (
	barWidth    = 24
	mostAtWork  = 10
	frameLength = 100 * time.Millisecond
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// progress tells a request's story: a line for each resource that settles and for each trouble and,
// on a terminal, a footer with what is under way.
type progress struct {
	notes *screen

	mu      sync.Mutex
	request *client.Request
	// atWork has the latest news of each resource that has not settled.
	atWork map[string]string
	// seen has, by request, the last event that has been told.
	seen    map[string]int64
	trouble string
	// readAt is when request was read. toldLeft and toldOverdue keep a pipe to one line for each.
	readAt                time.Time
	toldLeft, toldOverdue bool
}

func newProgress(notes *screen, request *client.Request) *progress {
	p := &progress{notes: notes, atWork: map[string]string{}, seen: map[string]int64{}}
	p.update(request)
	return p
}

func (p *progress) tell(at time.Time, text string) {
	p.notes.line("%6s  %s", span(at.Sub(p.request.CreatedAt)), text)
}

func (p *progress) update(request *client.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.request, p.readAt = request, time.Now()
	if e := request.Estimate; e != nil && !p.notes.live && !p.toldOverdue && (e.Overdue || !p.toldLeft) {
		p.toldLeft, p.toldOverdue = true, e.Overdue
		p.tell(p.readAt, timeLeft(e, 0))
	}
	// Waiting for the cloud, or for another step, is how work goes.
	if w := request.Waiting; w != nil && w.Reason != "cloud" && w.Reason != "dependency" && w.Detail != p.trouble {
		p.trouble = w.Detail
		p.tell(w.Since, "waiting: "+describeWait(w))
	}
}

func (p *progress) hear(event *client.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.seen[event.Request] = event.Seq
	switch subject, what, _ := strings.Cut(event.Type, "."); {
	case subject == "object":
		if _, ok := p.atWork[event.Resource]; ok {
			p.atWork[event.Resource] = event.Message
		}
	case subject == "request":
		if what == "accepted" && event.Request != p.request.ID {
			p.tell(event.Time, event.Message) // its rollback
		} else if what == "approved" {
			p.tell(event.Time, "approved by "+event.Actor)
		}
	case slices.Contains([]string{"pending", "provisioning", "updating", "deleting"}, what):
		p.atWork[event.Resource] = what
	default:
		if what == event.State {
			delete(p.atWork, event.Resource)
		}
		p.tell(event.Time, event.Message)
	}
}

func (p *progress) lastSeen(requestID string) int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.seen[requestID]
}

func (p *progress) footer(frame int) (lines []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	names, width := slices.Sorted(maps.Keys(p.atWork)), 0
	shown := names[:min(len(names), mostAtWork)]
	for _, name := range shown {
		width = max(width, len(name))
	}
	for _, name := range shown {
		lines = append(lines, fmt.Sprintf("%6c  %-*s  %s", spinner[frame%len(spinner)], width, name, p.atWork[name]))
	}
	if len(names) > len(shown) {
		lines = append(lines, fmt.Sprintf("%6s  and %d more", "", len(names)-len(shown)))
	}
	steps := p.request.Progress
	filled := max(0, min(barWidth, barWidth*steps.Done/max(1, steps.Total)))
	bar := fmt.Sprintf("%6s  %s%s  %d of %d steps",
		span(time.Since(p.request.CreatedAt)), strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), steps.Done, steps.Total)
	if left := timeLeft(p.request.Estimate, time.Since(p.readAt)); left != "" {
		bar += ", " + left
	}
	return append(lines, bar)
}

func describeWait(w *client.Waiting) string {
	if w == nil {
		return ""
	}
	return fmt.Sprintf("%s (%s)", w.Detail, w.Reason)
}
