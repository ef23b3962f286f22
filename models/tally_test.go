package models_test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestTalliesAndTermsEqualARecount(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, dice := store.Team(t, "lab"), rand.New(rand.NewPCG(1, 2))
		var live []*models.Resource
		for step := range 150 {
			store.MustWrite(t, func(tx *models.Tx) error {
				s := []spec.Spec{&spec.Server{}, &spec.Identity{}, &spec.Database{}}[dice.IntN(3)]
				r, isNew := &models.Resource{ID: models.NewID(), TeamID: team.ID, Name: fmt.Sprint("r", step), Kind: s.Kind(), Spec: s}, step%5 == 0 || len(live) == 0
				if !isNew {
					r = live[dice.IntN(len(live))]
				}
				switch dice.IntN(9) {
				case 0, 1:
					r.State = models.ResourceStates[dice.IntN(3)]
				case 2, 3:
					r.Uses = []spec.Usage{nil, {"vcpus": 1}, {"vcpus": 2}}[dice.IntN(3)]
				case 4, 5:
					r.Labels = []map[string]string{nil, {"env": `"é"`}, {"env": "", "tier": "db"}}[dice.IntN(3)]
				case 6:
					r.Identity = "r0"
				case 7:
					r.Region = "two"
				case 8:
					r.RemovedAt = &tx.Now
				}
				if isNew {
					live = append(live, r)
					return tx.AddResources([]*models.Resource{r})
				}
				return tx.SaveResource(r)
			})
			live = slices.DeleteFunc(live, func(r *models.Resource) bool { return r.RemovedAt != nil })
		}

		db, recounted, ledger := store.Read(t.Context()), map[[2]any]int{}, models.Ledger{}
		labelled := map[string][]string{"env": nil, `env="é"`: nil, "env=": nil, "tier=db": nil}
		for _, r := range live {
			recounted[[2]any{r.Kind, r.State}]++
			ledger.Add(models.ProjectOf(r.Kind, r.Name, r.Identity), r.Uses, 1)
			for key, value := range r.Labels {
				labelled[key], labelled[key+"="+value] = append(labelled[key], r.Name), append(labelled[key+"="+value], r.Name)
			}
		}
		counts, err := db.CountResources(team.ID)
		counted := map[[2]any]int{}
		for _, c := range counts {
			counted[[2]any{c.Kind, c.State}] = c.Count
		}
		if err != nil || !maps.Equal(counted, recounted) {
			t.Errorf("counted %v, %v; want %v", counted, err, recounted)
		}
		if got, err := db.TeamLedger(team.ID); err != nil || !maps.EqualFunc(got, ledger, maps.Equal) {
			t.Errorf("the ledger is %v, %v; want %v", got, err, ledger)
		}
		for label, want := range labelled {
			page, err := db.Resources(team.ID, models.ResourceFilter{Labels: []string{label}})
			var got []string
			for _, r := range page.Items {
				got = append(got, r.Name)
			}
			if slices.Sort(want); err != nil || len(want) == 0 || !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				t.Errorf("%s selects %v, %v; want %v", label, got, err, want)
			}
		}
	})
}

func TestRequestsAndEventsAreFoundByCommonAndRareLabelsAlike(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "lab")
		var resources []*models.Resource
		for i := range 250 {
			resources = append(resources, &models.Resource{
				ID: models.NewID(), TeamID: team.ID, Name: fmt.Sprint("r", i), Kind: spec.KindServer, Spec: &spec.Server{}, Labels: map[string]string{"common": ""},
			})
		}
		resources[0].Labels, resources[1].Labels["rare"], resources[1].RemovedAt = nil, "", new(store.Now())
		store.MustWrite(t, func(tx *models.Tx) error {
			for _, r := range resources[:3] {
				tx.Emit(models.Event{TeamID: team.ID, Resource: r.Name, Message: r.Name})
			}
			return tx.AddResources(resources)
		})
		for _, r := range resources[:3] {
			id := models.NewID()
			request := &models.Request{ID: id, StatusKey: id, TeamID: team.ID, CreatedBy: r.Name, Changes: []*models.Change{{RequestID: id, ResourceID: r.ID, Name: r.Name}}}
			store.MustWrite(t, func(tx *models.Tx) error {
				err := tx.AddRequest(request, nil)
				tx.Emit(models.Event{TeamID: team.ID, RequestID: request.ID, Message: "for " + r.Name})
				return err
			})
		}
		for _, test := range []struct {
			about models.About
			want  string
		}{
			{models.About{Kind: spec.KindServer}, "[r0 r1 r2 for r0 for r1 for r2 by r2 by r1 by r0]"},
			{models.About{Kind: spec.KindServer, Labels: []string{"common"}}, "[r1 r2 for r1 for r2 by r2 by r1]"},
			{models.About{Labels: []string{"common", "rare"}}, "[r1 for r1 by r1]"},
			{models.About{Labels: []string{"common"}, Query: "r2"}, "[r2 for r2 by r2]"},
			{models.About{Kind: spec.KindVolume, Labels: []string{"common"}}, "[]"},
		} {
			db := store.Read(t.Context())
			events, _, err := db.Events(models.EventFilter{TeamIDs: []string{team.ID}, About: test.about})
			requests, other := db.Requests(models.RequestFilter{TeamID: team.ID, About: test.about})
			var got []string
			for _, event := range events {
				got = append(got, event.Message)
			}
			for _, request := range requests.Items {
				got = append(got, "by "+request.CreatedBy)
			}
			if err := cmp.Or(err, other); err != nil || fmt.Sprint(got) != test.want {
				t.Errorf("%+v: got %v, %v; want %s", test.about, got, err, test.want)
			}
		}
	})
}
