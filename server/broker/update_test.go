package broker_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestSpecUpdating(t *testing.T) {
	p := newPlatform(t)
	name := p.provide("one", workstation, `"parameters": {"image": "debian-12", "ssh_from": "10.0.0.0/8", "user_data": "classified"}`)
	change := func(parameters string) string { return p.body("workstation", `"parameters": {`+parameters+`}`) }
	grow := change(`"data_gb": 12`)
	var begun reply
	p.step("MUST answer 400 if the body is malformed or lacks a required field", func(*testing.T) {
		for _, body := range []string{"", "{}", p.body("bucket"), p.body("workstation", `"plan_id": "x"`), change(`"data_gb": "much"`), change(`"allow_replace": 1`)} {
			p.send("PATCH one"+async, body).want(http.StatusBadRequest)
		}
		p.send("PATCH none"+async, grow).want(http.StatusNotFound)
	})
	p.step("MUST answer 422 AsyncRequired if it cannot finish at once", func(*testing.T) { p.send("PATCH one", grow).refused("AsyncRequired") })
	p.step("MUST answer 422 MaintenanceInfoConflict to a version that is not the catalog's", func(*testing.T) {
		p.send("PATCH one"+async, p.body("workstation", `"maintenance_info": {"version": "0.9.0"}`)).refused("MaintenanceInfoConflict")
	})
	p.step("MUST answer 422 to a change that it does not support", func(*testing.T) {
		p.send("PATCH one"+async, change(`"data_gb": 1`)).want(http.StatusUnprocessableEntity).has("update_repeatable", "false")
		p.send("PATCH one"+async, change(`"user_data": "new"`)).want(http.StatusUnprocessableEntity, "system disk", "allow_replace").has("update_repeatable", "false")
	})
	p.step("MUST answer 202 while it works, and a repeat with the same operation", func(*testing.T) {
		begun = p.send("PATCH one"+async, grow).want(http.StatusAccepted)
		p.send("GET one/last_operation", "").has("state", "in progress")
		p.send("PATCH one"+async, grow).want(http.StatusAccepted).has("operation", begun.text("operation"))
	})
	p.step("MUST answer 422 ConcurrencyError to a fetch or another update meanwhile", func(*testing.T) {
		p.send("GET one", "").refused("ConcurrencyError")
		p.send("PATCH one"+async, change(`"data_gb": 13`)).refused("ConcurrencyError")
	})
	p.step("MUST NOT change the plan unless one is named", func(*testing.T) {
		p.finish("one", begun).has("state", "succeeded")
		p.send("GET one", "").has("plan_id", p.ids[workstation]).has("parameters", "map[data_gb:12 image:debian-12 ssh_from:10.0.0.0/8]")
		p.send("PATCH one", grow).want(http.StatusOK)
	})
	p.step("destroys what it is allowed to, and drops what is null", func(t *testing.T) {
		p.finish("one", p.send("PATCH one"+async, change(`"user_data": "new", "ssh_from": null, "allow_replace": true`))).has("state", "succeeded")
		p.send("GET one", "").has("parameters", "map[data_gb:12 image:debian-12]")
		if got := p.Resource(name + "-server").Spec.(*spec.Server).UserData; got != "new" {
			t.Error(got)
		}
	})
	p.step("rolls back what fails, and tells how that leaves the instance", func(*testing.T) {
		p.refuseNext(http.MethodPost, "security-group-rules")
		p.finish("one", p.send("PATCH one"+async, change(`"ssh_from": "10.1.0.0/16"`))).want(http.StatusOK, "Not today.").
			has("state", "failed").has("instance_usable", "true").has("update_repeatable", "false")
		p.send("GET one", "").want(http.StatusOK).has("parameters.ssh_from", "")
	})
	p.step("tells of an instance that a failed update has broken", func(*testing.T) {
		p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Status: http.StatusTooManyRequests})
		begun := p.send("PATCH one"+async, change(`"user_data": "newer", "allow_replace": true`))
		p.RunFor(time.Minute)
		p.expire(p.requestOf(begun))
		p.poll("one", begun).has("state", "in progress").want(http.StatusOK, "rolled back")
		p.send("PATCH one"+async, change(`"user_data": "newer"`)).has("operation", begun.text("operation"))
		p.expire(p.Reread(&models.Request{ID: p.requestOf(begun).RollbackID}))
		p.poll("one", begun).has("state", "failed").has("instance_usable", "false").has("update_repeatable", "true")
	})
}

func TestSpecUpdatingAtOnce(t *testing.T) {
	p := newPlatform(t)
	const plans = "plans: {free: {}, paid: {}, flat: {fixed: {gb: 9}}}"
	p.offer("files", "gb: {type: integer}", plans)
	name := p.send("PUT one", p.body("files/free", `"parameters": {"gb": 1}`)).want(http.StatusCreated).environment()
	p.step("MUST answer 200 once it is applied, and MUST NOT change parameters unless they are named", func(*testing.T) {
		p.send("PATCH one", p.body("files/paid")).want(http.StatusOK, "{}")
		p.send("GET one", "").has("plan_id", p.ids["files/paid"]).has("parameters.gb", "1")
		p.send("PATCH one", p.body("files/flat")).want(http.StatusBadRequest, "null drops it")
	})
	p.step("MUST NOT apply any of what it answers with a 5xx", func(*testing.T) {
		p.stalled = true
		p.send("PATCH one", p.body("files", `"parameters": {"gb": 2}`)).want(http.StatusServiceUnavailable, "withdrawn")
		p.stalled = false
		p.Settle()
		p.send("GET one", "").want(http.StatusOK).has("parameters.gb", "1")
	})
	p.step("upgrades only to the maintenance_info that is named", func(t *testing.T) {
		old := p.plans()["files/paid"].Maintenance.Version
		p.offer("files", "gb: {type: integer, maximum: 50}", "plans: {paid: {}, new: {}}")
		current := p.plans()["files/paid"].Maintenance.Version
		p.send("PATCH one", p.body("files", `"parameters": {"gb": 3}`)).want(http.StatusOK)
		p.send("GET one", "").has("maintenance_info.version", old)
		p.send("PATCH one", p.body("files/new")).want(http.StatusUnprocessableEntity, "upgrade")
		p.send("PATCH one", p.body("files", `"maintenance_info": {"version": "`+old+`"}`)).refused("MaintenanceInfoConflict")
		p.send("PATCH one", p.body("files/new", `"maintenance_info": {"version": "`+current+`"}`)).want(http.StatusOK)
		p.send("GET one", "").has("maintenance_info.version", current).has("parameters.gb", "3")
		if r := p.Resource(name); old == current || p.Intake.Upgrade(r.Spec) != "" || r.State != models.ResourceReady {
			t.Errorf("%s, %s: %+v", old, current, r)
		}
	})
}
