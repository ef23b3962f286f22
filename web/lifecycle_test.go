package web_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const dataVolume = defaultTeam + "/resources/data"

// degradedVolume makes the volume data, and records what a sweep would have found of it.
func degradedVolume(t *testing.T, damage models.Damage) *tab {
	t.Helper()
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}))
	resource := b.Resource("data")
	b.MustWrite(t, func(tx *models.Tx) error {
		objects, err := tx.Objects(resource.ID)
		if err != nil {
			return err
		}
		objects[0].Damage = damage
		if err := tx.SaveObject(objects[0]); err != nil {
			return err
		}
		tx.SetResourceState(resource, models.ResourceDegraded, nil)
		return tx.SaveResource(resource)
	})
	return b
}

func TestADegradedResourceNeedsAttentionAndIsRepaired(t *testing.T) {
	b := degradedVolume(t, models.DamageLost)
	b.get(defaultTeam).says("attention", "The volume data is no longer in the cloud.", "Degraded").says("overview", "1 degraded")
	for _, state := range []string{"degraded", "attention"} {
		b.get(defaultTeam+"/resources?state="+state).lists("resources", "data-resource", "data")
	}
	b.get(dataVolume).says("drift", "no longer in the cloud", "Repair")
	b.get(dataVolume+"/repair").omits("cannot be undone").submit().succeeds().says("outcome", "data is ready")
	b.get(dataVolume).omits("no longer in the cloud")

	b = degradedVolume(t, models.DamageLost)
	b.actor.Roles[b.Default.ID] = models.Viewer
	b.get(dataVolume).says("drift", "A member of the team can repair it").omits("/repair")
}

func TestARepairThatDestroysIsConfirmed(t *testing.T) {
	b := degradedVolume(t, models.DamageBroken)
	page := b.get(dataVolume+"/repair").says("losses", "would be replaced")
	page.submit("allow_replace", "on").is(http.StatusConflict).says("repair", "nothing was changed")
	confirmation, _ := attribute(page.find("name", "allow_replace"), "value")
	page.submit("allow_replace", confirmation).succeeds()
}

func TestCancelAndRollBack(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	page := b.get(newServer).submit("name", "web").says("request", "Cancel and roll back")
	b.WorkSome(6)
	page = page.submit("intent", "rollback").says("rollback", "Rolling back", "Cancelled by ada.", "Follow the rollback").omits("Retry", "Cancel request")
	rollback, _ := attribute(page.find("id", "rollback"), "data-rollback")
	b.get("/requests/"+rollback).omits("Cancel and roll back").succeeds().says("outcome", "Rolled back").says("request", "the request that it undoes")
	b.get(page.route).says("failure", "Rolled back:", "See the rollback", "Retry")
	b.get(defaultTeam+"/resources").lists("resources", "data-resource")
}

func TestAFormCanAskForARollback(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	request := b.get(newServer).submit("flavor", "unplaceable", "roll_back", "on").says("request", "If it fails, it is rolled back")
	b.Settle()
	b.get(request.route).says("failure", "No valid host", "Rolled back:")
	b.get(defaultTeam+"/resources").lists("resources", "data-resource")
}

func TestForgettingLeavesTheCloudAlone(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}))
	b.get(dataVolume+"/delete").says("forget", "leave it in the cloud").submit("keep", "on").succeeds().says("outcome", "left in the cloud")
	b.get(dataVolume).says("deleted", "has been forgotten")
	if volumes := b.Cloud.Census()["volume"]; volumes != 1 {
		t.Errorf("the cloud has %d volumes", volumes)
	}
}

func TestAnImportThatNeverSucceededIsOnlyForgotten(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Apply(intake.Item{Name: "data", Import: "no-such-volume", Spec: &spec.Volume{SizeGB: 1}})
	b.Settle()
	b.get(dataVolume+"/delete").says("delete", "was never adopted", "Forget this volume").omits("destroyed", "cannot be undone").
		submit().succeeds().omits("has been deleted")
	b.get(dataVolume).says("deleted", "has been forgotten")
}

func TestAWaitingStepShowsItsAttempts(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Cloud.SetQuota("volume", "gigabytes", 100) // since Slipway last read it
	route := "/requests/" + b.Apply(intake.Item{Name: "huge", Spec: &spec.Volume{SizeGB: 500}}).ID
	b.RunFor(2 * time.Second)
	b.get(route).says("waterfall", "3 attempts came to nothing", "next try", "req-")
	b.Settle()
	b.get(route).says("waterfall", "attempts").omits("next try")
}
