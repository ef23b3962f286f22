package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestKeystoneRolesGiveTeamsAndNothingMore(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		operator := c.admin
		if operator == nil {
			operator = c
		}
		name, password := "E2E-"+rand.Text()[:8], rand.Text()
		var made struct{ User struct{ ID string } }
		operator.call(http.MethodPost, "identity", "/users", object{"user": object{
			"name": name, "password": password, "domain_id": "default", "email": "ann@example.org", "default_project_id": c.project,
		}}, &made)
		user := "/users/" + made.User.ID
		t.Cleanup(func() { operator.call(http.MethodDelete, "identity", user, nil, nil) })
		grant := func(method, role string) {
			id := operator.list("identity", "/roles?name="+role, "roles")[0]["id"].(string)
			operator.call(method, "identity", "/projects/"+c.project+user+"/roles/"+id, nil, nil)
		}

		p := startPortal(t, c, "--keystone-sign-in", "--no-local-passwords")
		p.linkProject("default", c, "member")
		client := withCookies(t)
		signIn := func(password, next string, status int, text string) {
			t.Helper()
			form := url.Values{"name": {name}, "password": {password}, "domain": {"Default"}, "next": {next}}
			if answer, page := postForm(t, client, p.url+"/sign-in/keystone", form); answer.StatusCode != status || !strings.Contains(page, text) {
				t.Fatalf("on the way to %s, want %d and %q, got %s: %s", next, status, text, answer.Status, page)
			}
		}

		signIn("wrong", "/", http.StatusUnauthorized, "did not accept")
		grant(http.MethodPut, "reader")
		signIn(password, "/teams/default/new/volume", http.StatusForbidden, "yours is viewer")
		grant(http.MethodDelete, "reader")
		grant(http.MethodPut, "admin")
		signIn(password, "/teams/default/new/volume", http.StatusOK, "")
		signIn(password, "/admin/teams", http.StatusForbidden, "Only an admin")
		grant(http.MethodDelete, "admin")
		signIn(password, "/", http.StatusOK, "not in a team")

		admin, account := cliUserOf(t, p), strings.ToLower(name)
		admin.run("admin disable " + account).ok()
		admin.run("admin users example.org").ok(account + ` +keystone +disabled +ann@example.org`)
		signIn(password, "/", http.StatusForbidden, "has been disabled")
		admin.run("admin enable " + account).ok()
		operator.call(http.MethodPatch, "identity", user, object{"user": object{"enabled": false}}, nil)
		signIn(password, "/", http.StatusUnauthorized, "did not accept")
		if strings.Contains(p.output(), password) {
			t.Error("the log holds the password")
		}
	})
}

// linkProject gives the people of the cloud's project a role in the team, from their next sign-in.
func (p *portal) linkProject(team string, c *cloud, role string) {
	p.tb.Helper()
	p.api(http.MethodPost, "/teams/"+team+"/links", fmt.Sprintf("{project: %q, role: %s}", c.project, role), nil)
}

// signInWithKeystone signs in as the cloud's user, on a portal that was started with --keystone-sign-in.
func (b *browser) signInWithKeystone(p *portal, c *cloud) {
	b.tb.Helper()
	b.do(chromedp.Navigate(p.url + "/sign-in"))
	b.fill("name", c.user)
	b.fill("password", c.password)
	b.follow("main form button")
	b.await("#connection")
}
