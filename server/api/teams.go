package api

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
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
	register(a, route{
		id: "change-team", summary: "Change a team's limits, what it may use, its approvals or its default identity",
		method: http.MethodPatch, path: "/teams/{team}", gate: gate{admin: true, team: models.Owner}, body: teamPatch{},
	}, a.changeTeam)
}

type teamBody struct {
	Name string `json:"name" doc:"A DNS label"`
}

type teamView struct {
	ID           string              `json:"id"`
	Name         string              `json:"name"`
	Role         models.Role         `json:"role" doc:"Yours. An admin is an owner of every team"`
	CreatedAt    time.Time           `json:"created_at"`
	Limits       spec.Amounts        `json:"limits" doc:"What is not named has no limit"`
	Usage        spec.Usage          `json:"usage" doc:"What its resources add up to, under every key that a limit may have"`
	Identity     *string             `json:"identity" doc:"The identity whose project new resources go in unless they say"`
	DefaultLease *string             `json:"default_lease"`
	MaxLease     *string             `json:"max_lease"`
	Allowed      models.Allowed      `json:"allowed" doc:"The clouds, regions, flavors and images that it may use. Without a list, it may use all of that sort"`
	Approval     models.ApprovalRule `json:"approval" doc:"Which of its requests wait for an admin: mode is never, always or above"`
}

type createdTeam struct {
	Location string `header:"Location"`
	Body     teamView
}

func (c *call) viewTeam(db models.Reader, team *models.Team) (teamView, error) {
	view := teamView{
		ID: team.ID, Name: team.Name, Role: c.actor.Roles[team.ID], CreatedAt: team.CreatedAt.UTC(), Identity: orNull(team.Identity),
		Limits: spec.Amounts{}, Usage: spec.Usage{}, Allowed: models.Allowed{},
		Approval: models.ApprovalRule{Mode: cmp.Or(team.Approval.Mode, models.ApproveNever), Thresholds: spec.Amounts{}},
	}
	maps.Copy(view.Allowed, team.Allowed)
	maps.Copy(view.Approval.Thresholds, team.Approval.Thresholds)
	view.DefaultLease, view.MaxLease = orNull(spec.FormatDuration(team.Leases.Default)), orNull(spec.FormatDuration(team.Leases.Max))
	if c.actor.Admin {
		view.Role = models.Owner
	}
	maps.Copy(view.Limits, team.Limits)
	used, err := db.TeamUsage(team.ID)
	for _, key := range spec.LimitKeys {
		view.Usage[key] = used[key]
	}
	return view, err
}

func (a *api) listTeams(ctx context.Context, c *call, in *Paging) (*answer[list[teamView]], error) {
	db := a.Store.Read(ctx)
	page, err := db.Teams(c.actor, models.Paging(*in))
	out := listOf(page, func(team *models.Team) (view teamView) {
		if err == nil {
			view, err = c.viewTeam(db, team)
		}
		return view
	})
	return out, err
}

func (a *api) getTeam(ctx context.Context, c *call, _ *struct{}) (*answer[teamView], error) {
	view, err := c.viewTeam(a.Store.Read(ctx), c.team)
	return &answer[teamView]{view}, err
}

func (a *api) createTeam(ctx context.Context, c *call, _ *struct{}) (*createdTeam, error) {
	var body teamBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (teamView, error) {
		team, err := tx.CreateTeam(c.actor, body.Name)
		if err != nil {
			return teamView{}, err
		}
		return c.viewTeam(tx.Reader, team)
	})
	return &createdTeam{address.Path(ctx, root+"/teams/"+view.Name), view}, err
}
