package web_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/address"
)

// openConsole has an admin look at a portal where a request is stuck after a minute.
func openConsole(t *testing.T) *tab {
	b := openTab(t, jobstest.New(t))
	router := gin.New()
	web.Mount(router, web.Deps{Store: b.Store.Store, Intake: b.Intake, Log: slog.New(slog.NewTextHandler(t.Output(), nil)), Monitor: models.Monitor{
		StuckAfter: time.Minute, ServiceOf: openstack.ServiceOf, Lane: queue.Lane, PortalLane: queue.Portal,
		Calls: func(string, infra.Service) infra.CallStats { return infra.CallStats{} },
	}})
	b.handler, b.actor.Admin = address.Serve(&url.URL{Scheme: "http", Host: "example.com", Path: subPath}, router), true
	return b
}

func (b *tab) askForVolumes(count int) (requests []*models.Request) {
	for i := range count {
		requests = append(requests, b.Apply(intake.Item{Name: fmt.Sprint("data-", i), Spec: &spec.Volume{SizeGB: 1}}))
	}
	return requests
}

func TestTheConsoleShowsTroubleBeforeItIsStuck(t *testing.T) {
	b := openConsole(t)
	b.get("/admin/stuck").says("stuck", "Nothing is stuck").find("data-refresh", "2000")
	b.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
	b.askForVolumes(1)
	b.RunFor(10 * time.Second)
	b.get("/admin/stuck").says("stuck", "No quota is left in Cinder", "1 not stuck yet")
	b.RunFor(time.Minute)
	b.get("/admin/stuck").lists("stuck", "data-cause", "quota").
		says("stuck", "1 stuck", "The volume data-0", "Cinder answered 413", "req-", "Next try", "raise the project's quota")
}

func TestAWholeCauseIsCancelledThoughNotAllOfItIsShown(t *testing.T) {
	b := openConsole(t)
	b.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
	requests := b.askForVolumes(52)
	b.Drain()
	page := b.get("/admin/stuck").says("stuck", "Show all 52")
	all := "/admin/stuck?cause=" + page.values().Get("cause")
	for route, want := range map[string]int{"/admin/stuck": 8, all: 50, all + "&cursor=50": 2} {
		if got := len(b.get(route).each("stuck", "data-request")); got != want {
			t.Errorf("%s shows %d requests, want %d", route, got, want)
		}
	}

	confirmation := page.submit("intent", "cancel").says("confirm", "Cancel 52 requests")
	late := b.Apply(intake.Item{Name: "late", Spec: &spec.Volume{SizeGB: 1}})
	b.Drain()
	if b.Reread(requests[0]).Ended() {
		t.Fatal("it was cancelled before that was confirmed")
	}
	confirmation.submit().says("done", "Cancelled 52 requests.").lists("stuck", "data-request", late.ID)
	b.get("/admin/audit").says("audit", "Cancelled by ada")
}

func TestOneOrSomeRequestsAreActedOn(t *testing.T) {
	b := openConsole(t)
	b.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
	requests := b.askForVolumes(3)
	b.Drain()
	page := b.get("/admin/stuck")
	page.submit("intent", "retry", "request", requests[0].ID).says("done", "Trying 1 request again")
	// A request's own button goes before what is ticked.
	page.submit("intent", "rollback "+requests[1].ID, "request", requests[0].ID).lists("confirmation", "data-request", requests[1].ID).submit()
	b.Drain()
	b.get("/admin/audit?actor=ada").says("audit", "Request hurried: Create data-0", "Roll back data-1")
	page.submit("intent", "retry", "request", requests[0].ID+" "+requests[1].ID).is(http.StatusConflict).
		says("main", "Trying 1 request again now. Left 1 other alone.").lists("stuck", "data-request", requests[0].ID, requests[2].ID)
	page.submit("intent", "retry", "cause", "over").is(http.StatusConflict)
	page.submit("intent", "other").is(http.StatusUnprocessableEntity)
}

func TestAbandonedObjectsAreRemovedFromTheOrphansPage(t *testing.T) {
	b := openConsole(t)
	mend := b.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume, Effect: simcloud.FailAfter})
	b.askForVolumes(2)
	b.RunFor(5 * time.Second)
	b.get("/admin/stuck").submit("intent", "abandon").says("confirmation", "becomes orphans").submit().says("stuck", "Nothing is stuck")
	b.Drain()
	mend()
	b.get("/admin/orphans").submit("intent", "sweep").says("done", "A sweep has been started")
	b.RunFor(time.Second)

	page := b.get("/admin/orphans").lists("orphans", "data-orphan", "volume", "volume")
	page.submit("intent", "remove", "orphan", page.values().Get("shown")).says("confirm", "Delete 1 orphan").submit().says("orphans", "Deleting")
	b.RunFor(time.Minute)
	if left := b.Cloud.Census()["volume"]; left != 1 {
		t.Errorf("%d volumes are left, want the one that was not ticked", left)
	}
	b.get("/admin/audit?team=-").says("audit", "Asked for the removal of the orphaned volume", "Asked for a sweep").omits("Abandoned by")
}

func TestAPauseIsSaidOnTheTeamsPages(t *testing.T) {
	b := openConsole(t)
	b.get("/admin/health").submit("intent", "pause").says("health", "Resume the cloud")
	request := b.askForVolumes(1)[0]
	b.Drain()
	b.get(defaultTeam).says("main", "simcloud is paused for maintenance")
	b.get("/requests/"+request.ID).says("wait", "paused for maintenance")
	b.get("/admin/stuck").submit("intent", "resume")
	b.Succeed(request)
	b.get("/admin/simulator").is(http.StatusNotFound)
}

func TestTheHealthPageShowsTheKeyRing(t *testing.T) {
	openConsole(t).get("/admin/health").lists("health", "data-role", "staged", "primary").says("health", "No rotation is scheduled")
}
