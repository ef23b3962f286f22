package models_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestASieveIsStoredAsItWasReleased(t *testing.T) {
	const want = "88ad06ea5b2111e2"
	if got := fmt.Sprintf("%.8x", sha256.Sum256(models.SieveBits("Web-1 is ready at 10.0.0.7", "Straße"))); got != want {
		t.Errorf("its digest is %s, and not %s: stored sieves would hide what they hold", got, want)
	}
}

// haystack has three blocks of resources and of events, and some of each beyond them.
func haystack(t *testing.T, store storetest.Store) (team *models.Team, resources []*models.Resource) {
	t.Helper()
	team = store.Team(t, "lab")
	for i := range 400 {
		resources = append(resources, &models.Resource{ID: models.NewID(), TeamID: team.ID, Name: fmt.Sprint("vm-", i), Kind: spec.KindServer, Spec: &spec.Server{}})
	}
	resources[3].Description, resources[399].Description = "ПРИВЕТ, Straße", "needle"
	resources[200].Outputs = map[string]string{"id": "5d41402a-bc4b-4a76-b971-9d911017c592"}
	resources[201].TeamID, resources[201].Description = store.Team(t, "other").ID, "needle"
	store.MustWrite(t, func(tx *models.Tx) error {
		next, err := tx.LastSeq()
		for next++; next <= 3100; next++ {
			event := models.Event{TeamID: team.ID, Message: "all is well", Resource: fmt.Sprint("vm-", next/8)}
			if slices.Contains([]int64{1024, 2049, 3072, 3073}, next) {
				event.Message = "a Needle, and a Кнопка"
			}
			tx.Emit(event)
		}
		return errors.Join(err, tx.AddResources(resources))
	})
	return team, resources
}

// findings has what each sort of search finds, a few at a time.
func findings(t *testing.T, db models.Reader, teamID, query string) (found []string) {
	t.Helper()
	listed, err := db.Resources(teamID, models.ResourceFilter{Query: query, Paging: models.Paging{Limit: 3}})
	anywhere, other := db.Search(models.System, query, teamID, models.Paging{Limit: 3})
	err = errors.Join(err, other)
	for _, r := range listed.Items {
		found = append(found, r.Name)
	}
	for _, r := range anywhere.Items {
		found = append(found, r.Team+"/"+r.Name)
	}
	older := models.EventFilter{TeamIDs: []string{teamID}, About: models.About{Query: query}, Limit: 3, Newest: true}
	newer, paging := older, models.Paging{Limit: 3}
	newer.Newest = false
	for range 2 {
		down, _, first := db.Events(older)
		up, _, second := db.Events(newer)
		audit, third := db.Audit(models.System, models.AuditFilter{Query: query}, paging)
		err, paging.Cursor = errors.Join(err, first, second, third), audit.Next
		for _, event := range down {
			found, older.Before = append(found, fmt.Sprint("<", event.Seq)), event.Seq
		}
		for _, event := range up {
			found, newer.After = append(found, fmt.Sprint(">", event.Seq)), event.Seq
		}
		for _, entry := range audit.Items {
			found = append(found, fmt.Sprint("a", entry.Seq))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestSievesChangeNothingThatIsFound(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, resources := haystack(t, store)
		search := func(query string) string {
			return strings.Join(findings(t, store.Read(t.Context()), team.ID, query), " ")
		}
		searchAll := func() map[string]string {
			found := map[string]string{}
			for _, query := range []string{"NEEDLE", "привет STRASSE", "Кнопка", "vm-130", "m-3 needle", "vm", "is well", "9d911017", "5d41402a-bc4b", "99"} {
				if found[query] = search(query); found[query] == "" {
					t.Errorf("%q finds nothing", query)
				}
			}
			return found
		}
		plain := searchAll()
		if want := "vm-399 lab/vm-399 other/vm-201 <3073 <3072 <2049 >1024 >2049 >3072 a3073 a3072 a2049 <1024 >3073 a1024"; plain["NEEDLE"] != want {
			t.Errorf("found %s, want %s", plain["NEEDLE"], want)
		}
		if err := store.Sieve(t.Context()); err != nil {
			t.Fatal(err)
		}
		wantSieves(t, store, 6)
		if diff := cmp.Diff(plain, searchAll()); diff != "" {
			t.Error(diff)
		}

		store.MustWrite(t, func(tx *models.Tx) (err error) {
			for _, r := range resources[:128] {
				r.Description = "reworded-" + r.Name + "."
				err = errors.Join(err, tx.SaveResource(r))
			}
			return err
		})
		if got := search("reworded-vm-5."); !strings.HasPrefix(got, "vm-5 lab/vm-5 <47 ") {
			t.Errorf("new words find %s", got)
		}
		// The first block of resources is now empty, and pruning takes the first of events.
		store.Clock.Step(time.Hour)
		for range 3 {
			if _, err := store.Prune(t.Context(), time.Minute); err != nil {
				t.Fatal(err)
			}
		}
		wantSieves(t, store, 4)
	})
}

func wantSieves(t *testing.T, store storetest.Store, want int) {
	t.Helper()
	if got, err := store.Count(t.Context(), "sieves"); got != want || err != nil {
		t.Errorf("there are %d sieves, and not %d: %v", got, want, err)
	}
}

func TestABlockOfEventsCallsForSieving(t *testing.T) {
	store := storetest.SQLite(t)
	for want := range 2 {
		store.MustWrite(t, func(tx *models.Tx) error {
			for range 600 {
				tx.Emit(models.Event{})
			}
			return nil
		})
		if got, err := store.Count(t.Context(), "chores WHERE task = 'sieve'"); got != want || err != nil {
			t.Errorf("there are %d chores, and not %d: %v", got, want, err)
		}
	}
}
