package contract

import (
	"net/http"
	"testing"
)

func TestWhoManagesCredentials(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		cred := t.credential(obj{"description": "marker", "roles": arr{obj{"name": "member"}}}).is(http.StatusCreated).
			has(obj{credentialNoun: obj{"description": "marker", "user_id": t.user, "unrestricted": nil, "roles": arr{obj{"name": "member"}}}})
		path := t.credentials() + "/" + cred.text(credentialNoun+".id")
		t.credential(obj{"name": "2", "roles": arr{obj{"name": "load-balancer_member"}}}).keystoneError(http.StatusBadRequest)
		t.credential(obj{"name": "2", "roles": arr{obj{"name": "pilot"}}}).keystoneError(http.StatusNotFound)
		t.admin.keystone.post(t.credentials(), obj{credentialNoun: obj{"name": "2"}}).keystoneError(http.StatusForbidden)

		login := t.signInWith(cred)
		t.validate(login).lists("token.roles", "name", "member") // without the role that it implies
		restricted := t.as(login).keystone
		restricted.get(t.credentials()).lists("application_credentials", "name", t.name)
		for _, r := range []reply{restricted.delete(path), c.keystone.get(t.credentials()), c.keystone.get(path), c.keystone.delete(path)} {
			r.keystoneError(http.StatusForbidden)
		}

		t.admin.keystone.get(t.credentials()+"?name="+t.name).lists("application_credentials", "description", "marker")
		t.admin.keystone.get(path).is(http.StatusOK)
		t.admin.keystone.delete(path).is(http.StatusNoContent)
		t.signInWith(cred).keystoneError(http.StatusNotFound)
		t.validate(login).keystoneError(http.StatusNotFound)
	})
}

func TestCredentialsOutliveTheirRoles(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin := t.admin.keystone
		admin.put(t.grant("load-balancer_member"), nil).is(http.StatusNoContent)
		t.cloud = t.as(t.signIn("first"))
		cred := t.credential(nil).is(http.StatusCreated)
		login := t.signInWith(cred)

		admin.delete(t.grant("load-balancer_member")).is(http.StatusNoContent)
		t.validate(login).lists("token.roles", "name", "member", "reader")
		t.validate(t.signInWith(cred)).lists("token.roles", "name", "member", "reader")

		admin.delete(t.grant("member")).is(http.StatusNoContent)
		t.validate(login).keystoneError(http.StatusNotFound)
		t.signInWith(cred).keystoneError(http.StatusUnauthorized)
		admin.get(t.credentials()).lists("application_credentials", "name", t.name)

		admin.put(t.grant("member"), nil).is(http.StatusNoContent)
		t.validate(login).is(http.StatusOK)
		t.signInWith(cred).is(http.StatusCreated)
	})
}

func TestChangingAUserRevokesItsTokens(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		cred := t.credential(nil).is(http.StatusCreated)
		// A token from the second of a change is issued, and is never valid.
		freshLogin := func() (login reply) {
			c.until("a valid token", func() (reply, bool) {
				login = t.signInWith(cred).is(http.StatusCreated)
				r := t.validate(login)
				return r, r.status == http.StatusOK
			})
			return login
		}
		change := func(fields obj) { t.admin.keystone.patch("/users/"+t.user, obj{"user": fields}).is(http.StatusOK) }

		login := freshLogin()
		change(obj{"password": "second"})
		t.validate(login).keystoneError(http.StatusNotFound)
		t.signIn("first").keystoneError(http.StatusUnauthorized)
		t.signIn("second").is(http.StatusCreated)

		login = freshLogin()
		change(obj{"enabled": false})
		t.signIn("second").keystoneError(http.StatusUnauthorized)
		t.signInWith(cred).keystoneError(http.StatusUnauthorized)
		change(obj{"enabled": true})
		t.validate(login).keystoneError(http.StatusNotFound)

		login = freshLogin()
		t.admin.keystone.delete("/users/" + t.user).is(http.StatusNoContent)
		t.validate(login).keystoneError(http.StatusNotFound)
		t.admin.keystone.get(t.credentials()).lists("application_credentials", "name")
		t.signInWith(cred).keystoneError(http.StatusNotFound)
	})
}

func TestCredentialsOutliveTheirProject(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		cred := t.credential(nil).is(http.StatusCreated)
		login := t.signInWith(cred)
		t.admin.keystone.delete("/projects/" + t.project).is(http.StatusNoContent)
		t.validate(login).keystoneError(http.StatusNotFound)
		t.signIn("first").keystoneError(http.StatusUnauthorized)
		t.signInWith(cred).keystoneError(http.StatusNotFound)
		t.admin.keystone.get(t.credentials()).lists("application_credentials", "name", t.name)
	})
}
