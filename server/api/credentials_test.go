package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models"
)

const (
	identity    = `{"kind": "identity"}`
	credentials = resources + "/lab/credentials"
)

// make puts a resource, and sees its request through.
func (p portal) make(name, body string) {
	p.t.Helper()
	path := p.call("PUT", resources+"/"+name, body).is(202).request()
	p.Settle()
	p.get(path).has("state", "succeeded")
}

func TestCredentialsGoToMembersAndAreAudited(t *testing.T) {
	p := newPortal(t)
	p.call("GET", credentials, "").refused(404, "resource_not_found")
	p.call("PUT", resources+"/lab", identity).is(202)
	if got := p.call("GET", credentials, "").refused(409, "conflict").text("detail"); !strings.Contains(got, "being issued") {
		t.Errorf("while it is made: %s", got)
	}
	p.make("data", volume)
	p.call("GET", resources+"/data/credentials", "").refused(404, "no_credentials")
	p.call("GET", credentials+"?format=ini", "").refused(422, "invalid", "format")
	p.as(models.Viewer).call("GET", credentials, "").refused(403, "forbidden")
	p.outsider().call("GET", credentials, "").refused(404, "not_found")
	p.get("/events?limit=500").lacks("credentials.read")

	lab := p.get(resources + "/lab")
	got := p.as(models.Member).get(credentials).hasHeader("Cache-Control", "no-store").hasHeader("Content-Type", "application/json").
		has("project_id", lab.text("outputs.project_id")).has("user_id", lab.text("outputs.user_id")).has("region_name", lab.text("region"))
	secret := got.text("application_credential_secret")
	lab.lacks(secret)
	events := p.get("/events?limit=500").lacks(secret).at("items").([]any)
	if last := events[len(events)-1].(object); last["type"] != "credentials.read" || last["actor"] != "member" || last["resource"] != "lab" {
		t.Errorf("the last event is %v", last)
	}
}

func TestADownloadedCloudsYAMLSignsInToItsProject(t *testing.T) {
	p := newPortal(t)
	p.make("lab", identity)
	file := p.get(credentials+"?format=clouds.yaml").hasHeader("Content-Disposition", `attachment; filename="clouds.yaml"`)
	config, err := cloudconfig.Parse(file.Body.Bytes(), "lab")
	if err != nil {
		t.Fatal(err)
	}
	cloud, err := openstack.NewCloud(config, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	defer cloud.Close()
	if login, err := cloud.Login(t.Context()); err != nil || login.ProjectID != p.get(credentials).text("project_id") {
		t.Errorf("signed in as %+v: %v", login, err)
	}
	p.get(credentials+"?format=openrc").hasHeader("Content-Disposition", `attachment; filename="lab-openrc.sh"`)
}

func TestARotationServesTheOldCredentialUntilTheNewIsReady(t *testing.T) {
	p := newPortal(t)
	p.make("lab", identity)
	p.make("data", volume)
	old := p.get(credentials).text("application_credential_id")
	p.call("POST", resources+"/data/actions", `{"action": "rotate"}`).refused(422, "invalid", "action")
	p.call("POST", resources+"/lab/actions", `{"action": "retire"}`).refused(422, "invalid", "action")
	p.call("POST", resources+"/lab/actions", `{"action": "rotate"}`).is(202).has("action", "rotate")
	p.get(credentials).has("application_credential_id", old)
	p.Settle()
	p.get(credentials).has("serial", 2.0).lacks(old)

	p.call("POST", requests, `{"action": "rotate", "resources": [{"name": "lab", "kind": "identity"}]}`).is(202)
	p.Settle()
	p.get(credentials).has("serial", 3.0)
}

func TestALostCredentialIsNotServedAndARotationReplacesIt(t *testing.T) {
	p := newPortal(t)
	p.make("lab", identity)
	lost := p.get(credentials)
	p.Outside("DELETE", "/identity/v3/users/"+lost.text("user_id")+"/application_credentials/"+lost.text("application_credential_id"), "")
	p.call("POST", "/admin/sweep", "").is(202)
	p.RunFor(time.Minute)
	if got := p.call("GET", credentials, "").refused(409, "conflict").text("detail"); !strings.Contains(got, "Rotate") {
		t.Errorf("once it is lost: %s", got)
	}
	p.call("POST", resources+"/lab/actions", `{"action": "rotate"}`).is(202)
	p.Settle()
	p.get(credentials).has("serial", 2.0)
	p.get(resources+"/lab").has("state", "ready")
}
