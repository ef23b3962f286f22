package models

import (
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/models/spec"
)

// EventTokenRevoked ends what the token has open.
const EventTokenRevoked = "token.revoked"

// tokenPrefix lets people and secret scanners recognise a token.
const tokenPrefix = "slipway_"

// Token lets a program act in one team. It is the team's, and outlives its maker's membership.
type Token struct {
	ID     string
	TeamID string
	// Name need not be unique, so that a token and its successor can overlap.
	Name       string
	Role       Role
	SecretHash string `json:"-"`
	CreatorID  string
	CreatedBy  string
	CreatedAt  time.Time
}

// CreateToken makes a token and returns its secret, which is not stored. Only owners may.
func (tx *Tx) CreateToken(actor Actor, team *Team, name string, role Role) (token *Token, secret string, err error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, "", err
	}
	faults := checkRole(role)
	if name = strings.TrimSpace(name); name == "" {
		faults.Add("name", "is required")
	} else if err := spec.CheckText(name, 63); err != nil {
		faults.Add("name", "%v", err)
	}
	if err := faults.Err(); err != nil {
		return nil, "", err
	}
	token = &Token{ID: NewID(), TeamID: team.ID, Name: name, Role: role, CreatorID: actor.ID, CreatedBy: actor.Name, CreatedAt: tx.Now}
	secret, token.SecretHash = newSecret(tokenPrefix)
	tx.Emit(Event{Type: "token.created", TeamID: team.ID, Actor: actor.Name, Message: fmt.Sprintf("Made the %s token %s", role, name)})
	return token, secret, tx.db.Create(token).Error
}

// RevokeToken deletes a token. Only owners may.
func (tx *Tx) RevokeToken(actor Actor, team *Team, id string) error {
	if err := tx.manage(actor, team); err != nil {
		return err
	}
	token, err := tx.Token(team.ID, id)
	if err != nil {
		return err
	}
	if err := tx.voidInvitations(team.ID, token.ID); err != nil {
		return err
	}
	tx.Emit(Event{Type: EventTokenRevoked, TeamID: team.ID, Actor: actor.Name, Message: "Revoked the token " + token.Name})
	return tx.db.Delete(token).Error
}

// Tokens lists a team's tokens, newest first. The caller authorizes.
func (r Reader) Tokens(teamID string, paging Paging) (Page[*Token], error) {
	return paged(r.db.Where("team_id = ?", teamID), paging, "id", true, func(t *Token) string { return t.ID })
}

// Token returns one of a team's tokens. The caller authorizes.
func (r Reader) Token(teamID, id string) (*Token, error) {
	missing := Errorf(CodeNotFound, "The team has no such token. It may have been revoked.")
	if uuid.Validate(id) != nil {
		return nil, missing
	}
	return one[Token](r.db.Where("team_id = ? AND id = ?", teamID, id), missing)
}

// TokenActor returns who a token's secret stands for.
func (r Reader) TokenActor(secret string) (Actor, error) {
	token, err := one[Token](r.db.Where("secret_hash = ?", hashSecret(secret)),
		Errorf(CodeUnauthorized, "The token is not valid. It may have been revoked."))
	if err != nil {
		return Actor{}, err
	}
	return Actor{ID: token.ID, Name: "token:" + token.Name, Roles: map[string]Role{token.TeamID: token.Role}}, nil
}
