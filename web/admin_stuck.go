package web

import (
	"slices"
	"strconv"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// Beside other causes, a cause shows this many of its requests.
const stallsInBrief = 8

type stuckView struct {
	frame
	*models.Trouble
	after time.Duration
	// causes are those on show: all, or the one that is chosen, of which next is the next page.
	causes []shownCause
	chosen bool
	next   string
	// done says what the last action did, and control holds its refusal.
	done    string
	control *form
}

type shownCause struct {
	*models.Cause
	shown []*models.Stall
}

func (s *site) stuck(v *visit) error { return s.showStuck(v, newForm(nil)) }

func (s *site) showStuck(v *visit, control *form) error {
	view := stuckView{frame: v.frame, after: s.Monitor.StuckAfter, control: control}
	if count, err := strconv.Atoi(v.Query("count")); err == nil && remedyNamed(v.Query("done")) != nil {
		view.done = remedyNamed(v.Query("done")).outcome(count)
	}
	err := s.Store.Snapshot(v.ctx, func(db models.Reader) (err error) {
		if view.Trouble, err = db.Trouble(s.Monitor); err != nil {
			return err
		}
		view.choose(v.Query("cause"), v.Query("cursor"))
		var stalls []*models.Stall
		for _, cause := range view.causes {
			stalls = append(append(stalls, cause.Stalls[0]), cause.shown...)
		}
		return db.DescribeStalls(stalls)
	})
	if err != nil {
		return err
	}
	return v.show(control.status(), "Stuck requests", stuckPage(view))
}

// choose picks the requests to show. Once the chosen cause is over, the page has all the others.
func (v *stuckView) choose(causeID, cursor string) {
	if cause := causeWithID(v.Causes, causeID); cause != nil {
		start, _ := strconv.Atoi(cursor)
		if start < 0 || start >= len(cause.Stalls) {
			start = 0
		}
		end := min(start+rowsPerPage, len(cause.Stalls))
		if v.chosen, v.causes = true, []shownCause{{cause, cause.Stalls[start:end]}}; end < len(cause.Stalls) {
			v.next = strconv.Itoa(end)
		}
		return
	}
	for _, cause := range v.Causes {
		v.causes = append(v.causes, shownCause{cause, cause.Stalls[:min(stallsInBrief, len(cause.Stalls))]})
	}
}

func causeWithID(causes []*models.Cause, id string) *models.Cause {
	if i := slices.IndexFunc(causes, func(c *models.Cause) bool { return c.ID() == id }); i >= 0 {
		return causes[i]
	}
	return nil
}

func (c shownCause) tone() tone {
	switch {
	case c.Reason == models.ReasonPaused:
		return info
	case c.Stuck > 0:
		return bad
	default:
		return warn
	}
}

func (c shownCause) icon() string {
	switch c.Reason {
	case models.ReasonBackoff:
		return "retry"
	case models.ReasonCredentials:
		return "key"
	case models.ReasonPaused:
		return "stopped"
	case models.ReasonQuota, models.ReasonBlocked:
		return "alert"
	default:
		return "clock"
	}
}
