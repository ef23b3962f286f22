package models

import (
	"fmt"
	"time"

	"gorm.io/gorm/clause"
)

// AdoptionTime is how long a suspended token can be adopted. After that it is revoked.
const AdoptionTime = 7 * 24 * time.Hour

// AdoptBy is when a suspended token is revoked, and nil for any other.
func (t *Token) AdoptBy() *time.Time {
	if t.SuspendedAt == nil {
		return nil
	}
	return new(t.SuspendedAt.Add(AdoptionTime))
}

// KeptTokens lists the tokens that a person keeps, in all teams, newest first. The caller authorizes.
func (r Reader) KeptTokens(user *User, paging Paging) (Page[*Token], error) {
	return paged(r.tokens().Where("keeper = ?", user.Name), paging, "id", true, func(t *Token) string { return t.ID })
}

// AdoptToken makes the actor a token's keeper, before or after the last one is disabled. Only owners may.
func (tx *Tx) AdoptToken(actor Actor, team *Team, id string) (*Token, error) {
	if err := tx.manage(actor, team); err != nil {
		return nil, err
	}
	keeper, err := tx.keeperFor(actor)
	if err != nil {
		return nil, err
	}
	token, err := tx.Token(team.ID, id)
	switch {
	case err != nil:
		return nil, err
	case token.State(tx.Now) == TokenExpired:
		return nil, Errorf(CodeConflict, "The token %s has expired. Make a new one.", token.Name)
	case token.Keeper == keeper && token.SuspendedAt == nil:
		return token, nil
	}
	tx.Emit(Event{Type: "token.adopted", TeamID: team.ID, Actor: actor.Name, Message: fmt.Sprintf("Adopted the token %s from %s", token.Name, token.Keeper)})
	token.Keeper, token.SuspendedAt = keeper, nil
	return token, tx.db.Select("keeper", "suspended_at").Updates(token).Error
}

// keeperFor names the person behind an actor, and keeps them from being disabled until commit. So
// nobody stays in by a token that one of their tokens made, or that they made at the last moment.
func (tx *Tx) keeperFor(actor Actor) (string, error) {
	viaToken := tx.db.Model(&Token{}).Select("keeper").Where("id = ?", actor.ID)
	users, err := all[User](tx.db.Clauses(forShare).Where("id = ? OR name IN (?)", actor.ID, viaToken))
	switch {
	case err != nil || len(users) == 0:
		return System.Name, err
	case users[0].Disabled():
		return "", errDisabled
	}
	return users[0].Name, nil
}

// suspendTokens stops them at once, since their keeper may have their secrets.
func (tx *Tx) suspendTokens(actor Actor, keeper *User) error {
	var tokens []*Token
	err := tx.db.Model(&tokens).Clauses(clause.Returning{}).Where("keeper = ? AND suspended_at IS NULL", keeper.Name).Update("suspended_at", tx.Now).Error
	for _, token := range tokens {
		if token.State(tx.Now) != TokenExpired {
			tx.Emit(Event{Type: "token.suspended", TeamID: token.TeamID, Actor: actor.Name, Message: fmt.Sprintf(
				"Suspended the token %s, which %s kept. It is revoked on %s unless an owner adopts it", token.Name, keeper.Name, dated(tx.Now.Add(AdoptionTime)))})
		}
	}
	return err
}
