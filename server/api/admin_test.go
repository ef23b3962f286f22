package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/server/api"
)

// monitoredPortal takes a request to be stuck after a minute, and all of Cinder's calls to fail.
func monitoredPortal(t *testing.T) portal {
	t.Helper()
	p := newPortal(t)
	p.router = gin.New()
	api.Mount(p.router, api.Deps{Store: p.Store.Store, Intake: p.Intake, Monitor: models.Monitor{
		StuckAfter: time.Minute, ServiceOf: openstack.ServiceOf, Lane: queue.Lane, PortalLane: queue.Portal,
		Calls: func(_ string, service infra.Service) infra.CallStats {
			if service != infra.Storage {
				return infra.CallStats{}
			}
			return infra.CallStats{CallCount: infra.CallCount{Calls: 4, Errors: 4}, Streak: 4, Median: time.Second}
		},
	}})
	return p
}

func TestStuckRequestsAreListedAndHurried(t *testing.T) {
	p := monitoredPortal(t)
	p.Cloud.SetQuota(simcloud.Volume, "volumes", 0)
	first := p.call("PUT", resources+"/a", volume).is(202)
	second := p.call("PUT", resources+"/b", volume).is(202)
	p.RunFor(30 * time.Second)
	p.get("/admin/stuck").has("items", []any{}).has("next", nil)
	p.get("/admin/stuck?early=true").has("items.0.requests.*.stuck", []any{false, false})
	p.call("GET", "/admin/stuck?cursor=x", "").refused(422, "invalid", "cursor")

	p.RunFor(35 * time.Second)
	stuck := p.get("/admin/stuck").has("items.*.cause", []any{"quota"}).has("items.0.service", "volume").has("items.0.count", 2.0).
		has("items.0.requests.*.id", []any{first.text("id"), second.text("id")}).has("items.0.requests.0.object.resource", "a")
	stuck.text("items.0.advice")
	stuck.text("items.0.requests.0.object.next_try")
	if id := stuck.text("items.0.requests.0.object.attempts.0.cloud_request_id"); !strings.HasPrefix(id, "req-") {
		t.Errorf("the cloud's request ID is %q", id)
	}

	p.Cloud.SetQuota(simcloud.Volume, "volumes", 2)
	p.call("POST", "/admin"+first.request()+"/retry-now", "").is(202)
	p.Drain()
	if made := p.Cloud.Census()["volume"]; made != 1 {
		t.Errorf("%d volumes were made at once, want only the one that was hurried", made)
	}
	p.call("POST", "/admin/requests/none/retry-now", "").refused(404, "not_found")
	p.get("/openapi.json").has("components.schemas.Stall.properties.status_url.type", "string")
}

func TestWhatIsAbandonedCanBeRemovedAsAnOrphan(t *testing.T) {
	p := monitoredPortal(t)
	mend := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume, Effect: simcloud.FailAfter})
	request := p.call("PUT", resources+"/data", volume).is(202).request()
	p.RunFor(5 * time.Second)
	p.call("POST", "/admin"+request+"/abandon", "").is(200).has("error.code", "abandoned")
	p.Drain()
	mend()
	p.call("POST", "/admin/sweep", "").is(202)
	p.RunFor(time.Second)
	orphan := "/admin/orphans/" + p.get("/admin/orphans").has("items.*.type", []any{"volume"}).text("items.0.id")
	p.call("DELETE", orphan, "").is(202).has("removal_asked_by", "admin")
	p.RunFor(time.Minute)
	p.get("/admin/orphans").has("items", []any{})
	p.call("DELETE", orphan, "").refused(404, "not_found")
	if left := p.Cloud.Census(); len(left) > 0 {
		t.Errorf("the cloud still has %v", left)
	}
}

func TestACloudIsPausedAndResumed(t *testing.T) {
	p := monitoredPortal(t)
	p.call("POST", "/admin/clouds/simcloud/pause", "").is(200).has("paused", true)
	p.as(models.Viewer).get("/clouds").has("items.0.paused", true)
	p.call("POST", "/admin/clouds/simcloud/resume", "").is(200).has("paused", false)
	p.call("POST", "/admin/clouds/other/pause", "").refused(404, "not_found")
}

func TestHealthIsToldForEachService(t *testing.T) {
	p := monitoredPortal(t)
	p.call("PUT", resources+"/data", volume).is(202)
	p.get("/admin/health").has("clouds.0.services.*.name", []any{"identity", "compute", "network", "volume", "image", "object-store", "database", "load-balancer", "dns"}).
		has("clouds.0.services.*.condition", []any{"healthy", "healthy", "healthy", "failing", "healthy", "healthy", "healthy", "healthy", "healthy"}).
		has("clouds.0.services.3.error_rate", 1.0).has("clouds.0.services.3.median_seconds", 1.0).has("portal_lane.waiting", 1.0)
}

func TestTheKeyRingIsTold(t *testing.T) {
	monitoredPortal(t).get("/admin/keys").has("keys.*.role", []any{"staged", "primary"}).has("keys.*.present", []any{true, true}).
		has("lacking_staged_key", []any{}).has("problem", nil)
}
