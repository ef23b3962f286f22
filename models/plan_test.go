package models_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// SQLite is given no statistics, so it plans a query on an empty store as on a full one.
func TestListsAreReadThroughTheirIndexes(t *testing.T) {
	type read = func(models.Reader) error
	second := func(_ any, err error) error { return err }
	resources := func(f models.ResourceFilter) read {
		return func(r models.Reader) error { return second(r.Resources("t", f)) }
	}
	requests := func(f models.RequestFilter) read {
		return func(r models.Reader) error { return second(r.Requests(f)) }
	}
	events := func(f models.EventFilter) read {
		f.TeamIDs, f.Newest = []string{"t"}, true
		return func(r models.Reader) error { _, _, err := r.Events(f); return err }
	}
	audit := func(f models.AuditFilter) read {
		return func(r models.Reader) error { return second(r.Audit(models.System, f, models.Paging{Cursor: "9"})) }
	}
	rare := models.About{Kind: spec.KindBucket, Labels: []string{"env"}}
	wholeTable := regexp.MustCompile(`SCAN (resources|requests|events|objects|changes|steps|links|terms|tallies|stretches)\b|\(team_id=\?\)\nUSE TEMP B-TREE FOR ORDER`)
	store := storetest.SQLite(t)
	for _, test := range []struct {
		read read
		want string
	}{
		{resources(models.ResourceFilter{}), "resources_by_name"},
		{resources(models.ResourceFilter{Kind: spec.KindServer}), "resources_by_kind (team_id=? AND kind=?)"},
		{resources(models.ResourceFilter{Kind: spec.KindServer, States: []models.ResourceState{"failed", "degraded"}}), "resources_unready (team_id=? AND state=?)"},
		{resources(models.ResourceFilter{Parent: "fleet"}), "resources_by_parent_name (team_id=? AND parent=?)"},
		{resources(models.ResourceFilter{Labels: []string{"env=prod"}}), "(team_id=? AND term=? AND live=?)"},
		{func(r models.Reader) error { return second(r.ResourceNames("t", spec.KindServer)) }, "resources_by_kind"},
		{func(r models.Reader) error { return second(r.ResourcesNamed("t", []string{"a", "b", "c"})) }, "resources_by_name (team_id=? AND name=?)"},
		{func(r models.Reader) error { return second(r.CountResources("t")) }, "SEARCH tallies"},
		{func(r models.Reader) error { return second(r.TeamUsage("t")) }, "SEARCH tallies"},
		{func(r models.Reader) error { return second(r.EndingLeases("t", 5)) }, "resources_lease_ending"},
		{func(r models.Reader) error { return second(r.SomeDependants("id", models.ResourceFilter{})) }, "links_by_target"},
		{func(r models.Reader) error { return second(r.AnyAwaiting("t")) }, "requests_awaiting"},
		{requests(models.RequestFilter{TeamID: "t", Unfinished: true}), "requests_under_way"},
		{requests(models.RequestFilter{TeamID: "t", State: models.RequestRunning}), "requests_under_way"},
		{requests(models.RequestFilter{TeamID: "t", State: models.RequestFailed}), "requests_unhappy (team_id=? AND state=?)"},
		{requests(models.RequestFilter{ResourceID: "id"}), "changes_by_resource"},
		{requests(models.RequestFilter{TeamID: "t", About: rare}), "id=?)\nLIST SUBQUERY"},
		{events(models.EventFilter{RequestID: "id"}), "events_by_request"},
		{events(models.EventFilter{Resource: "web", AllTeams: true}), "events_by_resource (team_id=? AND resource=?"},
		{events(models.EventFilter{State: "failed"}), "events_by_state"},
		{events(models.EventFilter{About: rare}), "events_by_resource (team_id=? AND resource=?)"},
		{func(r models.Reader) error {
			return second(r.Uses(models.UseQuery{TeamID: "t", Resource: "web"}, models.UseByResource, models.Paging{}))
		}, "stretches_by_team (team_id=? AND resource_id=?"},
		{func(r models.Reader) error {
			return second(r.UseOverTime(models.UseQuery{TeamID: "t", To: time.Time{}.Add(time.Hour), Step: "hour"}))
		}, "stretches_by_start (since>? AND since<?)"},
		{resources(models.ResourceFilter{Query: "web"}), "resources_by_block (block=? AND team_id=?)"},
		{requests(models.RequestFilter{TeamID: "t", About: models.About{Query: "web"}}), "id=?)\nLIST SUBQUERY"},
		{audit(models.AuditFilter{Actor: "ann"}), "events_by_actor"},
		{audit(models.AuditFilter{Type: "token"}), "events_by_type (type>? AND type<?)"},
		{audit(models.AuditFilter{Type: "request.failed"}), "events_by_type (type=? AND seq<?)"},
		{audit(models.AuditFilter{From: "2030-01-01"}), "events_by_time (time>?"},
	} {
		plans, err := store.Plans(t.Context(), test.read)
		if err != nil || !strings.Contains(plans, test.want) || wholeTable.MatchString(plans) {
			t.Errorf("want %q and no scan, got %v:\n%s", test.want, err, plans)
		}
	}
}
