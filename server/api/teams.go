package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

func (a *api) teamRoutes() {
	register(a, route{
		id: "list-teams", summary: "List the teams that you can see, by name",
		method: http.MethodGet, path: "/teams",
	}, a.listTeams)
	register(a, route{
		id: "create-team", summary: "Make a team",
		method: http.MethodPost, path: "/teams", gate: gate{admin: true}, body: teamBody{}, status: http.StatusCreated,
	}, a.createTeam)
	register(a, route{
		id: "get-team", summary: "Read a team",
		method: http.MethodGet, path: "/teams/{team}", gate: gate{team: models.Viewer},
	}, a.getTeam)
}

type teamBody struct {
	Name string `json:"name" doc:"A DNS label"`
}

type teamView struct {
	ID        string      `json:"id"`
	Name      string      `json:"name"`
	Role      models.Role `json:"role" doc:"Yours. An admin is an owner of every team"`
	CreatedAt time.Time   `json:"created_at"`
}

type createdTeam struct {
	Location string `header:"Location"`
	Body     teamView
}

func (c *call) viewTeam(team *models.Team) teamView {
	view := teamView{team.ID, team.Name, c.actor.Roles[team.ID], team.CreatedAt.UTC()}
	if c.actor.Admin {
		view.Role = models.Owner
	}
	return view
}

func (a *api) listTeams(ctx context.Context, c *call, in *Paging) (*answer[list[teamView]], error) {
	page, err := a.Store.Read(ctx).Teams(c.actor, models.Paging(*in))
	return listOf(page, c.viewTeam), err
}

func (a *api) getTeam(_ context.Context, c *call, _ *struct{}) (*answer[teamView], error) {
	return &answer[teamView]{c.viewTeam(c.team)}, nil
}

func (a *api) createTeam(ctx context.Context, c *call, _ *struct{}) (*createdTeam, error) {
	var body teamBody
	if err := orderfile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (teamView, error) {
		team, err := tx.CreateTeam(c.actor, body.Name)
		if err != nil {
			return teamView{}, err
		}
		return c.viewTeam(team), nil
	})
	return &createdTeam{address.Path(ctx, root+"/teams/"+view.Name), view}, err
}
