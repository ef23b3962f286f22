package contract

import (
	"net/http"
	"strings"
	"testing"
)

func TestProjects(t *testing.T) {
	onBoth(t, func(c *cloud) {
		admin := c.admin().keystone
		want := obj{"name": c.name, "description": "A team's", "domain_id": "default", "tags": arr{"marker"}, "options": obj{}}
		project := admin.create("/projects", "project", want).is(http.StatusCreated).has(want).has(obj{"enabled": true})
		admin.get(project.path).in("project").has(want)
		admin.get("/projects?domain_id=default&name="+strings.ToUpper(c.name)).lists("projects", "id", project.id())
		admin.get("/projects?domain_id=another&name="+c.name).lists("projects", "id")

		admin.create("/projects", "project", obj{"name": strings.ToUpper(c.name)}).keystoneError(http.StatusConflict)
		long := (c.name + strings.Repeat("x", 64))[:64]
		admin.create("/projects", "project", obj{"name": long}).is(http.StatusCreated)
		for _, fields := range []obj{{"name": long + "x"}, {"name": " "}, {"tags": arr{"a/b"}}, {"domain_id": "another"}} {
			admin.create("/projects", "project", over(obj{"name": c.name + "-2"}, fields)).keystoneError(http.StatusBadRequest)
		}

		admin.delete(project.path).is(http.StatusNoContent)
		admin.delete(project.path).keystoneError(http.StatusNotFound)
		admin.get(project.path).keystoneError(http.StatusNotFound)
	})
}

func TestUsers(t *testing.T) {
	onBoth(t, func(c *cloud) {
		admin := c.admin().keystone
		want := obj{
			"name": c.name, "description": "A robot", "domain_id": "default", "default_project_id": c.project,
			"options": obj{"ignore_password_expiry": true},
		}
		user := admin.create("/users", "user", over(obj{"password": "first"}, want)).is(http.StatusCreated).has(want).has(obj{"enabled": true})
		if user.in("password").body != nil {
			c.Errorf("%s: want no password", user)
		}
		admin.get(user.path).in("user").has(want)
		admin.get("/users?domain_id=default&name="+strings.ToUpper(c.name)).lists("users", "id", user.id())
		admin.create("/users", "user", obj{"name": c.name}).keystoneError(http.StatusConflict)
		admin.create("/users", "user", obj{"name": c.name + "-2", "domain_id": "another"}).keystoneError(http.StatusNotFound)
		admin.create("/users", "user", obj{"name": c.name + "-2", "options": obj{"fly": true}}).keystoneError(http.StatusBadRequest)

		// A default project gives no role on it.
		proof := byPassword(obj{"id": user.id(), "password": "first"})
		c.login(proof, obj{"project": obj{"id": c.project}}).keystoneError(http.StatusUnauthorized)
		c.login(proof, nil).is(http.StatusCreated)

		admin.delete(user.path).is(http.StatusNoContent)
		admin.delete(user.path).keystoneError(http.StatusNotFound)
		admin.patch(user.path, obj{"user": obj{"enabled": true}}).keystoneError(http.StatusNotFound)
		c.login(proof, nil).keystoneError(http.StatusUnauthorized)
	})
}

func TestGrants(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin := t.admin.keystone
		login := t.signIn("first").has(obj{"token": obj{"project": obj{"name": t.name, "domain": obj{"id": "default"}}}})
		t.validate(login).lists("token.roles", "name", "member", "reader")

		// A role that is only implied is no grant.
		admin.put(t.grant("member"), nil).is(http.StatusNoContent)
		admin.get(t.grant("member")).is(http.StatusNoContent)
		admin.call(http.MethodHead, t.grant("member"), nil).is(http.StatusNoContent)
		admin.call(http.MethodHead, t.grant("reader"), nil).is(http.StatusNotFound)
		admin.delete(t.grant("reader")).keystoneError(http.StatusNotFound)
		admin.get(t.grants()).lists("roles", "name", "member")
		admin.get("/role_assignments?user.id=" + t.user + "&scope.project.id=" + t.project).has(obj{"role_assignments": arr{obj{
			"role": obj{"id": t.admin.role("member")}, "user": obj{"id": t.user}, "scope": obj{"project": obj{"id": t.project}},
		}}})
		for _, id := range []string{t.project, t.user, t.admin.role("member")} {
			admin.put(strings.Replace(t.grant("member"), id, unknownID, 1), nil).keystoneError(http.StatusNotFound)
		}

		admin.delete("/users/" + t.user).is(http.StatusNoContent)
		admin.get(t.grants()).keystoneError(http.StatusNotFound)
		admin.get("/role_assignments?scope.project.id="+t.project).lists("role_assignments", "role.id")
	})
}

func TestAMemberManagesNoIdentities(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		for _, r := range []reply{
			t.keystone.post("/projects", obj{"project": obj{"name": c.name}}), t.keystone.post("/users", obj{"user": obj{"name": c.name}}),
			t.keystone.get("/projects"), t.keystone.get("/projects/" + c.project), t.keystone.get("/projects/" + unknownID),
			t.keystone.get("/users"), t.keystone.get("/users/" + c.user), t.keystone.get("/roles"),
			t.keystone.get(t.grants()), t.keystone.get("/role_assignments?user.id=" + t.user),
			t.keystone.put(t.grant("reader"), nil), t.keystone.get(t.grant("member")), t.keystone.delete(t.grant("member")),
			t.keystone.patch("/users/"+t.user, obj{"user": obj{"enabled": false}}),
			t.keystone.delete("/users/" + t.user), t.keystone.delete("/projects/" + t.project),
		} {
			r.keystoneError(http.StatusForbidden)
		}
		t.keystone.get("/projects/" + t.project).is(http.StatusOK)
		t.keystone.get("/users/" + t.user).is(http.StatusOK)
		t.keystone.get("/auth/projects").lists("projects", "id", t.project)
	})
}
