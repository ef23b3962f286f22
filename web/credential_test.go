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

func TestACredentialFromThePageOfWhatItOpens(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(
		intake.Item{Name: "lab", Spec: &spec.Identity{}},
		intake.Item{Name: "files", Identity: "lab", Spec: &spec.Bucket{Binding: spec.WaitForFirstConsumer, AllowedRegions: []string{"RegionTwo"}}},
	))
	const newCredential, resources = defaultTeam + "/new/credential?for=", defaultTeam + "/resources/"
	secret := func(name, field string) string {
		handout, err := b.Intake.Credentials(t.Context(), models.System, models.DefaultTeam, name, "")
		if err != nil {
			t.Fatal(err)
		}
		return handout.Fields[field]
	}

	b.get(resources+"files").lists("new-credential", "href", subPath+newCredential+"files")
	b.get(newCredential+"files").says("places", "files is deferred").submit("name", "key").succeeds()
	b.get(resources+"files").says("placement", "RegionTwo", "key").omits("New credential")
	b.get(newCredential+"files").submit().is(http.StatusUnprocessableEntity).says("field-for-fault", "can have only one")
	key := secret("key", "temp_url_key")
	b.get(resources+"key").says("access", "Show the TempURL key").omits(key)
	b.send(http.MethodPost, resources+"key/credentials", url.Values{"intent": {"show"}}).says("secret", key).omits(secret("files", "temp_url_key"))
	b.get(editRoute("key")).says("plan", "No change")
	b.get(resources+"key/delete").says("delete", "revoked").omits("destroyed")

	b.get(newCredential+"lab").submit("name", "login").succeeds()
	b.get(resources+"login").says("access", "Download clouds.yaml", "--os-cloud login").omits(secret("login", "application_credential_secret"))
	b.send(http.MethodPost, resources+"login/credentials", url.Values{"format": {"openrc"}}).is(http.StatusOK).omits(secret("lab", "application_credential_id"))
}

func TestDeletingAConsumerSparesWhatItWasToPlace(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Apply(
		intake.Item{Name: "files", Spec: &spec.Bucket{Binding: spec.WaitForFirstConsumer}},
		intake.Item{Name: "key", Spec: &spec.Credential{For: "files"}},
	)
	b.get(defaultTeam+"/resources/key/delete").lists("delete", "data-resource", "key").submit().succeeds()
	b.get(defaultTeam+"/resources/files").says("deferred", "A credential for it")
}
