package simcloud_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	keystone  = "/identity/v3"
	keypairs  = "/compute/v2.1/os-keypairs"
	publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f"
)

// createTenant makes the project and the user "team", and returns their IDs.
func (c *client) createTenant(password string) (project, user string) {
	c.t.Helper()
	project = c.want(http.StatusCreated, "POST", keystone+"/projects", `{"project": {"name": "team"}}`).text("project", "id")
	user = c.want(http.StatusCreated, "POST", keystone+"/users", `{"user": {"name": "team", "password": %q}}`, password).text("user", "id")
	role := c.get(keystone+"/roles?name=member").text("roles", 0, "id")
	c.want(http.StatusNoContent, "PUT", keystone+"/projects/"+project+"/users/"+user+"/roles/"+role, "")
	return project, user
}

func TestTheCensusFollowsAnIdentity(t *testing.T) {
	c := start(t, simcloud.Options{})
	project, user := c.createTenant("pw")
	c.want(http.StatusOK, "PUT", "/compute/v2.1/os-quota-sets/"+project, `{"quota_set": {"cores": 1, "ram": 1}}`)
	c.want(http.StatusOK, "PUT", "/volume/v3/"+c.project+"/os-quota-sets/"+project, `{"quota_set": {"volumes": 1}}`)
	c.want(http.StatusOK, "PUT", "/network/v2.0/quotas/"+project, `{"quota": {"port": 1}}`)
	c.loginAs("team", "pw", "team")
	c.want(http.StatusCreated, "POST", keystone+"/users/"+user+"/application_credentials", `{"application_credential": {"name": "a"}}`)
	c.want(http.StatusOK, "POST", "/compute/v2.1/os-server-groups", `{"server_group": {"name": "a", "policies": ["affinity"]}}`)
	c.want(http.StatusCreated, "POST", keypairs, `{"keypair": {"name": "a", "public_key": %q}}`, publicKey)
	c.createNetwork(http.StatusCreated)
	c.wantCensus(map[string]int{
		"project": 1, "user": 1, "role_grant": 1, "application_credential": 1, "keypair": 1,
		"server_group": 1, "network": 1, "compute_quota": 1, "volume_quota": 1, "network_quota": 1,
	})

	c.login(simcloud.Project)
	c.want(http.StatusNoContent, "DELETE", keystone+"/users/"+user, "")
	c.want(http.StatusNoContent, "DELETE", keystone+"/projects/"+project, "")
	c.wantCensus(map[string]int{"leftover": 2, "server_group": 1, "network": 1, "compute_quota": 1, "volume_quota": 1, "network_quota": 1})
}

func TestSecretsAreSavedHashed(t *testing.T) {
	dir := t.TempDir()
	c := start(t, simcloud.Options{Dir: dir})
	_, user := c.createTenant("first-hush")
	c.Inject(simcloud.Fault{Effect: simcloud.LandLate, Delay: time.Minute, Times: 1})
	c.want(http.StatusGatewayTimeout, "PATCH", keystone+"/users/"+user, `{"user": {"password": "second-hush"}}`)
	c.loginAs("team", "first-hush", "team")
	credentials := keystone + "/users/" + user + "/application_credentials"
	c.want(http.StatusCreated, "POST", credentials, `{"application_credential": {"name": "prompt", "secret": "prompt-hush"}}`)
	c.Inject(simcloud.Fault{Effect: simcloud.LandLate, Delay: time.Second, Times: 1})
	c.want(http.StatusGatewayTimeout, "POST", credentials, `{"application_credential": {"name": "late", "secret": "late-hush"}}`)

	saved := journal(t, dir)
	if strings.Contains(saved, "-hush") || strings.Contains(saved, simcloud.Password) {
		t.Errorf("the journal holds a secret: %s", saved)
	}
	c = start(t, simcloud.Options{Dir: folderWith(t, saved)})
	c.step(time.Minute)
	c.loginAs("team", "second-hush", "team")
	for _, name := range []string{"prompt", "late"} {
		c.want(http.StatusCreated, "POST", keystone+"/auth/tokens", `{"auth": {"identity": {"methods": ["application_credential"],
			"application_credential": {"name": %q, "secret": "%[1]s-hush", "user": {"id": %q}}}}}`, name, user)
	}
}

func TestANewPasswordSpoilsTheRestOfItsSecond(t *testing.T) {
	c := start(t, simcloud.Options{})
	_, user := c.createTenant("first")
	c.want(http.StatusOK, "PATCH", keystone+"/users/"+user, `{"user": {"password": "second"}}`)
	for _, status := range []int{http.StatusUnauthorized, http.StatusOK} {
		c.step(time.Second / 2)
		c.loginAs("team", "second", "team")
		c.want(status, "GET", servers, "")
	}
}

func TestALateCredentialOfADeletedUserIsNotMade(t *testing.T) {
	c := start(t, simcloud.Options{})
	_, user := c.createTenant("pw")
	c.loginAs("team", "pw", "team")
	c.Inject(simcloud.Fault{Effect: simcloud.LandLate, Delay: time.Minute, Times: 1})
	c.want(http.StatusGatewayTimeout, "POST", keystone+"/users/"+user+"/application_credentials", `{"application_credential": {"name": "a"}}`)
	c.login(simcloud.Project)
	c.want(http.StatusNoContent, "DELETE", keystone+"/users/"+user, "")
	c.step(time.Minute)
	c.wantCensus(map[string]int{"project": 1})
}
