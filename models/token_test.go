package models_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestATokenOutlivesItsMakerUntilRevoked(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, other, db := store.Team(t, "red"), store.Team(t, "blue"), store.Read(t.Context())
		ann := store.Member(t, team, "ann", models.Owner)
		var token *models.Token
		var secret string
		store.MustWrite(t, func(tx *models.Tx) (err error) {
			token, secret, err = tx.CreateToken(ann, team, " ann ", models.Member, "")
			return err
		})
		store.MustWrite(t, removeMember(models.System, team, "ann"))

		opened, err := db.OpenToken(secret)
		if err != nil {
			t.Fatal(err)
		}
		want := models.Actor{ID: token.ID, Name: "token:ann", Roles: map[string]models.Role{team.ID: models.Member}}
		if diff := cmp.Diff(want, opened.Actor()); diff != "" {
			t.Errorf("the actor (-want +got):\n%s", diff)
		}
		revoke := func(team *models.Team, id string) error {
			return store.Write(t.Context(), func(tx *models.Tx) error { return tx.RevokeToken(models.System, team, id) })
		}
		wantOutcome(t, "revoke through another team", revoke(other, token.ID), models.CodeNotFound)
		wantOutcome(t, "revoke a malformed ID", revoke(team, "\x00"), models.CodeNotFound)
		wantOutcome(t, "revoke", revoke(team, token.ID), "")
		_, err = db.OpenToken(secret)
		wantOutcome(t, "use it then", err, models.CodeUnauthorized)
	})
}

func TestNoSecretIsStored(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		cookie := register(t, store, team, "bo")
		_, token := store.Token(t, team, models.Owner)
		_, invitation := invite(t, store, models.System, team)
		link := signInLink(t, store, "bo")
		_, err := store.SignInWithPassword(t.Context(), models.Login{Name: goodPassword})
		wantOutcome(t, "a password typed as the name", err, models.CodeUnauthorized)

		for _, table := range []string{"users", "sign_ins", "sign_in_links", "throttles", "invitations", "tokens", "events"} {
			stored := store.Dump(t, table)
			if stored == "" {
				t.Errorf("%s is empty, which proves nothing", table)
			}
			for _, secret := range []string{cookie, token, invitation, link, goodPassword} {
				if strings.Contains(stored, secret) {
					t.Errorf("%s holds the secret %q", table, secret)
				}
			}
		}
	})
}
