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
				if _, err := db.OpenToken(secrets[name]); err == nil {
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

func TestDisablingAPersonStopsTheWebhooksThatTheyKeep(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, db := store.Team(t, "red"), store.Read(t.Context())
		ann, bo := store.Member(t, team, "ann", models.Owner), store.Member(t, team, "bo", models.Owner)
		hooks, target := map[string]*models.Webhook{}, "https://hooks.test/"
		store.MustWrite(t, func(tx *models.Tx) error {
			token, _, err := tx.CreateToken(ann, team, "ci", models.Owner, "")
			if err != nil {
				return err
			}
			for name, by := range map[string]models.Actor{"hers": ann, "tokens": token.Actor(), "moved": bo, "taken": ann, "his": bo} {
				if hooks[name], err = tx.CreateWebhook(by, team, models.WebhookChange{Name: &name, URL: &target}, nil); err != nil {
					return err
				}
			}
			return nil
		})
		change := func(by models.Actor, name string, change models.WebhookChange) error {
			return store.Write(t.Context(), func(tx *models.Tx) error {
				_, err := tx.ChangeWebhook(by, team, hooks[name].ID, change, nil)
				return err
			})
		}
		wantSending := func(want string) {
			t.Helper()
			var got []string
			for _, name := range []string{"hers", "tokens", "moved", "taken", "his"} {
				if due, err := db.Deliveries(hooks[name].ID, models.DeliveryPending, models.Paging{}); err != nil || len(due.Items) > 0 {
					got = append(got, name)
				}
			}
			if fmt.Sprint(got) != want {
				t.Errorf("%v have something to send, want %s", got, want)
			}
		}
		wantOutcome(t, "a new URL", change(ann, "moved", models.WebhookChange{URL: new(target + "ann")}), "")
		wantOutcome(t, "the same URL", change(bo, "taken", models.WebhookChange{URL: &target}), "")
		wantOutcome(t, "a new name", change(bo, "hers", models.WebhookChange{Name: new("chat")}), "")
		store.MustWrite(t, disable(models.System, "ann"))
		wantSending("[taken his]")

		on := models.WebhookChange{Enabled: new(true)}
		wantOutcome(t, "her call that was under way", change(ann, "hers", on), models.CodeForbidden)
		wantOutcome(t, "turning it on", change(bo, "hers", on), "")
		wantSending("[hers taken his]")
		store.MustWrite(t, disable(models.System, "bo"))
		wantSending("[]")
	})
}

func TestAnAdminsLinkEndsWithTheStandingThatItWasMadeUnder(t *testing.T) {
	store := storetest.SQLite(t)
	setAdmin := func(name string, admin bool) func(*models.Tx) error {
		return func(tx *models.Tx) error { _, err := tx.SetAdmin(models.System, name, admin); return err }
	}
	for maker, change := range map[string]func(*models.Tx) error{
		"ann": disable(models.System, "ann"), "bo": setAdmin("bo", false), "cy": setAdmin("cys-friend", true),
	} {
		var link string
		store.MustWrite(t, func(tx *models.Tx) error {
			admin, err := tx.CreateUser(maker, true)
			if err != nil {
				return err
			}
			if _, err = tx.CreateUser(maker+"s-friend", false); err == nil {
				link, err = tx.CreateSignInLink(models.Actor{ID: admin.ID, Name: maker, Admin: true}, maker+"s-friend")
			}
			return err
		})
		store.MustWrite(t, change)
		_, err := store.Read(t.Context()).SignInLinkUser(link)
		wantOutcome(t, "the link from "+maker, err, models.CodeNotFound)
	}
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
			var token, invitation string
			race.Go(func() {
				_ = store.Write(t.Context(), func(tx *models.Tx) (err error) {
					_, invitation, err = tx.Invite(ann, team, models.Owner, "")
					return err
				})
			})
			race.Go(func() { _, _ = arrive(t, store, v) })
			race.Go(func() {
				_ = store.Write(t.Context(), func(tx *models.Tx) (err error) {
					_, token, err = tx.CreateToken(ann, team, "spare", models.Owner, "")
					return err
				})
			})
			wantOutcome(t, "disabling", store.Write(t.Context(), disable(models.System, ann.Name)), "")
			race.Wait()
			_, err = store.Read(t.Context()).OpenToken(token)
			wantOutcome(t, "her last token", err, models.CodeUnauthorized)
			_, _, err = store.Read(t.Context()).OpenInvitation(invitation)
			wantOutcome(t, "her last invitation", err, models.CodeNotFound)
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
