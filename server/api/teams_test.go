package api_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestTeams(t *testing.T) {
	p := newPortal(t)
	p.call("POST", "/teams", "name: blue").is(201).hasHeader("Location", "/slipway/api/v1/teams/blue").has("name", "blue")
	p.call("POST", "/teams", `{"name": "blue"}`).refused(409, "conflict")
	p.call("POST", "/teams", `{"name": "red", "limits": {}}`).refused(422, "invalid", "limits")
	p.call("POST", "/teams", "").refused(422, "invalid", "name")

	p.get("/teams").has("items.*.name", []any{"blue", "default"}).has("items.0.role", "owner")
	p.as(models.Viewer).get("/teams").has("items.*.name", []any{"default"})
	p.as(models.Viewer).get("/teams/default").has("role", "viewer")
	p.outsider().get("/teams").has("items", []any{})
}

func TestMembers(t *testing.T) {
	p := newPortal(t)
	p.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.CreateUser("ada", false)
		return err
	})
	const members = "/teams/default/members"
	owner := p.as(models.Owner)
	owner.call("PUT", members+"/ada", `{"role": "viewer"}`).is(200).has("user", "ada").has("role", "viewer")
	owner.call("PUT", members+"/ada", `{"role": "member"}`).is(200).has("role", "member")
	owner.call("PUT", members+"/ada", `{"role": "admin"}`).refused(422, "invalid", "role")
	owner.call("PUT", members+"/nobody", `{"role": "member"}`).refused(404, "not_found")
	owner.get(members).has("items.*.role", []any{"member"})
	owner.call("DELETE", members+"/ada", "").is(204)
	owner.get(members).has("items", []any{})
}

func TestATokenAndAnInvitationWork(t *testing.T) {
	p := newPortal(t).as(models.Owner)
	db := p.Read(t.Context())
	token := p.call("POST", "/teams/default/tokens", `{"name": "ci", "role": "viewer"}`).is(201).text("token")
	if opened, err := db.OpenToken(token); err != nil || opened.Actor().Roles[p.Default.ID] != models.Viewer {
		t.Errorf("the token is %+v: %v", opened, err)
	}
	link := p.call("POST", "/teams/default/invitations", `{"role": "member", "note": "Ada"}`).is(201).has("note", "Ada").text("url")
	if _, team, err := db.OpenInvitation(strings.TrimPrefix(link, publicURL+models.InvitationRoute(""))); err != nil || team != "default" {
		t.Errorf("the invitation %s is to %q: %v", link, team, err)
	}
	p.call("POST", "/teams/default/tokens", "{}").refused(422, "invalid", "role", "name")
}
