package models_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

const goodPassword = "correct horse battery"

func invite(t *testing.T, store storetest.Store, by models.Actor, team *models.Team) (invitation *models.Invitation, secret string) {
	t.Helper()
	store.MustWrite(t, func(tx *models.Tx) (err error) {
		invitation, secret, err = tx.Invite(by, team, models.Member, "")
		return err
	})
	return invitation, secret
}

// register makes a member who has goodPassword, and returns the secret of their sign-in.
func register(t *testing.T, store storetest.Store, team *models.Team, name string) string {
	t.Helper()
	_, key := invite(t, store, models.System, team)
	_, secret, err := store.Register(t.Context(), key, models.Login{Name: name, Password: goodPassword, Address: "192.0.2.1"})
	if err != nil {
		t.Fatal(err)
	}
	return secret
}

func TestARefusalDoesNotUseAnInvitationUp(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		_, key := invite(t, store, store.Member(t, team, "ann", models.Owner), team)
		for _, login := range []models.Login{
			{Name: "ann", Password: goodPassword},
			{Name: "System", Password: goodPassword},
			{Name: "token:ci", Password: goodPassword},
			{Name: "\u0430nn", Password: goodPassword},
			{Name: "", Password: goodPassword},
			{Name: "bo", Password: "short"},
		} {
			_, _, err := store.Register(t.Context(), key, login)
			wantOutcome(t, fmt.Sprint(login), err, models.CodeInvalid)
		}
		err := store.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.AcceptInvitation("ann", key); return err })
		wantOutcome(t, "its maker tries it", err, models.CodeConflict)

		_, secret, err := store.Register(t.Context(), key, models.Login{Name: "Bo@example.org", Password: goodPassword})
		wantOutcome(t, "register", err, "")
		actor, err := store.Read(t.Context()).SignInActor(secret)
		if actor.Name != "bo@example.org" || actor.Admin || actor.Roles[team.ID] != models.Member {
			t.Errorf("signed in as %+v, %v", actor, err)
		}
	})
}

func TestAnInvitationLetsOneIn(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		_, key := invite(t, store, models.System, store.Team(t, "red"))
		var joined atomic.Int32
		var all sync.WaitGroup
		for i := range 4 {
			all.Go(func() {
				_, _, err := store.Register(t.Context(), key, models.Login{Name: fmt.Sprint("racer", i), Password: goodPassword})
				if err == nil {
					joined.Add(1)
				} else {
					wantOutcome(t, "a latecomer", err, models.CodeNotFound)
				}
			})
		}
		all.Wait()
		users, err := store.Read(t.Context()).Users(models.System, "", models.Paging{})
		if joined.Load() != 1 || len(users.Items) != 1 {
			t.Errorf("%d joined and %d accounts were made: %v", joined.Load(), len(users.Items), err)
		}
	})
}

func TestWhatEndsAnInvitation(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, db := store.Team(t, "red"), store.Read(t.Context())
		for what, end := range map[string]func(id string){
			"time":                 func(string) { store.Clock.Step(models.InvitationLife) },
			"its maker's removal":  func(string) { store.MustWrite(t, removeMember(models.System, team, "ann")) },
			"its maker's demotion": func(string) { store.Member(t, team, "ann", models.Member) },
			"revoking": func(id string) {
				store.MustWrite(t, func(tx *models.Tx) error { return tx.RevokeInvitation(models.System, team, id) })
			},
		} {
			invitation, key := invite(t, store, store.Member(t, team, "ann", models.Owner), team)
			if _, name, err := db.OpenInvitation(key); name != "red" {
				t.Errorf("before %s, it opens %q: %v", what, name, err)
			}
			end(invitation.ID)
			_, _, err := db.OpenInvitation(key)
			wantOutcome(t, what, err, models.CodeNotFound)
			if open, err := db.Invitations(team.ID, models.Paging{}); len(open.Items) > 0 || err != nil {
				t.Errorf("after %s, it is listed: %v", what, err)
			}
		}
	})
}
