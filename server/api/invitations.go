package api

import (
	"context"
	"net/http"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

func (a *api) invitationRoutes() {
	const path = "/teams/{team}/invitations"
	register(a, route{
		id: "list-invitations", summary: "List a team's open invitations, newest first",
		method: http.MethodGet, path: path, gate: gate{team: models.Owner},
	}, a.listInvitations)
	register(a, route{
		id: "create-invitation", summary: "Make an invitation, whose link is shown this once",
		method: http.MethodPost, path: path, gate: gate{team: models.Owner}, body: invitationBody{}, status: http.StatusCreated,
	}, a.createInvitation)
	register(a, route{
		id: "delete-invitation", summary: "Revoke an invitation",
		method: http.MethodDelete, path: path + "/{id}", gate: gate{team: models.Owner},
	}, a.deleteInvitation)
}

type invitationBody struct {
	Role models.Role `json:"role"`
	Note string      `json:"note,omitempty" doc:"Reminds the owners whom it is for"`
}

type invitationView struct {
	ID        string      `json:"id"`
	Role      models.Role `json:"role"`
	Note      string      `json:"note"`
	CreatedBy string      `json:"created_by"`
	CreatedAt time.Time   `json:"created_at"`
	ExpiresAt time.Time   `json:"expires_at"`
	URL       string      `json:"url,omitempty" doc:"The link to pass on. Only the answer that made it has it, and no replay"`
}

func viewInvitation(i *models.Invitation) invitationView {
	return invitationView{ID: i.ID, Role: i.Role, Note: i.Note, CreatedBy: i.CreatedBy, CreatedAt: i.CreatedAt.UTC(), ExpiresAt: i.ExpiresAt.UTC()}
}

func (a *api) listInvitations(ctx context.Context, c *call, in *Paging) (*answer[list[invitationView]], error) {
	page, err := a.Store.Read(ctx).Invitations(c.team.ID, models.Paging(*in))
	return listOf(page, viewInvitation), err
}

func (a *api) createInvitation(ctx context.Context, c *call, _ *struct{}) (*answer[invitationView], error) {
	var body invitationBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	var shownOnce string
	view, err := once(ctx, a.Store, c, func(tx *models.Tx) (invitationView, error) {
		invitation, secret, err := tx.Invite(c.actor, c.team, body.Role, body.Note)
		if err != nil {
			return invitationView{}, err
		}
		shownOnce = address.URL(ctx, models.InvitationRoute(secret))
		return viewInvitation(invitation), nil
	})
	view.URL = shownOnce
	return &answer[invitationView]{view}, err
}

func (a *api) deleteInvitation(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.RevokeInvitation(c.actor, c.team, in.ID) })
}
