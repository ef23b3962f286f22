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
}

type idPath struct {
	ID string `path:"id"`
}

type tokenBody struct {
	Name string      `json:"name"`
	Role models.Role `json:"role"`
}

type tokenView struct {
	ID        string      `json:"id"`
	Name      string      `json:"name"`
	Role      models.Role `json:"role"`
	CreatedBy string      `json:"created_by"`
	CreatedAt time.Time   `json:"created_at"`
	Token     string      `json:"token,omitempty" doc:"The secret. Only the answer that made it has it, and no replay"`
}

func viewToken(t *models.Token) tokenView {
	return tokenView{ID: t.ID, Name: t.Name, Role: t.Role, CreatedBy: t.CreatedBy, CreatedAt: t.CreatedAt.UTC()}
}

func (a *api) listTokens(ctx context.Context, c *call, in *Paging) (*answer[list[tokenView]], error) {
	page, err := a.Store.Read(ctx).Tokens(c.team.ID, models.Paging(*in))
	return listOf(page, viewToken), err
}

func (a *api) createToken(ctx context.Context, c *call, _ *struct{}) (*answer[tokenView], error) {
	var body tokenBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	var shownOnce string
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (tokenView, error) {
		token, secret, err := tx.CreateToken(c.actor, c.team, body.Name, body.Role)
		if err != nil {
			return tokenView{}, err
		}
		shownOnce = secret
		return viewToken(token), nil
	})
	view.Token = shownOnce
	return &answer[tokenView]{view}, err
}

func (a *api) deleteToken(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.RevokeToken(c.actor, c.team, in.ID) })
}
