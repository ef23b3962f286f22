package models_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestPruningKeepsWhatIsYoungOrStillNeeded(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const day = 24 * time.Hour
		team := store.Team(t, "shop")
		prune := func(keep time.Duration) (rounds int) {
			t.Helper()
			for found := true; found; rounds++ {
				var err error
				if found, err = store.Prune(t.Context(), keep); err != nil {
					t.Fatal(err)
				}
			}
			return rounds
		}
		left := func(want ...string) {
			t.Helper()
			events, _, err := store.Read(t.Context()).Events(models.EventFilter{AllTeams: true})
			if err != nil || !slices.EqualFunc(events, want, func(e models.Event, message string) bool { return e.Message == message }) {
				t.Fatalf("left %+v (error %v), want %q", events, err, want)
			}
		}
		write := func(name string) {
			store.MustWrite(t, func(tx *models.Tx) error {
				tx.Emit(models.Event{Type: "test", Message: name})
				_, _, err := tx.Once(models.System, models.Idempotency{Key: name + "-key", Digest: "d"}, func() (string, error) { return "", nil })
				return err
			})
		}
		store.MustWrite(t, func(tx *models.Tx) error {
			request := &models.Request{ID: models.NewID(), TeamID: team.ID, StatusKey: "key"}
			tx.Emit(models.Event{Type: "request.accepted", RequestID: request.ID, Message: "unfinished"})
			for range 1500 {
				tx.Emit(models.Event{Type: "test"})
			}
			// Nothing works these webhooks' deliveries, so nothing is connected to.
			for _, name := range []string{"kept", "deleted"} {
				webhook, err := tx.CreateWebhook(models.System, team, models.WebhookChange{Name: &name, URL: new("https://hooks.invalid"), Events: &[]string{"pool.*"}}, nil)
				if err == nil {
					_, err = tx.TestWebhook(models.System, team, webhook.ID)
				}
				if err == nil && name == "deleted" {
					err = tx.DeleteWebhook(models.System, team, webhook.ID)
				}
				if err != nil {
					return err
				}
			}
			return tx.AddRequest(request, nil)
		})
		write("old")
		store.Clock.Step(31 * day)
		write("young")
		write("newest")

		prune(0)
		if receipts := store.Dump(t, "receipts"); strings.Contains(receipts, "old-key") || !strings.Contains(receipts, "young-key") {
			t.Errorf("the receipts are %s", receipts)
		}
		if log := store.Dump(t, "deliveries"); strings.Contains(log, "webhook deleted") || !strings.Contains(log, "webhook kept") {
			t.Errorf("want only the pending delivery, got %s", log)
		}
		if rounds := prune(30 * day); rounds != 3 {
			t.Errorf("it took %d rounds, want two batches and an empty one", rounds)
		}
		left("unfinished", "young", "newest")
		store.Clock.Step(31 * day)
		prune(30 * day)
		left("unfinished", "newest")
	})
}
