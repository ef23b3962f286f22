package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
)

func (a *api) tokenRoutes() {
	const path = "/teams/{team}/tokens"
	register(a, route{
		id: "list-tokens", summary: "List a team's tokens, newest first",
		method: http.MethodGet, path: path, gate: gate{team: models.Owner},
	}, a.listTokens)
	register(a, route{
		id: "create-token", summary: "Make a token, whose secret is shown this once",
		method: http.MethodPost, path: path, gate: gate{team: models.Owner}, body: tokenBody{}, status: http.StatusCreated,
	}, a.createToken)
	register(a, route{
		id: "delete-token", summary: "Revoke a token",
		method: http.MethodDelete, path: path + "/{id}", gate: gate{team: models.Owner},
	}, a.deleteToken)
	register(a, route{
		id: "adopt-token", summary: "Become a token's keeper, so that it works whatever becomes of the last one",
		method: http.MethodPost, path: path + "/{id}/adopt", gate: gate{team: models.Owner},
	}, a.adoptToken)
}

type idPath struct {
	ID string `path:"id"`
}

type tokenBody struct {
	Name      string      `json:"name"`
	Role      models.Role `json:"role"`
	ExpiresIn string      `json:"expires_in,omitempty" example:"30d" doc:"A duration, or never; 90d unless set"`
}

type tokenView struct {
	ID           string            `json:"id"`
	Name         string            `json:"name"`
	Role         models.Role       `json:"role"`
	CreatedBy    string            `json:"created_by"`
	CreatedAt    time.Time         `json:"created_at"`
	Team         string            `json:"team"`
	State        models.TokenState `json:"state" enum:"active,expired,suspended"`
	Keeper       string            `json:"keeper" doc:"The person who answers for it. It is suspended when they are disabled"`
	ExpiresAt    *time.Time        `json:"expires_at"`
	AdoptBy      *time.Time        `json:"adopt_by" doc:"When a suspended token is revoked"`
	LastUsedAt   *time.Time        `json:"last_used_at" doc:"Up to a minute behind"`
	LastUsedFrom *string           `json:"last_used_from"`
	Token        string            `json:"token,omitempty" doc:"The secret. Only the answer that made it has it, and no replay"`
}

func (a *api) viewToken(t *models.Token, team string) tokenView {
	return tokenView{
		ID: t.ID, Name: t.Name, Role: t.Role, CreatedBy: t.CreatedBy, CreatedAt: t.CreatedAt.UTC(), Team: team, State: t.State(a.Store.Now()),
		Keeper: t.Keeper, ExpiresAt: inUTC(t.ExpiresAt), AdoptBy: inUTC(t.AdoptBy()), LastUsedAt: inUTC(t.UsedAt), LastUsedFrom: orNull(t.UsedFrom),
	}
}

func (a *api) listTokens(ctx context.Context, c *call, in *Paging) (*answer[list[tokenView]], error) {
	page, err := a.Store.Read(ctx).Tokens(c.team.ID, models.Paging(*in))
	return listOf(page, func(t *models.Token) tokenView { return a.viewToken(t, c.team.Name) }), err
}

func (a *api) createToken(ctx context.Context, c *call, _ *struct{}) (*answer[tokenView], error) {
	var body tokenBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	var shownOnce string
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (tokenView, error) {
		token, secret, err := tx.CreateToken(c.actor, c.team, body.Name, body.Role, body.ExpiresIn)
		if err != nil {
			return tokenView{}, err
		}
		shownOnce = secret
		return a.viewToken(token, c.team.Name), nil
	})
	view.Token = shownOnce
	return &answer[tokenView]{view}, err
}

func (a *api) adoptToken(ctx context.Context, c *call, in *idPath) (*answer[tokenView], error) {
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (tokenView, error) {
		token, err := tx.AdoptToken(c.actor, c.team, in.ID)
		if err != nil {
			return tokenView{}, err
		}
		return a.viewToken(token, c.team.Name), nil
	})
	return &answer[tokenView]{view}, err
}

func (a *api) deleteToken(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.RevokeToken(c.actor, c.team, in.ID) })
}
