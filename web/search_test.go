package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestSearchFindsInTheVisitorsTeamsAlone(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		b := openTab(t, jobstest.On(t, store))
		b.standUp("web", spec.Server{}, intake.Item{Name: "a-web-disk", Spec: &spec.Volume{SizeGB: 1}, Labels: map[string]string{"note": "Москва 50%_"}})
		for _, name := range []string{"mine", "theirs"} {
			team := b.Team(t, name)
			if _, err := b.Intake.Submit(t.Context(), models.System, name, intake.Order{Items: []intake.Item{{Name: "web-" + name, Spec: &spec.SecurityGroup{}}}}); err != nil {
				t.Fatal(err)
			}
			if name == "mine" {
				b.actor.Roles[team.ID] = models.Viewer
			}
		}
		objects, err := b.Read(t.Context()).Objects(b.Resource("web").ID)
		if err != nil {
			t.Fatal(err)
		}
		port := objects[0].CloudID

		for query, want := range map[string][]string{
			"WEB": {"web", "web-mine", "a-web-disk"}, "москва": {"a-web-disk"}, "%_": {"a-web-disk"}, "w_b": nil, "theirs": nil,
			b.Resource("web").Outputs["private_ip"]: {"web"}, port: {"web"}, port[:11]: {"web"},
		} {
			b.get("/search?q="+url.QueryEscape(query)).lists("found", "data-resource", want...)
			b.get("/search/suggestions?q="+url.QueryEscape(query)).lists("suggestions", "data-resource", want...)
		}
		b.get("/search?q=50").says("found", "note=Москва 50%_", "team default")
		b.get("/search?q="+strings.Repeat("a+", 21)).is(http.StatusUnprocessableEntity).says("main", "too many words")

		b.actor.Roles = nil
		b.get("/search?q="+port).lists("found", "data-resource")
	})
}

func TestRequestsAndActivityAreFilteredByTheirResources(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		b := openTab(t, jobstest.On(t, store))
		labels := map[string]string{"env": "Бой"}
		b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}, Labels: labels}, intake.Item{Name: "logs", Spec: &spec.Volume{SizeGB: 1}}))
		b.Succeed(b.Apply(intake.Item{Name: "wall", Spec: &spec.SecurityGroup{}}))
		b.Succeed(b.Delete("data"))

		for _, query := range []string{"kind=volume", "label=&label=env", "label=env%3DБой&state=succeeded", "q=бой", "q=DATA"} {
			b.get(defaultTeam+"/requests?"+query).lists("requests", "data-request", "Delete data", "Create data and logs")
			b.get(defaultTeam+"/activity?"+query).says("activity", "succeeded: Create data and logs", "succeeded: Delete data").omits("wall")
		}
		b.get(defaultTeam+"/requests?q=delete").lists("requests", "data-request", "Delete data")
		b.get(defaultTeam+"/activity?state=deleted").lists("activity", "data-type", "resource.deleted")
		b.get(defaultTeam+"/requests?kind=security_group&label=env").says("requests", "Nothing matches")
		b.get(defaultTeam+"/activity?q=%25").says("activity", "Nothing matches")
	})
}
