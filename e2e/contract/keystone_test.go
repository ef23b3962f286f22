package contract

import (
	"net/http"
	"testing"
)

func TestPasswordLogin(t *testing.T) {
	onBoth(t, func(c *cloud) {
		byID := byPassword(obj{"id": c.user, "password": c.account.Password})
		login := c.login(byID, obj{"project": obj{"id": c.project}}).is(http.StatusCreated)
		domain := obj{"id": "default", "name": "Default"}
		want := obj{"token": obj{
			"methods": arr{"password"}, "expires_at": holding(".000000Z"),
			"user": obj{"name": c.account.User, "domain": domain}, "project": obj{"name": "demo", "domain": domain},
		}}
		login.has(want).find("token.roles", "name", "member")
		c.keystone.with("X-Subject-Token", login.token()).get("/auth/tokens").is(http.StatusOK).has(want)
		c.keystone.with("X-Subject-Token", "stale").get("/auth/tokens").keystoneError(http.StatusNotFound)
		for _, endpoint := range login.find("token.catalog", "type", "compute").items("endpoints") {
			endpoint.has(obj{"region": "RegionOne", "region_id": "RegionOne"})
		}
		c.keystone.get("/regions").find("regions", "id", "RegionTwo")

		c.login(c.password("wrong"), nil).keystoneError(http.StatusUnauthorized)
		c.login(byID, c.scope("admin")).keystoneError(http.StatusUnauthorized)
		c.login(byID, obj{"domain": obj{"id": "default"}}).keystoneError(http.StatusUnauthorized)
		c.login(byPassword(obj{"name": c.account.User, "password": c.account.Password}), nil).keystoneError(http.StatusBadRequest)
	})
}

func TestScopes(t *testing.T) {
	onBoth(t, func(c *cloud) {
		byToken := func(token string) obj { return obj{"methods": arr{"token"}, "token": obj{"id": token}} }
		unscoped := c.login(c.password(c.account.Password), nil).is(http.StatusCreated)
		if unscoped.in("token.catalog").body != nil || unscoped.in("token.project").body != nil {
			c.Errorf("%s: want no project and no catalog", unscoped)
		}
		c.cinder.with("X-Auth-Token", unscoped.token()).get("/volumes").fault(http.StatusBadRequest, "Malformed request url")
		c.nova.with("X-Auth-Token", unscoped.token()).get("/servers").has(obj{"servers": arr{}})

		c.login(byToken(unscoped.token()), c.scope(c.account.Project)).is(http.StatusCreated).
			has(obj{"token": obj{"project": obj{"id": c.project}, "expires_at": unscoped.text("token.expires_at")}})
		c.login(byToken("stale"), nil).keystoneError(http.StatusNotFound)
	})
}

func TestApplicationCredentials(t *testing.T) {
	onBoth(t, func(c *cloud) {
		const noun = "application_credential"
		path := "/users/" + c.user + "/application_credentials"
		using := func(fields obj) obj { return obj{"methods": arr{noun}, noun: fields} }
		cred := c.keystone.create(path, noun, obj{"name": c.name, "secret": "chosen"}).is(http.StatusCreated).
			has(obj{"secret": "chosen", "project_id": c.project, "expires_at": nil})
		c.keystone.create(path, noun, obj{"name": c.name}).keystoneError(http.StatusConflict)
		c.keystone.get(path + "?name=" + c.name).has(obj{"application_credentials": arr{obj{"id": cred.id()}}})

		byID := using(obj{"id": cred.id(), "secret": "chosen"})
		login := c.login(byID, nil).is(http.StatusCreated).
			has(obj{"token": obj{"project": obj{"id": c.project}, noun: obj{"name": c.name, "restricted": true}}})
		c.login(using(obj{"name": c.name, "secret": "chosen", "user": obj{"id": c.user}}), nil).is(http.StatusCreated)
		c.login(using(obj{"id": cred.id(), "secret": "wrong"}), nil).keystoneError(http.StatusUnauthorized)
		c.login(byID, c.scope(c.account.Project)).keystoneError(http.StatusUnauthorized)
		c.keystone.with("X-Auth-Token", login.token()).post(path, obj{noun: obj{"name": c.name}}).keystoneError(http.StatusForbidden)

		c.keystone.delete(cred.path).is(http.StatusNoContent)
		c.keystone.delete(cred.path).keystoneError(http.StatusNotFound)
		c.login(byID, nil).keystoneError(http.StatusNotFound)
	})
}
