package contract

import (
	"crypto/rand"
	"net/http"
	"strings"
)

const credentialNoun = "application_credential"

// A tenant is a new project with a user of its own, who is a member of it.
type tenant struct {
	*cloud // signed in as that user
	admin  *cloud
}

// tenant makes one. When the test ends it goes, and so does the default group that would outlive it.
func (c *cloud) tenant() tenant {
	c.Helper()
	admin := c.admin()
	admin.name += "-" + strings.ToLower(rand.Text()[:4])
	project := admin.keystone.create("/projects", "project", obj{"name": admin.name}).is(http.StatusCreated).id()
	c.Cleanup(func() { admin.neutron.remove(admin.defaultGroup(project)) })
	user := admin.keystone.create("/users", "user", obj{"name": admin.name, "password": "first"}).is(http.StatusCreated).id()

	t := tenant{&cloud{T: c.T, user: user, project: project}, admin}
	admin.keystone.put(t.grant("member"), nil).is(http.StatusNoContent)
	t.cloud = admin.as(t.signIn("first"))
	return t
}

func (c *cloud) defaultGroup(project string) string {
	c.Helper()
	return "/security-groups/" + c.neutron.get("/security-groups?project_id="+project).find("security_groups", "name", "default").id()
}

func (c *cloud) role(name string) string {
	c.Helper()
	return c.keystone.get("/roles?name="+name).find("roles", "name", name).id()
}

func (t tenant) grants() string           { return "/projects/" + t.project + "/users/" + t.user + "/roles" }
func (t tenant) grant(role string) string { return t.grants() + "/" + t.admin.role(role) }
func (t tenant) credentials() string      { return "/users/" + t.user + "/application_credentials" }

func (t tenant) signIn(password string) reply {
	t.Helper()
	return t.admin.login(byPassword(obj{"id": t.user, "password": password}), obj{"project": obj{"id": t.project}})
}

// credential is removed with its user.
func (t tenant) credential(fields obj) reply {
	t.Helper()
	return t.keystone.post(t.credentials(), obj{credentialNoun: over(obj{"name": t.name, "secret": "chosen"}, fields)})
}

func (t tenant) signInWith(credential reply) reply {
	t.Helper()
	proof := obj{"id": credential.text(credentialNoun + ".id"), "secret": "chosen"}
	return t.admin.login(obj{"methods": arr{credentialNoun}, credentialNoun: proof}, nil)
}

// validate asks Keystone, since the other services go on believing a token for some minutes.
func (t tenant) validate(login reply) reply {
	t.Helper()
	return t.admin.keystone.with("X-Subject-Token", login.token()).get("/auth/tokens")
}
