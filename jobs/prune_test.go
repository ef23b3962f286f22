package jobs_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestOldHistoryGoesAndWhatIsLeftStillWorks(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const keep = 30 * 24 * time.Hour
		p := jobstest.On(t, store)
		prune := func() {
			t.Helper()
			for found := true; found; {
				var err error
				if found, err = store.Prune(t.Context(), keep); err != nil {
					t.Fatal(err)
				}
			}
		}
		stored := func(table, id string) bool { return strings.Contains(store.Dump(t, table), id) }
		public := func(s *spec.Server) { s.PublicIP = true }

		p.Succeed(p.Apply(network()))
		outdone := p.Succeed(p.Apply(server("vm", nil)))
		current := p.Succeed(p.Apply(server("vm", public)))
		labelled := server("passing", public)
		labelled.Labels = map[string]string{"env": "test"}
		made := p.Succeed(p.Apply(labelled, server("kept", nil)))
		passing, kept := p.Resource("passing").ID, p.Resource("kept").ID
		p.Succeed(p.Delete("passing"))
		p.Succeed(p.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "kept"}}, Keep: true}))
		prune()
		if !stored("requests", outdone.ID) || !stored("resources", passing) {
			t.Fatal("young history is gone")
		}

		p.Clock.Step(keep + time.Hour)
		prune()
		for _, table := range []string{"resources", "objects", "links", "terms", "changes", "steps", "stretches", "reservations"} {
			if stored(table, passing) {
				t.Errorf("%s still tells of the deleted server", table)
			}
		}
		if stored("requests", outdone.ID) || stored("requests", made.ID) {
			t.Error("a request that nothing rests on is left")
		}
		if !stored("requests", current.ID) || !stored("objects", kept) || !stored("stretches", p.Resource("vm").ID) {
			t.Error("the server's last request or its use is gone, or the tombstone of the one that was kept")
		}
		p.Succeed(p.Apply(server("vm", nil), server("passing", nil)))
		p.Succeed(p.Delete("vm", "passing"))
	})
}
