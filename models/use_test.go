package models_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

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
