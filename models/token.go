package models

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// EventTokenRevoked ends what the token has open.
const EventTokenRevoked = "token.revoked"

// tokenPrefix lets people and secret scanners recognise a token.
const tokenPrefix = "slipway_"

// What a token's ExpiresIn is unless it is given, and the word for no expiry.
const (
	DefaultTokenLife = "90d"
	NeverExpires     = "never"
)

// Token lets a program act in one team. It is the team's, and outlives its maker's membership.
type Token struct {
	ID     string
	TeamID string
	// Name need not be unique, so that a token and its successor can overlap.
	Name       string
	Role       Role
	SecretHash string `json:"-"`
	// Keeper names the person who answers for it: its maker, the keeper of the token that made it,
	// or the owner who has adopted it.
	Keeper    string
	CreatedBy string
	CreatedAt time.Time
	ExpiresAt *time.Time
	// UsedAt and UsedFrom are up to a minute behind.
	UsedAt   *time.Time
	UsedFrom string
	// SuspendedAt is when its keeper was disabled.
	SuspendedAt *time.Time
}

// TokenState says whether a token works, and if not, why.
type TokenState string

// The states.
const (
	TokenActive    TokenState = "active"
	TokenExpired   TokenState = "expired"
	TokenSuspended TokenState = "suspended"
)

// State is the token's at a moment.
func (t *Token) State(now time.Time) TokenState {
	switch {
	case t.ExpiresAt != nil && !t.ExpiresAt.After(now):
		return TokenExpired
	case t.SuspendedAt != nil:
		return TokenSuspended
	}
	return TokenActive
}

// Actor is who the token stands for.
func (t *Token) Actor() Actor {
	return Actor{ID: t.ID, Name: "token:" + t.Name, Roles: map[string]Role{t.TeamID: t.Role}}
}

// CreateToken makes a token and returns its secret, which is not stored. Only owners may.
// expiresIn is a duration, NeverExpires, or empty for DefaultTokenLife.
func (tx *Tx) CreateToken(actor Actor, team *Team, name string, role Role, expiresIn string) (token *Token, secret string, err error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, "", err
	}
	token = &Token{ID: NewID(), TeamID: team.ID, Name: strings.TrimSpace(name), Role: role, CreatedBy: actor.Name, CreatedAt: tx.Now}
	faults := checkRole(role)
	if token.Name == "" {
		faults.Add("name", "is required")
	} else if err := spec.CheckText(token.Name, 63); err != nil {
		faults.Add("name", "%v", err)
	}
	if expiresIn != NeverExpires {
		life, err := spec.ParseDuration(cmp.Or(expiresIn, DefaultTokenLife))
		if err != nil {
			faults.Add("expires_in", "%v, or the word never", err)
		}
		token.ExpiresAt = new(tx.Now.Add(life).Truncate(time.Microsecond))
	}
	if err := faults.Err(); err != nil {
		return nil, "", err
	}
	if token.Keeper, err = tx.keeperFor(actor); err != nil {
		return nil, "", err
	}
	if err := tx.db.Delete(&Token{}, "team_id = ? AND suspended_at <= ?", team.ID, tx.Now.Add(-AdoptionTime)).Error; err != nil {
		return nil, "", err
	}
	secret, token.SecretHash = newSecret(tokenPrefix)
	tx.Emit(Event{Type: "token.created", TeamID: team.ID, Actor: actor.Name, Message: fmt.Sprintf("Made the %s token %s", role, token.Name)})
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

// tokens leaves out those that nobody adopted in time, so that no job has to revoke them.
func (r Reader) tokens() *gorm.DB {
	return r.db.Where("(suspended_at IS NULL OR suspended_at > ?)", r.Time().Add(-AdoptionTime))
}

// Tokens lists a team's tokens, newest first. The caller authorizes.
func (r Reader) Tokens(teamID string, paging Paging) (Page[*Token], error) {
	return paged(r.tokens().Where("team_id = ?", teamID), paging, "id", true, func(t *Token) string { return t.ID })
}

// Token returns one of a team's tokens. The caller authorizes.
func (r Reader) Token(teamID, id string) (*Token, error) {
	missing := Errorf(CodeNotFound, "The team has no such token. It may have been revoked.")
	if uuid.Validate(id) != nil {
		return nil, missing
	}
	return one[Token](r.tokens().Where("team_id = ? AND id = ?", teamID, id), missing)
}
