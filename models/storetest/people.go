package storetest

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

// Member gives the named user, who is made if need be, a role in the team.
func (s Store) Member(tb testing.TB, team *models.Team, name string, role models.Role) (actor models.Actor) {
	tb.Helper()
	s.MustWrite(tb, func(tx *models.Tx) error {
		_, err := tx.User(name)
		if models.CodeOf(err) == models.CodeNotFound {
			_, err = tx.CreateUser(name, false)
		}
		if err != nil {
			return err
		}
		if _, err = tx.SetMember(models.System, team, name, role); err != nil {
			return err
		}
		actor, err = tx.UserActor(name)
		return err
	})
	return actor
}

// SignIn signs a user in with a link, and returns the secret for their cookie.
func (s Store) SignIn(tb testing.TB, name string) (secret string) {
	tb.Helper()
	s.MustWrite(tb, func(tx *models.Tx) error {
		link, err := tx.CreateSignInLink(models.System, name)
		if err == nil {
			secret, err = tx.SignInWithLink(link, "192.0.2.1")
		}
		return err
	})
	return secret
}

// Token makes a token of the team.
func (s Store) Token(tb testing.TB, team *models.Team, role models.Role) (token *models.Token, secret string) {
	tb.Helper()
	s.MustWrite(tb, func(tx *models.Tx) (err error) {
		token, secret, err = tx.CreateToken(models.System, team, "ci", role, models.NeverExpires)
		return err
	})
	return token, secret
}
