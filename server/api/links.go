package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) linkRoutes() {
	const path = "/teams/{team}/links"
	admins := gate{admin: true, team: models.Owner}
	register(a, route{
		id: "list-links", summary: "List the Keystone projects and the groups whose people are in a team",
		method: http.MethodGet, path: path, gate: gate{team: models.Owner},
	}, a.listLinks)
	register(a, route{
		id: "create-link", summary: "Link a Keystone project or a group to a team, or change the role of its link",
		method: http.MethodPost, path: path, gate: admins, body: linkBody{}, status: http.StatusCreated,
	}, a.createLink)
	register(a, route{
		id: "delete-link", summary: "Delete a link, and the memberships that follow it",
		method: http.MethodDelete, path: path + "/{id}", gate: admins,
	}, a.deleteLink)
}

type linkBody struct {
	Project string      `json:"project,omitempty" doc:"A Keystone project's ID, or its name if it is the portal's own or someone in it has signed in"`
	Group   string      `json:"group,omitempty" doc:"In place of a project: a group, as the OpenID Connect provider writes it"`
	Role    models.Role `json:"role"`
}

type linkView struct {
	ID        string      `json:"id"`
	Project   string      `json:"project,omitempty" doc:"An ID"`
	Group     string      `json:"group,omitempty"`
	Name      string      `json:"name" example:"the project demo"`
	Role      models.Role `json:"role"`
	CreatedBy string      `json:"created_by"`
	CreatedAt time.Time   `json:"created_at"`
}

func viewLink(l *models.TeamLink) linkView {
	view := linkView{ID: l.ID, Group: l.Source, Name: l.Name, Role: l.Role, CreatedBy: l.CreatedBy, CreatedAt: l.CreatedAt.UTC()}
	if l.Provider == models.Keystone {
		view.Project, view.Group = l.Source, ""
	}
	return view
}

func (a *api) listLinks(ctx context.Context, c *call, in *Paging) (*answer[list[linkView]], error) {
	page, err := a.Store.Read(ctx).TeamLinks(c.team.ID, models.Paging(*in))
	return listOf(page, viewLink), err
}

func (a *api) createLink(ctx context.Context, c *call, _ *struct{}) (*answer[linkView], error) {
	var body linkBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (linkView, error) {
		link, err := tx.LinkTeam(c.actor, c.team, models.LinkOrder(body))
		if err != nil {
			return linkView{}, err
		}
		return viewLink(link), nil
	})
	return &answer[linkView]{view}, err
}

func (a *api) deleteLink(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.UnlinkTeam(c.actor, c.team, in.ID) })
}
