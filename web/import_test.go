package web_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestAnAdminImportsASelectionAndThenTheRest(t *testing.T) {
	const route = defaultTeam + "/import"
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{}, intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}})
	serverID := b.Resource("web").Outputs["server_id"]
	b.Succeed(b.Submit(intake.Order{Action: models.ActionDelete, Keep: true, Items: []intake.Item{{Name: "web"}, {Name: "net"}, {Name: "data"}}}))
	b.get(defaultTeam + "/resources").omits(route)
	b.get(route).is(http.StatusForbidden)

	b.actor.Admin = true
	b.get(route).says("import", "Reading the project")
	b.Drain()
	page := b.get(route).says("import", "Brings along net", "Import all 3")
	page.submit("intent", "chosen").is(http.StatusUnprocessableEntity).says("main", "Tick what you want")
	request := page.submit("intent", "chosen", "chosen", serverID)
	if again := page.submit("intent", "chosen", "chosen", serverID); again.route != request.route {
		t.Errorf("a double click led to %s, and then to %s", request.route, again.route)
	}
	request.succeeds()
	page.submit("intent", "all").is(http.StatusUnprocessableEntity).says("main", "can no longer be imported")

	b.get(route).lists("import", "data-resource", "data").submit("intent", "all").succeeds()
	b.get(route).says("import", "Nothing to import")
}
