package web_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
)

func TestARequestIsApprovedFromTheQueue(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.changeTeam(models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAbove, Thresholds: map[string]*int{"servers": new(1)}}})
	form := b.get(newServer).omits("needs-approval")
	form.submit("count", "2", "intent", "preview").says("needs-approval", "servers (2 asked for, 1 without approval)")
	form.submit("name", "web", "count", "2", "expires_at", "36h").says("wait", "Waiting for approval", "Nothing has been made").
		says("held-plan", "web-2", "Servers: 2", "expires_at: 36h").omits("Reject")
	b.get(defaultTeam+"/resources/web-1").says("wait", "Waiting for approval")
	b.get(defaultTeam+"/resources").says("held", "web-1", "Waiting for approval")

	b.actor.Admin = true
	b.get("/admin/approvals").says("approvals", "your own").omits(`value="approve"`)
	b.actor.Name = "another"
	queue := b.get("/admin/approvals").says("approvals", "web-1", "m1.", "above the team's threshold")
	queue.submit("intent", "reject").is(http.StatusUnprocessableEntity).says("approvals", "Reason is required")
	queue.submit("intent", "approve", "reason", "Fine by me").says("approvals", "Nothing to decide")
	b.Settle()
	b.get("/requests/"+b.Resource("web-2").LastRequestID).says("approval", "Approved by another", "Fine by me").says("outcome", "is ready")
}

func TestFormsOfferOnlyWhatTheTeamMayUse(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.actor.Admin = true
	settings := defaultTeam + "/settings"
	b.get(settings+"/allowed").submit("allowed.flavors", "m1.medium", "allowed.images", "ubuntu-24.04", "allowed.regions", "RegionOne").
		says("allowed-list", "m1.medium", "All")
	b.get(newServer).lists("field-flavor", "value", "m1.medium").lists("field-image", "value", "ubuntu-24.04")
	b.get(defaultTeam + "/new/bucket").omits(`name="location"`)

	b.get(settings+"/approval").submit("approval.mode", "above").is(http.StatusUnprocessableEntity).says("field-approval.mode-fault", "at least one threshold")
	b.get(settings+"/approval").submit("approval.mode", "above", "approval.thresholds.vcpus", "8").says("approval-rule", "vCPUs: 8")
}
