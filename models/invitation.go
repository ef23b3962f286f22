package models

import (
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/models/spec"
)

// InvitationLife is how long an invitation can be accepted.
const InvitationLife = 7 * 24 * time.Hour

// Invitation lets whoever holds its link join a team, once.
type Invitation struct {
	ID     string
	TeamID string
	Role   Role
	// Note reminds the owners whom it is for.
	Note       string
	SecretHash string `json:"-"`
	CreatorID  string
	CreatedBy  string
	CreatedAt  time.Time
	ExpiresAt  time.Time
}

// InvitationRoute is the page that accepts an invitation. The secret is in the query, which
// request logs leave out.
func InvitationRoute(secret string) string { return "/invitation?key=" + secret }

// Invite makes an invitation and returns its secret, which is not stored. Only owners may.
func (tx *Tx) Invite(actor Actor, team *Team, role Role, note string) (invitation *Invitation, secret string, err error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, "", err
	}
	faults, note := checkRole(role), strings.TrimSpace(note)
	if err := spec.CheckText(note, 100); err != nil {
		faults.Add("note", "%v", err)
	}
	if err := faults.Err(); err != nil {
		return nil, "", err
	}
	if _, err := tx.keeperFor(actor); err != nil {
		return nil, "", err
	}
	if err := tx.db.Delete(&Invitation{}, "team_id = ? AND expires_at <= ?", team.ID, tx.Now).Error; err != nil {
		return nil, "", err
	}
	invitation = &Invitation{
		ID: NewID(), TeamID: team.ID, Role: role, Note: note,
		CreatorID: actor.ID, CreatedBy: actor.Name, CreatedAt: tx.Now, ExpiresAt: tx.Now.Add(InvitationLife),
	}
	secret, invitation.SecretHash = newSecret("")
	tx.Emit(Event{Type: "invitation.created", TeamID: team.ID, Actor: actor.Name, Message: "Invited a new " + string(role)})
	return invitation, secret, tx.db.Create(invitation).Error
}

// RevokeInvitation makes an invitation's link useless. Only owners may.
func (tx *Tx) RevokeInvitation(actor Actor, team *Team, id string) error {
	if err := tx.manage(actor, team); err != nil {
		return err
	}
	missing := Errorf(CodeNotFound, "The team has no such invitation. It may have been accepted.")
	if uuid.Validate(id) != nil {
		return missing
	}
	invitation, err := one[Invitation](tx.db.Where("team_id = ? AND id = ?", team.ID, id), missing)
	if err != nil {
		return err
	}
	tx.Emit(Event{Type: "invitation.revoked", TeamID: team.ID, Actor: actor.Name, Message: "Revoked the invitation of a new " + string(invitation.Role)})
	return tx.db.Delete(invitation).Error
}

// Invitations lists a team's open invitations, newest first. The caller authorizes.
func (r Reader) Invitations(teamID string, paging Paging) (Page[*Invitation], error) {
	open := r.db.Where("team_id = ? AND expires_at > ?", teamID, r.store.Now())
	return paged(open, paging, "id", true, func(i *Invitation) string { return i.ID })
}

// voidInvitations keeps a former owner from coming back by a link of their own making.
func (tx *Tx) voidInvitations(teamID, creatorID string) error {
	return tx.db.Delete(&Invitation{}, "team_id = ? AND creator_id = ?", teamID, creatorID).Error
}
