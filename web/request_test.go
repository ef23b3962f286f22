package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestWaterfallSaysWhatEachStepWaitsFor(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	page := b.get(newServer).submit("name", "web").lists("waterfall", "data-resource", "allow-ssh", "private-net", "web").
		says("waterfall", "Waits for the network", "Waits for the private address")
	page.succeeds().says("waterfall", "After the private address").omits("Waits for", "data-refresh", "Cancel request")

	b.get(defaultTeam+"/resources/private-net/delete").submit().
		lists("waterfall", "data-resource", "web", "private-net").says("waterfall", "Waits for the public address of web")
}

func TestCancelAndRetry(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	cancelled := b.get(newServer).submit().submit("intent", "cancel").says("failure", "Cancelled by ada.", "Retry")
	retried := cancelled.submit("intent", "retry")
	if again := cancelled.submit("intent", "retry"); retried.route == cancelled.route || again.route != retried.route {
		t.Errorf("two retries of %s led to %s and %s, want one new request", cancelled.route, retried.route, again.route)
	}
	retried.succeeds().submit("intent", "cancel").is(http.StatusConflict).says("main", "nothing to cancel")
}

func TestFailureComesWithAdviceAndARetry(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	request := b.get(newServer).submit("name", "big", "flavor", "unplaceable")
	b.Settle()
	for _, route := range []string{request.route, defaultTeam + "/resources/big"} {
		b.get(route).says("failure", "No valid host", "Choose a smaller size", "Retry").omits("ssh debian@")
	}
	b.get(defaultTeam).says("attention", "big", "No valid host")
}

func TestWaitForQuotaIsToldEverywhere(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Cloud.SetQuota("volume", "gigabytes", 100) // since Slipway last read it
	request := b.Apply(intake.Item{Name: "huge", Spec: &spec.Volume{SizeGB: 500}})
	b.RunFor(90 * time.Second)
	b.get("/requests/"+request.ID).says("wait", "Waiting for quota", "For 1m 30s so far")
	b.get(defaultTeam+"/resources/huge").says("wait", "Waiting for quota")
	b.get(defaultTeam).says("attention", "Create huge", "Waiting for quota")

	b.get("/admin/requests").is(http.StatusForbidden)
	b.actor.Admin = true
	b.get("/admin/requests").says("requests", "default", "Waiting for quota · 1m 30s").omits("team=default")
}
