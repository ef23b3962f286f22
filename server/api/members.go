package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) memberRoutes() {
	const path = "/teams/{team}/members/{user}"
	register(a, route{
		id: "list-members", summary: "List a team's members, by name",
		method: http.MethodGet, path: "/teams/{team}/members", gate: gate{team: models.Viewer},
	}, a.listMembers)
	register(a, route{
		id: "put-member", summary: "Give a user a role in a team",
		method: http.MethodPut, path: path, gate: gate{team: models.Owner}, body: memberBody{},
	}, a.putMember)
	register(a, route{
		id: "delete-member", summary: "Take a user out of a team",
		method: http.MethodDelete, path: path, gate: gate{team: models.Owner},
	}, a.deleteMember)
}

type userPath struct {
	User string `path:"user"`
}

type memberBody struct {
	Role models.Role `json:"role"`
}

type memberView struct {
	User      string      `json:"user"`
	Role      models.Role `json:"role"`
	CreatedAt time.Time   `json:"created_at"`
	Link      *string     `json:"link" doc:"The ID of the link that the role follows; null if it was given by hand"`
	Disabled  bool        `json:"disabled"`
}

func viewMember(m *models.Membership) memberView {
	return memberView{m.User, m.Role, m.CreatedAt.UTC(), orNull(m.LinkID), m.Disabled}
}

func (a *api) listMembers(ctx context.Context, c *call, in *Paging) (*answer[list[memberView]], error) {
	page, err := a.Store.Read(ctx).Members(c.team.ID, models.Paging(*in))
	return listOf(page, viewMember), err
}

func (a *api) putMember(ctx context.Context, c *call, in *userPath) (*answer[memberView], error) {
	var body memberBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (memberView, error) {
		member, err := tx.SetMember(c.actor, c.team, in.User, body.Role)
		if err != nil {
			return memberView{}, err
		}
		return viewMember(member), nil
	})
	return &answer[memberView]{view}, err
}

func (a *api) deleteMember(ctx context.Context, c *call, in *userPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.RemoveMember(c.actor, c.team, in.User) })
}
