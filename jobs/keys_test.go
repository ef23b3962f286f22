package jobs_test

import (
	"log/slog"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestTheRingRotatesOnScheduleUnderARequest(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const every = time.Minute
		p := jobstest.On(t, store)
		p.Drain()
		engine := jobs.New(p.Store.Store, nil, nil, nil, jobs.Options{RotateKeysEvery: every, Log: slog.New(slog.DiscardHandler)})
		drain := func() {
			for waiting := p.Jobs(); len(waiting) > 0; waiting = p.Jobs() {
				if chore, _ := waiting[0].Args.(queue.ChoreJob); chore.Task != models.TaskKeys {
					p.Work(waiting[0])
				} else if err := engine.Work(t.Context(), waiting[0].ID, chore); err != nil {
					t.Fatal(err)
				}
			}
		}
		p.MustWrite(t, func(tx *models.Tx) error { tx.WantKeysTended(); return nil })
		request := p.Apply(network(), server("web", func(s *spec.Server) { s.UserData = "hunter2" }))
		for range 7 {
			p.Clock.Step(every / 2)
			drain()
		}
		p.Succeed(request)
		ring, err := p.Read(t.Context()).RingStatus(every)
		events := p.Dump(t, "events")
		if err != nil || len(ring.Keys) != 2 || strings.Count(events, "keys.rotated") != 3 || strings.Count(events, "keys.dropped") != 3 {
			t.Errorf("the ring is %+v (error %v), after:\n%s", ring, err, events)
		}
		if got := p.Resource("web").Spec.(*spec.Server).UserData; got != "hunter2" {
			t.Errorf("the user data is %q", got)
		}
	})
}
