package broker_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
)

func (p *platform) requestOf(begun reply) *models.Request {
	p.t.Helper()
	return p.Reread(&models.Request{ID: begun.want(http.StatusAccepted).text("operation")})
}

// expire skips the waiting until a request's deadline.
func (p *platform) expire(request *models.Request) {
	p.Clock.Step(request.Deadline.Sub(p.Now()))
	p.Drain()
}

// refuseNext has the cloud refuse one call.
func (p *platform) refuseNext(method, path string) {
	p.Cloud.Inject(simcloud.Fault{
		Method: method, Path: path, Times: 1,
		Status: http.StatusBadRequest, Body: `{"error": {"message": "Not today."}}`, Header: http.Header{"X-Openstack-Request-Id": {"req-1"}},
	})
}

func TestSpecProvisioningAndFetching(t *testing.T) {
	p := newPlatform(t)
	const named = `"context": {"instance_name": "Zoë's Lab"}`
	var begun reply
	p.step("MUST answer 400 if the body is malformed or lacks a required field", func(*testing.T) {
		for body, words := range map[string]string{
			"": "JSON", "[]": "JSON", p.body(bucket) + "{}": "JSON", "null": "service_id: is required", p.body("bucket"): "plan_id: is required",
			p.body(bucket, `"organization_guid": ""`):                   "organization_guid: is required",
			p.body(bucket, `"space_guid": ""`):                          "space_guid: is required",
			p.body(bucket, `"service_id": 7`):                           "service_id cannot be",
			p.body(bucket, `"parameters": []`):                          "parameters cannot be",
			p.body(bucket, `"maintenance_info": {}`):                    "maintenance_info.version: is required",
			p.body(bucket, `"service_id": "other"`):                     "no service",
			p.body("bucket", `"plan_id": "`+p.ids[project]+`"`):         "no plan",
			p.body(bucket, `"parameters": {"quota_gb": 0}`):             " parameters.quota_gb: ",
			p.body(workstation, `"parameters": {"image": "debian-13"}`): " parameters.image: ",
		} {
			p.send("PUT one"+async, body).want(http.StatusBadRequest, words)
		}
	})
	p.step("MUST answer 422 AsyncRequired if it cannot finish at once", func(*testing.T) {
		p.send("PUT one", p.body(project)).refused("AsyncRequired")
		p.send("PUT one?accepts_incomplete=false", p.body(project)).refused("AsyncRequired")
		p.Drain()
		p.wantNothingLeft()
	})
	p.step("MUST answer 422 MaintenanceInfoConflict to a version that is not the catalog's", func(*testing.T) {
		p.send("PUT one"+async, p.body(project, `"maintenance_info": {"version": "0.9.0"}`)).refused("MaintenanceInfoConflict")
	})
	p.step("MUST answer 404 to a fetch or a poll of what does not exist", func(*testing.T) {
		p.send("GET one", "").want(http.StatusNotFound)
		p.send("GET one/last_operation", "").want(http.StatusNotFound)
	})
	p.step("MUST answer 202 while it works, with a dashboard that tells the instance", func(t *testing.T) {
		begun = p.send("PUT one"+async, p.body(project, named)).want(http.StatusAccepted, portalURL+"/teams/default/resources/zo-s-lab-")
		if r := p.Resource(begun.environment()); !strings.Contains(r.Description, "instance one") {
			t.Errorf("%+v", r)
		}
	})
	p.step("MUST answer a repeat with 202 and the same operation", func(*testing.T) {
		p.WorkSome(3)
		p.send("PUT one"+async, p.body(project)).want(http.StatusAccepted).has("operation", begun.text("operation")).has("dashboard_url", begun.text("dashboard_url"))
		p.send("PUT one", p.body(project)).refused("AsyncRequired")
	})
	p.step("MUST answer 404 to a fetch meanwhile", func(*testing.T) { p.send("GET one", "").want(http.StatusNotFound) })
	p.step("MUST answer 422 ConcurrencyError to what cannot be done meanwhile", func(*testing.T) {
		p.send("PATCH one"+async, p.body("project/vlan")).refused("ConcurrencyError")
		p.send("PUT one/service_bindings/app"+async, p.body(project)).refused("ConcurrencyError")
	})
	conflicts := func(*testing.T) {
		for _, body := range []string{
			p.body(bucket), p.body("project/vlan"), p.body(project, `"parameters": {"cidr": "10.1.0.0/24"}`), p.body(project, `"space_guid": "other"`),
		} {
			p.send("PUT one"+async, body).want(http.StatusConflict)
		}
	}
	p.step("MUST answer 409 to other attributes meanwhile", conflicts)
	p.step("MUST make the resources, and serve a fetch as soon as a poll has succeeded", func(t *testing.T) {
		p.finish("one", begun).has("state", "succeeded")
		p.send("GET one", "").want(http.StatusOK).has("service_id", p.ids["project"]).has("plan_id", p.ids[project]).
			has("dashboard_url", begun.text("dashboard_url")).has("maintenance_info.version", p.plans()[project].Maintenance.Version)
		if census := p.Cloud.Census(); census["project"] != 1 || census["network"] != 1 {
			t.Error(census)
		}
	})
	p.step("MUST answer 409 to other attributes afterwards", conflicts)
	p.step("MUST answer 201 if it has finished", func(*testing.T) {
		current := `"maintenance_info": {"version": "` + p.plans()[bucket].Maintenance.Version + `"}`
		p.send("PUT two", p.body(bucket, current, `"parameters": {"quota_gb": 3}`)).want(http.StatusCreated, "/resources/bucket-").has("operation", "")
		p.send("PUT three"+async, p.body(bucket)).want(http.StatusCreated)
	})
	p.step("answers 200 to a repeat afterwards, and does nothing", func(t *testing.T) {
		before := p.lastEvent()
		p.send("PUT one", p.body(project, `"parameters": {}`)).want(http.StatusOK).has("dashboard_url", begun.text("dashboard_url"))
		p.send("PUT two"+async, p.body(bucket, `"parameters": {"quota_gb": "3"}`)).want(http.StatusOK)
		if p.lastEvent() != before {
			t.Error("it has stored something")
		}
	})
}

func TestSpecPolling(t *testing.T) {
	p := newPlatform(t)
	p.Cloud.SetQuota("compute", "instances", 0)
	begun := p.send("PUT one"+async, p.body(workstation, debian))
	p.step("MUST answer 200 with the state, here with how far it is and why it waits", func(t *testing.T) {
		soon := p.poll("one", begun).has("state", "in progress").want(http.StatusOK, "0 of ")
		p.RunFor(time.Minute)
		later := p.poll("one", begun).has("state", "in progress").want(http.StatusOK, "steps done", "uota")
		if soon.Header().Get("Retry-After") != "5" || later.Header().Get("Retry-After") != "30" {
			t.Error(soon.Header(), later.Header())
		}
	})
	p.step("MUST answer 400 to a malformed poll", func(*testing.T) {
		p.send("GET one/last_operation?operation=", "").want(http.StatusBadRequest)
		p.send("GET one/last_operation?operation=unknown", "").want(http.StatusBadRequest)
	})
	p.step("MUST NOT tell how a failed provision has left the instance", func(*testing.T) {
		p.expire(p.requestOf(begun))
		failure := p.poll("one", begun).has("state", "failed").has("instance_usable", "").has("update_repeatable", "")
		failure.want(http.StatusOK, "uota", p.requestOf(begun).Failure.Advice)
		p.send("GET one", "").want(http.StatusNotFound)
	})
	p.step("a repeat of a failed provision goes on, as an operation of its own", func(*testing.T) {
		p.Cloud.SetQuota("compute", "instances", 1)
		again := p.send("PUT one"+async, p.body(workstation, debian)).has("dashboard_url", begun.text("dashboard_url"))
		p.send("GET one/last_operation", "").has("state", "in progress")
		p.finish("one", again).has("state", "succeeded")
		p.poll("one", begun).has("state", "failed")
	})
	p.step("does not answer for another instance's operation", func(*testing.T) {
		p.send("PUT two", p.body(bucket)).want(http.StatusCreated)
		p.send("GET two/last_operation?operation="+begun.text("operation"), "").want(http.StatusBadRequest)
	})
}
