package models_test

import (
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func signInLink(t *testing.T, store storetest.Store, name string) (link string) {
	t.Helper()
	store.MustWrite(t, func(tx *models.Tx) (err error) {
		link, err = tx.CreateSignInLink(models.System, name)
		return err
	})
	return link
}

func TestASignInLastsUntilSignOutOrExpiry(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		laptop := register(t, store, store.Team(t, "red"), "ann")
		phone, err := store.SignInWithPassword(t.Context(), models.Login{Name: " Ann", Password: goodPassword})
		wantOutcome(t, "sign in", err, "")
		use := func(secret string) error { _, err := store.Read(t.Context()).SignInActor(secret); return err }

		store.MustWrite(t, func(tx *models.Tx) error { return tx.SignOut(laptop) })
		wantOutcome(t, "signed out", use(laptop), models.CodeUnauthorized)
		store.Clock.Step(models.SignInLife - time.Second)
		wantOutcome(t, "the other browser", use(phone), "")
		store.Clock.Step(time.Second)
		wantOutcome(t, "expired", use(phone), models.CodeUnauthorized)
	})
}

func TestEveryWrongLoginGetsTheSameAnswer(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		register(t, store, team, "ann")
		store.Member(t, team, "no-password", models.Member)
		for _, name := range []string{"ann", "no-password", "nobody", "", "\x00"} {
			_, err := store.SignInWithPassword(t.Context(), models.Login{Name: name})
			if err == nil || err.Error() != "That name and password do not match." {
				t.Errorf("%q: %v", name, err)
			}
		}
	})
}

func TestALinkWorksOnce(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		ann := store.Member(t, store.Team(t, "red"), "ann", models.Owner)
		use := func(link string) error {
			return store.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.SignInWithLink(link, ""); return err })
		}
		older, link := signInLink(t, store, "ann"), signInLink(t, store, "ann")
		wantOutcome(t, "first use", use(link), "")
		wantOutcome(t, "second use", use(link), models.CodeNotFound)
		wantOutcome(t, "an older one", use(older), models.CodeNotFound)

		link = signInLink(t, store, "ann")
		store.Clock.Step(models.SignInLinkLife)
		wantOutcome(t, "expired", use(link), models.CodeNotFound)

		err := store.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.CreateSignInLink(ann, "ann"); return err })
		wantOutcome(t, "made by an owner", err, models.CodeForbidden)
	})
}

func TestSettingAPassword(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const next = "a better password"
		set := func(secret, current, next string) error {
			signIn, err := store.Read(t.Context()).SignIn(secret)
			if err != nil {
				return err
			}
			return store.SetPassword(t.Context(), signIn, models.Login{Password: current}, next)
		}
		byPassword := register(t, store, store.Team(t, "red"), "ann")
		byOldLink := store.SignIn(t, "ann")
		store.Clock.Step(2 * time.Hour)
		byLink, unused := store.SignIn(t, "ann"), signInLink(t, store, "ann")

		wantOutcome(t, "too short", set(byPassword, goodPassword, "short"), models.CodeInvalid)
		wantOutcome(t, "without the current one", set(byPassword, "", next), models.CodeInvalid)
		wantOutcome(t, "long after a link", set(byOldLink, "", next), models.CodeInvalid)
		wantOutcome(t, "just after a link", set(byLink, "", next), "")
		wantOutcome(t, "twice on one link", set(byLink, "", next), models.CodeInvalid)
		wantOutcome(t, "with the current one", set(byLink, next, next), "")
		wantOutcome(t, "the other browser", set(byPassword, next, next), models.CodeUnauthorized)
		_, err := store.Read(t.Context()).SignInLinkUser(unused)
		wantOutcome(t, "an unused link", err, models.CodeNotFound)
		_, err = store.SignInWithPassword(t.Context(), models.Login{Name: "ann", Password: goodPassword})
		wantOutcome(t, "the old password", err, models.CodeUnauthorized)
	})
}
