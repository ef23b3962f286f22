package api

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) userRoutes() {
	const path = "/admin/users/{user}"
	admins := gate{admin: true}
	register(a, route{
		id: "list-users", summary: "List the people who have an account, by name",
		method: http.MethodGet, path: "/admin/users", gate: admins,
	}, a.listUsers)
	register(a, route{
		id: "change-user", summary: "Disable or enable a person, or say whether they are an admin",
		method: http.MethodPatch, path: path, gate: admins, body: userPatch{},
	}, a.changeUser)
	register(a, route{
		id: "list-kept-tokens", summary: "List the tokens that a person keeps, in all teams, newest first",
		method: http.MethodGet, path: path + "/tokens", gate: admins,
	}, a.listKeptTokens)
}

type userQuery struct {
	Text string `query:"q" doc:"A part of the name or of the e-mail address"`
	Paging
}

type keeperQuery struct {
	User string `path:"user"`
	Paging
}

type userPatch struct {
	Disabled *bool `json:"disabled,omitempty" doc:"Disabling ends their sign-ins, and suspends the tokens that they keep"`
	Admin    *bool `json:"admin,omitempty"`
}

type userView struct {
	Name       string     `json:"name"`
	Email      *string    `json:"email"`
	Admin      bool       `json:"admin"`
	Provider   string     `json:"provider" enum:"local,keystone,oidc"`
	KnownAs    *string    `json:"known_as" doc:"What the provider calls them"`
	Subject    *string    `json:"subject" doc:"Their ID at the provider"`
	DisabledAt *time.Time `json:"disabled_at"`
	CreatedAt  time.Time  `json:"created_at"`
}

func viewUser(u *models.User) userView {
	return userView{
		Name: u.Name, Email: orNull(u.Email), Admin: u.Admin, Provider: cmp.Or(string(u.Provider), "local"),
		KnownAs: orNull(u.KnownAs), Subject: orNull(u.Subject), DisabledAt: inUTC(u.DisabledAt), CreatedAt: u.CreatedAt.UTC(),
	}
}

func (a *api) listUsers(ctx context.Context, c *call, in *userQuery) (*answer[list[userView]], error) {
	page, err := a.Store.Read(ctx).Users(c.actor, in.Text, models.Paging(in.Paging))
	return listOf(page, viewUser), err
}

func (a *api) changeUser(ctx context.Context, c *call, in *userPath) (*answer[userView], error) {
	var body userPatch
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (userView, error) {
		user, err := tx.User(in.User)
		if err == nil && body.Admin != nil {
			user, err = tx.SetAdmin(c.actor, in.User, *body.Admin)
		}
		switch {
		case err != nil || body.Disabled == nil:
		case *body.Disabled:
			user, err = tx.DisableUser(c.actor, in.User)
		default:
			user, err = tx.EnableUser(c.actor, in.User)
		}
		if err != nil {
			return userView{}, err
		}
		return viewUser(user), nil
	})
	return &answer[userView]{view}, err
}

func (a *api) listKeptTokens(ctx context.Context, _ *call, in *keeperQuery) (*answer[list[tokenView]], error) {
	db := a.Store.Read(ctx)
	user, err := db.User(in.User)
	if err != nil {
		return nil, err
	}
	page, err := db.KeptTokens(user, models.Paging(in.Paging))
	if err != nil {
		return nil, err
	}
	teams, err := db.TeamNames(viewsOf(page.Items, func(t *models.Token) string { return t.TeamID }))
	return listOf(page, func(t *models.Token) tokenView { return a.viewToken(t, teams[t.TeamID]) }), err
}
