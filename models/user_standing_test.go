package models_test

import (
	"fmt"
	"sync"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func disable(by models.Actor, name string) func(*models.Tx) error {
	return func(tx *models.Tx) error { _, err := tx.DisableUser(by, name); return err }
}

func TestDisablingAPersonEndsAllTheirWaysIn(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, db := store.Team(t, "red"), store.Read(t.Context())
		cookie, link := register(t, store, team, "ann"), signInLink(t, store, "ann")
		ann, bo := store.Member(t, team, "ann", models.Owner), store.Member(t, team, "bo", models.Owner)
		tokens, secrets := map[string]*models.Token{}, map[string]string{}
		mint := func(by models.Actor, name string) {
			store.MustWrite(t, func(tx *models.Tx) (err error) {
				tokens[name], secrets[name], err = tx.CreateToken(by, team, name, models.Owner, "")
				return err
			})
		}
		adopt := func(name string) error {
			return store.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.AdoptToken(bo, team, tokens[name].ID); return err })
		}
		wantWorking := func(want string) {
			t.Helper()
			var got []string
			for _, name := range []string{"early", "late", "left", "child", "bos"} {
				if _, err := db.TokenActor(secrets[name]); err == nil {
					got = append(got, name)
				}
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%v work, want %s", got, want)
			}
		}
		mint(ann, "early")
		mint(ann, "late")
		mint(ann, "left")
		mint(tokens["left"].Actor(), "child")
		mint(bo, "bos")
		_, invitation := invite(t, store, tokens["child"].Actor(), team)
		wantOutcome(t, "adopting beforehand", adopt("early"), "")

		wantOutcome(t, "by an owner", store.Write(t.Context(), disable(bo, "ann")), models.CodeForbidden)
		store.MustWrite(t, disable(models.System, "ann"))
		_, err := db.SignInActor(cookie)
		wantOutcome(t, "her cookie", err, models.CodeUnauthorized)
		_, err = db.SignInLinkUser(link)
		wantOutcome(t, "her link", err, models.CodeNotFound)
		_, _, err = db.OpenInvitation(invitation)
		wantOutcome(t, "her token's invitation", err, models.CodeNotFound)
		login := models.Login{Name: "ann", Password: goodPassword}
		_, err = store.SignInWithPassword(t.Context(), login)
		wantOutcome(t, "her password", err, models.CodeForbidden)
		wantOutcome(t, "the other owner leaving", store.Write(t.Context(), removeMember(bo, team, "bo")), models.CodeConflict)
		wantWorking("[early bos]")

		wantOutcome(t, "adopting afterwards", adopt("late"), "")
		store.MustWrite(t, func(tx *models.Tx) error { _, err := tx.EnableUser(models.System, "ann"); return err })
		_, err = store.SignInWithPassword(t.Context(), login)
		wantOutcome(t, "her password, once enabled", err, "")
		store.Clock.Step(models.AdoptionTime)
		wantOutcome(t, "adopting too late", adopt("left"), models.CodeNotFound)
		wantWorking("[early late bos]")
	})
}

func TestNobodySlipsInWhileBeingDisabled(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		linkGroup(t, store, team, "leads", models.Owner)
		for i := range 10 {
			v := voucher(fmt.Sprint(i), "ann", "leads")
			ann, err := arrive(t, store, v)
			wantOutcome(t, "signing in", err, "")
			var race sync.WaitGroup
			var token string
			race.Go(func() { _, _ = arrive(t, store, v) })
			race.Go(func() {
				_ = store.Write(t.Context(), func(tx *models.Tx) (err error) {
					_, token, err = tx.CreateToken(ann, team, "spare", models.Owner, "")
					return err
				})
			})
			wantOutcome(t, "disabling", store.Write(t.Context(), disable(models.System, ann.Name)), "")
			race.Wait()
			_, err = store.Read(t.Context()).TokenActor(token)
			wantOutcome(t, "her last token", err, models.CodeUnauthorized)
			if left, err := store.Read(t.Context()).SignIns(ann.ID, models.Paging{}); err != nil || len(left.Items) > 0 {
				t.Errorf("%d sign-ins are left, %v", len(left.Items), err)
			}
		}
	})
}

func TestWhatOneAdminCannotDoToAnother(t *testing.T) {
	store := storetest.SQLite(t)
	var ann models.Actor
	store.MustWrite(t, func(tx *models.Tx) (err error) {
		for _, name := range []string{models.FirstAdmin, "ann"} {
			if _, err := tx.CreateUser(name, true); err != nil {
				return err
			}
		}
		ann, err = tx.UserActor("ann")
		return err
	})
	wantOutcome(t, "disabling admin", store.Write(t.Context(), disable(ann, models.FirstAdmin)), models.CodeConflict)
	wantOutcome(t, "disabling herself", store.Write(t.Context(), disable(ann, "ann")), models.CodeConflict)
	wantOutcome(t, "a link for admin", store.Write(t.Context(), func(tx *models.Tx) error {
		_, err := tx.CreateSignInLink(ann, models.FirstAdmin)
		return err
	}), models.CodeForbidden)
}
