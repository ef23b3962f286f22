package models_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestResourcesAreFilteredAndPaged(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, other := store.Team(t, "lab"), store.Team(t, "other")
		resources := []*models.Resource{
			{Name: "a", TeamID: team.ID, Spec: &spec.Volume{}, Labels: map[string]string{"env": "prod", "tier": "db"}, Description: "Über 100% ΟΔΟΣ 東京"},
			{Name: "b", TeamID: team.ID, Spec: &spec.Server{}, Labels: map[string]string{"env": "Prod"}, Outputs: map[string]string{"public_ip": "198.18.0.7", "server_id": "0adb51c2-7e11-4f0c-9d3a-5b6f0e9c2a41"}},
			{Name: "c", TeamID: team.ID, Spec: &spec.Server{}, Labels: map[string]string{"note": `"env":"prod"`}, State: models.ResourceFailed},
			{Name: "d", TeamID: team.ID, Spec: &spec.Server{}, RemovedAt: new(store.Now())},
			{Name: "e", TeamID: other.ID, Spec: &spec.Server{}},
		}
		for _, resource := range resources {
			resource.ID, resource.Kind = models.NewID(), resource.Spec.Kind()
		}
		store.MustWrite(t, func(tx *models.Tx) error { return tx.AddResources(resources) })

		for _, test := range []struct {
			filter models.ResourceFilter
			want   string
		}{
			{models.ResourceFilter{}, "a b c"},
			{models.ResourceFilter{Kind: spec.KindServer}, "b c"},
			{models.ResourceFilter{States: []models.ResourceState{models.ResourceFailed}}, "c"},
			{models.ResourceFilter{Labels: []string{"env"}}, "a b"},
			{models.ResourceFilter{Labels: []string{"env=prod"}}, "a"},
			{models.ResourceFilter{Labels: []string{"env=Prod", "tier"}}, ""},
			{models.ResourceFilter{Query: "ÜBER %"}, "a"},
			{models.ResourceFilter{Query: "198.18"}, "b"},
			{models.ResourceFilter{Query: "_"}, ""},
			{models.ResourceFilter{Query: "u\u0308ber οδος 東"}, "a"},
			{models.ResourceFilter{Query: "db"}, "a"},
			{models.ResourceFilter{Query: "0ADB51C2-7e11-4f0c-9d3a-5b6f0e9c2a41"}, "b"},
			{models.ResourceFilter{Query: "5b6f0e9c"}, "b"},
		} {
			var names []string
			for test.filter.Limit = 2; ; {
				page, err := store.Read(t.Context()).Resources(team.ID, test.filter)
				if err != nil {
					t.Fatal(err)
				}
				for _, resource := range page.Items {
					names = append(names, resource.Name)
				}
				if test.filter.Cursor = page.Next; page.Next == "" {
					break
				}
			}
			if got := strings.Join(names, " "); got != test.want {
				t.Errorf("%+v: got %q, want %q", test.filter, got, test.want)
			}
		}
		_, err := store.Read(t.Context()).Resources(team.ID, models.ResourceFilter{Paging: models.Paging{Cursor: "AAAA"}})
		if models.CodeOf(err) != models.CodeInvalid {
			t.Errorf("a made-up cursor: %v", err)
		}
	})
}
