package api_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

const bigVolume = `{"kind": "volume", "spec": {"size_gb": 50}}`

func TestAdminsSetWhatATeamMayUseAndItsApprovals(t *testing.T) {
	p := newPortal(t)
	p.get(team).has("allowed", object{}).has("approval", object{"mode": "never", "thresholds": object{}})
	p.call("PATCH", team, `{"allowed": {"flavors": ["m1.tiny", "m1.small"], "clouds": ["simcloud"]}, "approval": {"mode": "above", "thresholds": {"servers": 2, "vcpus": 8}}}`).is(200)
	p.call("PATCH", team, `{"allowed": {"clouds": null}, "approval": {"thresholds": {"vcpus": null}}}`).
		has("allowed", object{"flavors": []any{"m1.small", "m1.tiny"}}).has("approval", object{"mode": "above", "thresholds": object{"servers": 2.0}})
	p.call("PATCH", team, `{"allowed": {"flavours": ["x"], "images": ["debian"], "regions": []}}`).
		refused(422, "invalid", "allowed.flavours", "allowed.images[0]", "allowed.regions")
	p.call("PATCH", team, `{"approval": {"thresholds": {"servers": null}}}`).refused(422, "invalid", "approval.mode")
	p.call("PATCH", team, `{"approval": {"mode": "sometimes", "thresholds": {"cpus": 1}}}`).refused(422, "invalid", "approval.thresholds.cpus", "approval.mode")
	p.call("PATCH", team, `{"allowed": null}`).refused(422, "invalid", "allowed")
}

func TestARequestAboveTheThresholdWaitsForAnAdmin(t *testing.T) {
	p := newPortal(t)
	member := p.as(models.Member)
	p.call("PATCH", team, `{"approval": {"mode": "above", "thresholds": {"volume_gb": 10}}}`).is(200)
	member.call("PUT", resources+"/small", volume).is(202).has("held", false).has("approval", nil)
	p.Settle()
	member.call("PUT", resources+"/big?dry_run=true", bigVolume).has("waits.reason", "approval")

	held := member.call("PUT", resources+"/big", bigVolume, "Idempotency-Key: one", "If-None-Match: *").is(202).
		has("state", "queued").has("held", true).has("waiting.reason", "approval").has("approval.state", "wanted")
	member.call("PUT", resources+"/big", bigVolume, "Idempotency-Key: one", "If-None-Match: *").has("id", held.text("id"))
	member.call("PUT", resources+"/big", bigVolume).has("id", held.text("id"))
	member.call("PUT", resources+"/big", bigVolume, "If-None-Match: *").refused(412, "precondition_failed")
	member.call("POST", resources+"/big/actions", `{"action": "repair"}`).refused(409, "held")
	member.call("PUT", resources+"/copy", `{"kind": "snapshot", "spec": {"source": "big"}}`).refused(422, "invalid", "spec.source")
	awaited := member.get(resources+"/big").is(200).has("state", "pending").has("waiting.reason", "approval").has("held_request", held.text("id"))

	p.get("/admin/approvals").has("items.*.id", []any{held.text("id")})
	plan := p.get(held.request()+"/plan").has("resources.0.change", "create").has("adds", object{"volume_gb": 50.0}).has("specs.big.size_gb", 50.0)
	p.call("POST", held.request()+"/approve", `{"plan": "another"}`).refused(409, "conflict")
	p.call("POST", held.request()+"/approve", `{"reason": "For the launch.", "plan": "`+plan.text("digest")+`"}`).is(202).
		has("held", false).has("approval.decided_by", "admin").has("approval.reason", "For the launch.")
	p.call("POST", held.request()+"/reject", `{"reason": "Too late."}`).refused(409, "conflict")
	p.Settle()
	member.get(resources+"/big").has("state", "ready").has("id", awaited.text("id")).has("created_at", awaited.text("created_at")).
		has("held_request", nil).hasHeader("ETag", awaited.Header().Get("ETag"))

	grow := member.call("PUT", resources+"/small", bigVolume).is(202)
	member.get(resources+"/small").has("state", "ready").has("spec.size_gb", 1.0).has("held_request", grow.text("id"))
	p.call("POST", grow.request()+"/reject", "").refused(422, "invalid", "reason")
	p.call("POST", grow.request()+"/reject", `{"reason": "Use a bucket."}`).is(200).
		has("state", "failed").has("error.code", "rejected").has("error.message", "Rejected by admin: Use a bucket.")
	member.call("POST", grow.request()+"/retry", "").refused(409, "conflict")
	p.get("/events?request="+grow.text("id")).has("items.*.type", []any{"request.accepted", "request.approval_wanted", "request.rejected", "request.failed"})
}
