package models_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

// wantOutcome checks that err is a refusal with this code or, for "", nil.
func wantOutcome(t *testing.T, what string, err error, code models.Code) {
	t.Helper()
	if models.CodeOf(err) != code || code == "" && err != nil {
		t.Errorf("%s: got %v (%q), want %q", what, err, models.CodeOf(err), code)
	}
}

func setMember(actor models.Actor, team *models.Team, name string, role models.Role) func(*models.Tx) error {
	return func(tx *models.Tx) error {
		_, err := tx.SetMember(actor, team, name, role)
		return err
	}
}

func removeMember(actor models.Actor, team *models.Team, name string) func(*models.Tx) error {
	return func(tx *models.Tx) error { return tx.RemoveMember(actor, team, name) }
}

func TestMembersAreListedByName(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		store.Member(t, team, "cy", models.Viewer)
		store.Member(t, team, "ann", models.Owner)
		store.Member(t, team, "bo", models.Viewer)
		store.Member(t, team, "bo", models.Member)
		store.Member(t, store.Team(t, "blue"), "al", models.Owner)

		var got []string
		for paging := (models.Paging{Limit: 2}); ; {
			page, err := store.Read(t.Context()).Members(team.ID, paging)
			wantOutcome(t, "list", err, "")
			for _, m := range page.Items {
				got = append(got, m.User+" "+string(m.Role))
			}
			if paging.Cursor = page.Next; page.Next == "" {
				break
			}
		}
		if diff := cmp.Diff([]string{"ann owner", "bo member", "cy viewer"}, got); diff != "" {
			t.Error(diff)
		}
		owners, err := store.Read(t.Context()).Owners([]string{team.ID})
		if diff := cmp.Diff(map[string][]string{team.ID: {"ann"}}, owners); diff != "" || err != nil {
			t.Error(diff, err)
		}
	})
}

func TestOnlyOwnersManageATeam(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		token, _ := store.Token(t, team, models.Viewer)
		invitation, _ := invite(t, store, models.System, team)
		for code, actor := range map[models.Code]models.Actor{
			models.CodeForbidden: store.Member(t, team, "bo", models.Member),
			models.CodeNotFound:  store.Member(t, store.Team(t, "blue"), "al", models.Owner),
		} {
			for what, change := range map[string]func(*models.Tx) error{
				"set a role":           setMember(actor, team, actor.Name, models.Owner),
				"remove a member":      removeMember(actor, team, "bo"),
				"revoke a token":       func(tx *models.Tx) error { return tx.RevokeToken(actor, team, token.ID) },
				"revoke an invitation": func(tx *models.Tx) error { return tx.RevokeInvitation(actor, team, invitation.ID) },
				"make a token": func(tx *models.Tx) error {
					_, _, err := tx.CreateToken(actor, team, "x", models.Viewer, "")
					return err
				},
				"invite": func(tx *models.Tx) error { _, _, err := tx.Invite(actor, team, models.Viewer, ""); return err },
			} {
				wantOutcome(t, actor.Name+": "+what, store.Write(t.Context(), change), code)
			}
		}
	})
}

func TestChangesToMembers(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		ann := store.Member(t, team, "ann", models.Owner)
		store.Member(t, team, "bo", models.Member)
		for _, step := range []struct {
			what   string
			change func(*models.Tx) error
			want   models.Code
		}{
			{"an unknown role", setMember(ann, team, "bo", "boss"), models.CodeInvalid},
			{"an unknown user", setMember(ann, team, "zed", models.Viewer), models.CodeNotFound},
			{"a name that no database takes", removeMember(ann, team, "\x00\xff"), models.CodeNotFound},
			{"the last owner steps down", setMember(ann, team, "ann", models.Member), models.CodeConflict},
			{"the last owner leaves", removeMember(ann, team, "ann"), models.CodeConflict},
			{"the last owner stays one", setMember(ann, team, "ann", models.Owner), ""},
			{"a successor, typed on a phone", setMember(ann, team, "Bo ", models.Owner), ""},
			{"one of two owners leaves", removeMember(ann, team, "ann"), ""},
			{"an admin removes the last", removeMember(models.System, team, "bo"), ""},
			{"and again", removeMember(models.System, team, "bo"), models.CodeNotFound},
		} {
			wantOutcome(t, step.what, store.Write(t.Context(), step.change), step.want)
		}
	})
}

func TestOfTwoOwnersWhoLeaveTogetherOneStays(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		for range 10 {
			owners := []models.Actor{store.Member(t, team, "ann", models.Owner), store.Member(t, team, "bo", models.Owner)}
			errs := make([]error, len(owners))
			var all sync.WaitGroup
			for i, owner := range owners {
				all.Go(func() { errs[i] = store.Write(t.Context(), removeMember(owner, team, owner.Name)) })
			}
			all.Wait()
			wantOutcome(t, "the second to leave", errors.Join(errs...), models.CodeConflict)
		}
	})
}
