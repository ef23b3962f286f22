package api

import (
	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/models"
)

// gate says who may use a route. Its zero value lets in anyone who has a token.
type gate struct {
	// public needs no token.
	public bool
	admin  bool
	// team is the role needed in the team that the path names, and request the same for its request.
	team, request models.Role
}

var errAnonymous = models.Errorf(models.CodeUnauthorized,
	`This needs a valid token, sent as "Authorization: Bearer TOKEN". A team's owner makes tokens in its settings.`)

// pass refuses the call, or notes in c who is asking and about what.
func (g gate) pass(ctx huma.Context, db models.Reader, c *call) (err error) {
	actor, known := models.ActorFrom(ctx.Context())
	c.actor = actor
	switch {
	case g.public:
	case !known:
		err = errAnonymous
	case g.admin && !actor.Admin:
		err = actor.MustBeAdmin()
	case g.team != "":
		c.team, err = db.Team(actor, ctx.Param("team"), g.team)
	case g.request != "":
		c.request, err = db.Request(actor, ctx.Param("request"), g.request)
	}
	return err
}

func (g gate) String() string {
	switch role := g.team + g.request; {
	case g.public:
		return "Needs no token."
	case g.admin:
		return "For admins of the portal."
	case role != "":
		return "Needs the role " + string(role) + " in the team."
	default:
		return "For anyone with a token."
	}
}
