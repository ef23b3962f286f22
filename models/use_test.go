package models_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestUseIsCutByTheCalendarOfAZone(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		ours, theirs := store.Team(t, "ours"), store.Team(t, "theirs")
		vm := &models.Resource{ID: "1", TeamID: ours.ID, Name: "vm", Kind: spec.KindServer, Owner: "=cmd()"}
		disk := &models.Resource{ID: "2", TeamID: theirs.ID, Name: "disk", Kind: spec.KindVolume, Owner: "admin"}
		meter := func(at string, r *models.Resource, use spec.Usage) {
			moment, _ := time.Parse(time.RFC3339, at)
			store.Clock.Step(moment.Sub(store.Now()))
			store.MustWrite(t, func(tx *models.Tx) error { return tx.Meter(r, use) })
		}
		// Berlin's clocks go forward on the 25th, which has 23 hours.
		meter("2040-03-23T12:00:00+01:00", vm, spec.Usage{"vcpus": 1})
		meter("2040-03-24T23:54:00+01:00", vm, spec.Usage{"vcpus": 2})
		meter("2040-03-26T00:06:00+02:00", vm, nil)
		meter("2040-03-26T01:00:00+02:00", disk, spec.Usage{"volume_gb": 10})
		store.Clock.Step(2 * time.Hour)

		report := func(teamID string, by models.UseSplit) []string {
			query, err := models.UseAsk{From: "2040-03-24", To: "2040-03-31", Zone: "Europe/Berlin", Step: "day"}.Query(teamID, store.Now())
			var text strings.Builder
			if err == nil {
				file := models.UseFile{Query: query, By: by, Prices: spec.Prices{Hourly: map[string]float64{"vcpus": 0.5}, Currency: "EUR"}}
				err = file.Write(&text, store.Read(t.Context()))
			}
			if err != nil {
				t.Fatal(err)
			}
			heaviest, err := store.Read(t.Context()).HeaviestUses(query, models.UseByResource, map[string]float64{"vcpus": 0.5}, 1)
			if err != nil || heaviest[0].Resource != "vm" {
				t.Fatalf("the heaviest is %v, %v", heaviest, err)
			}
			return strings.Fields(text.String())[1:]
		}
		if diff := cmp.Diff([][]string{{
			"2040-03-24T00:00:00+01:00,2040-03-25T00:00:00+01:00,0,24.1,0,0,0,0,0,12.05,EUR",
			"2040-03-25T00:00:00+01:00,2040-03-26T00:00:00+02:00,0,46,0,0,0,0,0,23,EUR",
			"2040-03-26T00:00:00+02:00,2040-03-26T03:00:00+02:00,0,0.2,0,0,0,0,0,0.1,EUR",
		}, {
			"2040-03-24T00:00:00+01:00,2040-03-26T00:06:00+02:00,ours,vm,server,,'=cmd(),0,70.3,0,0,0,0,0,35.15,EUR",
		}, {
			"2040-03-24T00:00:00+01:00,2040-03-26T00:06:00+02:00,ours,0,70.3,0,0,0,0,0,35.15,EUR",
			"2040-03-26T01:00:00+02:00,2040-03-26T03:00:00+02:00,theirs,0,0,0,20,0,0,0,0,EUR",
		}, {
			"2040-03-24T00:00:00+01:00,2040-03-24T23:54:00+01:00,ours,vm,server,,'=cmd(),0,23.9,0,0,0,0,0,11.95,EUR",
			"2040-03-24T23:54:00+01:00,2040-03-26T00:06:00+02:00,ours,vm,server,,'=cmd(),0,46.4,0,0,0,0,0,23.2,EUR",
		}}, [][]string{
			report(ours.ID, models.UseByTime), report(ours.ID, models.UseByResource), report("", models.UseByTeam), report(ours.ID, models.UseByInterval),
		}); diff != "" {
			t.Error(diff)
		}
	})
}

func TestUseFromShiftsEqualsThatFromStretches(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		teams, dice := []*models.Team{store.Team(t, "ours"), store.Team(t, "theirs")}, rand.New(rand.NewPCG(1, 2))
		resources, began := make([]models.Resource, 6), store.Now()
		someTime := func(most time.Duration) time.Duration {
			return time.Duration(dice.Int64N(int64(most))).Truncate([]time.Duration{time.Millisecond, 15 * time.Minute}[dice.IntN(2)])
		}
		for range 60 {
			store.Clock.Step(someTime(20 * time.Minute))
			i, use := dice.IntN(len(resources)), spec.Usage{}
			for _, k := range dice.Perm(len(models.MeteredKeys))[:3*dice.IntN(3)] {
				use[models.MeteredKeys[k]] = float64(dice.IntN(8)+1) / 2
			}
			r := &resources[i]
			r.ID, r.Name, r.TeamID = fmt.Sprint(i), fmt.Sprint("r", i), teams[i%2].ID
			store.MustWrite(t, func(tx *models.Tx) error { return tx.Meter(r, use) })
		}
		db, length, near := store.Read(t.Context()), store.Now().Sub(began), cmpopts.EquateApprox(0, 1e-4)
		for round := range 30 {
			if round == 20 {
				if found, err := store.Prune(t.Context(), length/2); !found || err != nil {
					t.Fatalf("pruned: %v, %v", found, err)
				}
			}
			q := models.UseQuery{From: began.Add(someTime(length)), Step: "hour", TeamID: []string{"", teams[0].ID}[round%2], Resource: []string{"", "", "r2"}[round%3]}
			q.To = q.From.Add(time.Millisecond + someTime([]time.Duration{5 * time.Minute, 3 * time.Hour}[dice.IntN(2)]))
			periods, err := db.UseOverTime(q)
			if err != nil {
				t.Fatal(err)
			}
			for _, period := range periods {
				part := q
				part.From, part.To = period.Start, period.End
				page, err := db.Uses(part, models.UseByInterval, models.Paging{})
				if diff := cmp.Diff(models.TotalUse(page.Items), period.Hours, near); diff != "" || err != nil {
					t.Errorf("%+v: %v %s", part, err, diff)
				}
			}
			want, err := db.Uses(q, models.UseByTeam, models.Paging{})
			got, other := db.HeaviestUses(q, models.UseByTeam, map[string]float64{"vcpus": 0.1}, 5)
			want.Items = slices.DeleteFunc(want.Items, func(u models.Use) bool { return u.Start.Equal(u.End) })
			slices.SortStableFunc(want.Items, func(a, b models.Use) int { return int((b.Hours["vcpus"] - a.Hours["vcpus"]) * 1e6) })
			if diff := cmp.Diff(want.Items, got, near, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(models.Use{}, "Start", "End")); diff != "" || err != nil || other != nil {
				t.Errorf("%+v: %v %v %s", q, err, other, diff)
			}
		}
		if empty, err := store.Count(t.Context(), "shifts WHERE count <= 0"); empty > 0 || err != nil {
			t.Errorf("%d shifts of no stretch are left, %v", empty, err)
		}
	})
}
