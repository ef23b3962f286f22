package jobs_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (m meddled) editUser(fields string) {
	m.byHand(http.MethodPatch, "/identity/v3/users/"+m.id("lab/user"), `{"user": {`+fields+`}}`)
}

func TestAPortalWithAnApplicationCredentialDoesItAll(t *testing.T) {
	m := tenanted(t, volume("data", 1))
	var listed struct{ Users []struct{ ID string } }
	m.OutsideInto("/identity/v3/users?name="+simcloud.User, &listed)
	user := listed.Users[0].ID
	id := m.byHand(http.MethodPost, "/identity/v3/users/"+user+"/application_credentials", `{"application_credential": {"name": "portal", "secret": "its-secret"}}`)
	m.SignInAs(cloudconfig.Auth{Method: cloudconfig.ApplicationCredential, Credential: cloudconfig.Ref{ID: id}, Secret: cloudconfig.NewSecret("its-secret")})
	before := m.Cloud.Census()
	m.Succeed(m.Apply(rotating("", "1s"), within(physical("net")), server("vm", nil)))
	m.Succeed(m.rotate())
	m.RunFor(time.Minute)
	m.wantCredentials(before["application_credential"] + 1)
	m.Succeed(m.Submit(deleteLab))
	wantCloud(t, m.Portal, before)
}

func TestADisabledUserIsDriftThatOnlyTheOperatorUndoes(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()), server("vm", func(s *spec.Server) { s.SSHKey, s.BootDiskGB = publicKey, 2 }))
	m.editUser(`"enabled": false`)
	if calls := m.sweep(); m.served() != nil || calls != nil || m.object("lab/user").Drift() != "The user of lab has been disabled in the cloud." {
		t.Errorf("it serves %v after the calls %q, with the drift %q", m.served(), calls, m.object("lab/user").Drift())
	}
	m.refusal(models.System, intake.Order{Action: models.ActionRepair, Items: deleteLab.Items}, models.CodeInvalid, "only the cloud's operator")

	// What is ours can be deleted, but the project may hold what only its user can see.
	request := m.Submit(deleteLab)
	m.RunFor(2 * time.Minute)
	wantResources(t, m.Portal, "lab deleting")
	wantWait(t, m.Reread(request), models.ReasonBlocked, "cannot see whether it holds data")
	m.editUser(`"enabled": true`)
	m.Restart()
	m.Succeed(request)
	wantCloud(t, m.Portal, nil)
}

func TestAPasswordChangedByHandIsPutBack(t *testing.T) {
	m := tenanted(t, identity(nil))
	m.editUser(`"password": "another"`)
	m.Restart()
	m.sweep()
	m.Succeed(m.rotate())
}

func TestAnIdentityWhoseProjectIsGoneServesNothingAndCanBeDeleted(t *testing.T) {
	m := tenanted(t, quota(spec.Amounts{"vcpus": 1, "public_ips": 1}), within(network()))
	m.byHand(http.MethodDelete, "/identity/v3/projects/"+m.id("lab/identity"), "")
	if m.sweep(); m.served() != nil {
		t.Error("a dead credential is served")
	}
	m.Succeed(m.Submit(deleteLab))
	wantCloud(t, m.Portal, nil)
}
