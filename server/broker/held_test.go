package broker_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

func TestAHeldOperationIsInProgress(t *testing.T) {
	p := newPlatform(t)
	p.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Approval: models.ApprovalChange{Mode: models.ApproveAlways}}, p.Intake.Policy())
		return err
	})
	p.send("PUT one", p.body(bucket)).want(http.StatusUnprocessableEntity, "AsyncRequired")
	begun := p.send("PUT one"+async, p.body(bucket)).want(http.StatusAccepted)
	p.send("PUT one"+async, p.body(bucket)).has("operation", begun.text("operation"))
	p.poll("one", begun).has("state", "in progress").want(http.StatusOK, "has to approve")
	if _, err := p.Intake.Approve(t.Context(), models.Actor{ID: "admin", Name: "admin", Admin: true}, begun.text("operation"), intake.Decision{}); err != nil {
		t.Fatal(err)
	}
	p.finish("one", begun).has("state", "succeeded")

	update := p.send("PATCH one"+async, p.body(bucket, `"parameters": {"quota_gb": 1}`)).want(http.StatusAccepted)
	p.send("GET one", "").want(http.StatusUnprocessableEntity, "ConcurrencyError")
	if _, err := p.Intake.Reject(t.Context(), models.System, update.text("operation"), intake.Decision{Reason: "No."}); err != nil {
		t.Fatal(err)
	}
	p.poll("one", update).has("state", "failed").has("instance_usable", "true")

	withdrawn := p.send("PUT two"+async, p.body(bucket)).want(http.StatusAccepted)
	p.send("DELETE two"+p.of(bucket), "").want(http.StatusOK)
	p.poll("two", withdrawn).has("state", "failed")
	p.send("DELETE two"+p.of(bucket), "").want(http.StatusGone)
}
