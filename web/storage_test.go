package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestDeferredStorageFromItsFormsToItsPlace(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(defaultTeam+"/new/volume").submit("name", "data", "binding", "on", "intent", "preview").omits(`name="zone"`).
		lists("field-allowed_zones", "value", "zone-a", "zone-b").submit("allowed_zones", "zone-b").succeeds()
	b.hasSpec("data", &spec.Volume{SizeGB: 10, Binding: spec.WaitForFirstConsumer, AllowedZones: []string{"zone-b"}})
	b.get(defaultTeam+"/new/bucket").submit("name", "files", "binding", "on", "quota_gb", "2").succeeds()
	b.get(defaultTeam+"/new/database").submit("name", "db", "binding", "on").succeeds()

	b.get(defaultTeam).says("overview", "1 deferred").omits("in progress")
	b.get(defaultTeam+"/resources?state=deferred").lists("resources", "data-resource", "data", "db", "files")
	b.get(defaultTeam+"/resources/data").says("deferred", "first server").says("details", "zone-b")
	b.get(defaultTeam+"/resources/db/delete").says("delete", "never made").omits("destroyed")

	form := b.get(newServer).lists("field-uses", "value", "db", "files")
	form.submit("volumes", "data", "zone", "zone-a").is(http.StatusUnprocessableEntity).says("field-volumes-fault", "zone-b", "zone-a")
	form.submit("name", "vm", "volumes", "data", "uses", "db").succeeds()
	b.get(defaultTeam+"/resources/db").says("placement", "zone-b", "vm").says("access", "mysql -h 10.")
	for _, name := range []string{"vm", "data", "db", "files"} {
		b.get(editRoute(name)).says("plan", "No change")
	}
}

func TestABlockedDeleteLeadsToPurgeOnDelete(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "files", Spec: &spec.Bucket{}}))
	b.Outside(http.MethodPut, "/object-store/v1/AUTH_{project}/"+b.Resource("files").Outputs["container"]+"/note", "hello")
	b.Delete("files")
	b.Drain()
	b.get(defaultTeam+"/resources/files").says("resource", "holds 1 object", "Edit")
	b.get(editRoute("files")).submit("purge_on_delete", "on").succeeds()
	b.get(defaultTeam+"/resources/files/delete").says("delete", "Every object").submit().succeeds()
}

func TestASecretIsShownOnlyWhenAskedFor(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "files", Spec: &spec.Bucket{}}))
	handout, err := b.Intake.Credentials(t.Context(), models.System, models.DefaultTeam, "files", "")
	if err != nil {
		t.Fatal(err)
	}
	key := handout.Fields["temp_url_key"]
	b.get(defaultTeam+"/resources/files").says("access", "Show the TempURL key").omits(key)
	b.send(http.MethodPost, defaultTeam+"/resources/files/credentials", url.Values{"intent": {"show"}}).is(http.StatusOK).says("secret", key)
	b.get(defaultTeam + "/activity").omits(key)
}
