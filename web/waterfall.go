package web

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// The time axis is cut into this many parts.
const axisParts = 4

// waterfall is a request's steps on one time axis.
type waterfall struct {
	start, end time.Time
	// length is that of the axis: a round figure, so that it seldom changes.
	length  time.Duration
	running bool
	groups  []*barGroup
}

// barGroup is the steps of one resource.
type barGroup struct {
	*models.Change
	bars []*bar
}

type bar struct {
	*models.Step
	// after is the steps that had to end before this one could start.
	after []*bar
	// depth is the length of the longest chain of steps that ends in this one.
	depth int
}

func loadWaterfall(db models.Reader, request *models.Request, now time.Time) (waterfall, error) {
	steps, err := db.Steps(request.ID)
	if err != nil {
		return waterfall{}, err
	}
	var ids []string
	for _, step := range steps {
		ids = append(ids, step.ObjectID)
	}
	edges, err := db.EdgesFrom(ids)
	return newWaterfall(request, steps, edges, now), err
}

func newWaterfall(request *models.Request, steps []*models.Step, edges []models.Edge, now time.Time) waterfall {
	w := waterfall{start: request.StartedAt(), end: *cmp.Or(request.FinishedAt, &now), running: !request.Ended()}
	w.length = axisLength(w.end.Sub(w.start))
	bars, byResource := map[string]*bar{}, map[string][]*bar{}
	for _, step := range steps {
		bars[step.ObjectID] = &bar{Step: step}
		byResource[step.ResourceID] = append(byResource[step.ResourceID], bars[step.ObjectID])
	}
	for _, edge := range edges {
		user, used := bars[edge.ObjectID], bars[edge.TargetID]
		switch {
		case used == nil:
		case used.Verb != models.VerbDelete, edge.Kind == models.EdgePartOf: // a part goes with its whole
			user.after = append(user.after, used)
		case edge.Kind == models.EdgeNeeds: // deletion runs the other way
			used.after = append(used.after, user)
		}
	}
	groups := map[string]*barGroup{}
	for _, change := range request.Changes {
		if group := groups[change.ResourceID]; group != nil {
			group.Change = change // it has joined again, and its bars show the last that is done to it
		} else if bars := byResource[change.ResourceID]; bars != nil {
			groups[change.ResourceID] = &barGroup{change, bars}
			w.groups = append(w.groups, groups[change.ResourceID])
		}
	}
	// By dependency and not by time, so that no row moves while it is being watched.
	rank := func(g *barGroup) int {
		// A pool's servers come in the order in which they join, and then the endpoints that follow them.
		if i := slices.Index([]spec.Kind{spec.KindServer, spec.KindEndpoint}, g.Kind); i >= 0 && g.Along && request.Action != models.ActionDelete {
			return len(steps) + 1 + i
		}
		return deepest(g.bars)
	}
	slices.SortStableFunc(w.groups, func(a, b *barGroup) int { return cmp.Compare(rank(a), rank(b)) })
	return w
}

func deepest(bars []*bar) (depth int) {
	for _, b := range bars {
		if b.depth == 0 {
			b.depth = 1 // which also ends a cycle
			b.depth += deepest(b.after)
		}
		depth = max(depth, b.depth)
	}
	return depth
}

func axisLength(needed time.Duration) time.Duration {
	const s, m, h = time.Second, time.Minute, time.Hour
	for _, part := range []time.Duration{s / 4, s / 2, s, 3 * s / 2, 5 * s / 2, 5 * s, 10 * s, 15 * s, 30 * s, m, 2 * m, 5 * m, 10 * m, 30 * m} {
		if part*axisParts >= needed {
			return part * axisParts
		}
	}
	return needed.Truncate(h*axisParts) + h*axisParts
}

// redrawAfter is in milliseconds: about the time in which a bar visibly grows, and more for a big request.
func (w waterfall) redrawAfter() int64 {
	return min(time.Second+w.length/200+time.Duration(len(w.groups))*20*time.Millisecond, time.Minute).Milliseconds()
}

// share is a duration as a length on the axis.
func (w waterfall) share(d time.Duration) string {
	return fmt.Sprintf("%.2f%%", 100*max(d, 0).Seconds()/w.length.Seconds())
}

// extent is how long a step waited for others, and how long it has been worked on.
func (w waterfall) extent(b *bar) (waited, worked time.Duration) {
	end := *cmp.Or(b.FinishedAt, &w.end)
	start := *cmp.Or(b.StartedAt, &end)
	return start.Sub(w.start), end.Sub(start)
}

func (b *bar) state() string {
	switch {
	case b.Outcome != "":
		return string(b.Outcome)
	case b.StartedAt == nil:
		return "waiting"
	default:
		return "running"
	}
}

func (b *bar) look() look {
	if b.Outcome == "" && b.Object.Waiting.Troubled() {
		return look{warn, "alert"}
	}
	return lookOf(b.state())
}

// trouble is the cloud's account of why the step has failed, or is held up.
func (b *bar) trouble() string {
	switch {
	case b.Outcome == models.StepFailed && b.Object.Failure != nil:
		return b.Object.Failure.Message
	case b.Outcome == "" && b.Object.Waiting.Troubled():
		return b.Object.Waiting.Detail
	default:
		return ""
	}
}

// awaited names the step that holds this one up or, once none does, the one that did so longest.
func (b *bar) awaited() string {
	var last *bar
	for _, other := range b.after {
		if last == nil || other.FinishedAt == nil || last.FinishedAt != nil && other.FinishedAt.After(*last.FinishedAt) {
			last = other
		}
	}
	switch {
	case last == nil:
		return ""
	case last.ResourceID == b.ResourceID:
		return "the " + last.Object.Label
	default:
		return last.Object.Title()
	}
}
