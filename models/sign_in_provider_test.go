package models_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func voucher(subject, name string, groups ...string) *models.Voucher {
	v := &models.Voucher{Provider: models.OIDC, Issuer: "https://id.test", Subject: subject, Name: name, KnownAs: name, Life: time.Hour, Reach: map[string]models.Role{}}
	for _, group := range groups {
		v.Reach[group] = models.Owner
	}
	return v
}

func arrive(t *testing.T, store storetest.Store, v *models.Voucher) (models.Actor, error) {
	t.Helper()
	secret, err := store.SignInWithProvider(t.Context(), "", models.NewID(), func() (*models.Voucher, error) { return v, nil })
	if err != nil {
		return models.Actor{}, err
	}
	return store.Read(t.Context()).SignInActor(secret)
}

func linkGroup(t *testing.T, store storetest.Store, team *models.Team, group string, role models.Role) (link *models.TeamLink) {
	t.Helper()
	store.MustWrite(t, func(tx *models.Tx) (err error) {
		link, err = tx.LinkTeam(models.System, team, models.LinkOrder{Group: group, Role: role})
		return err
	})
	return link
}

func TestAProvidersPersonNeverGetsAnothersAccount(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		store.Member(t, store.Team(t, "red"), "ann", models.Owner)
		elsewhere := voucher("1", "ann")
		elsewhere.Issuer = "https://other.test"
		for _, tt := range []struct {
			voucher *models.Voucher
			want    string
		}{
			{voucher("1", "Ann"), "ann-2"}, {elsewhere, "ann-3"}, {voucher("1", "renamed"), "ann-2"},
			{voucher("2", "system"), "system-2"}, {voucher("3", "token:ci"), "token-ci"}, {voucher("4", " Zoë O'Neil\x00", "\x00"), "zoe-o-neil"},
			{voucher("5", "李"), "user"}, {voucher("6", strings.Repeat("a", 300)), strings.Repeat("a", 56)},
		} {
			if actor, err := arrive(t, store, tt.voucher); err != nil || actor.Name != tt.want || len(actor.Roles) > 0 {
				t.Errorf("%q is %+v, %v; want %s", tt.voucher.Name, actor, err, tt.want)
			}
		}
		_, err := arrive(t, store, voucher("", "nobody"))
		wantOutcome(t, "no subject", err, models.CodeUnauthorized)
		wantOutcome(t, "a link round the provider", store.Write(t.Context(), func(tx *models.Tx) error {
			_, err := tx.CreateSignInLink(models.System, "ann-2")
			return err
		}), models.CodeConflict)

		var browsers sync.WaitGroup
		for range 6 {
			browsers.Go(func() {
				if actor, err := arrive(t, store, voucher("7", "bo")); err != nil || actor.Name != "bo" {
					t.Errorf("one of several first sign-ins is %+v, %v", actor, err)
				}
			})
		}
		browsers.Wait()
	})
}

func TestMembershipFollowsLinksUnlessItWasGivenByHand(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		red, blue := store.Team(t, "red"), store.Team(t, "blue")
		linkGroup(t, store, red, "staff", models.Viewer)
		leads := linkGroup(t, store, red, "leads", models.Owner)
		linkGroup(t, store, blue, "staff", models.Member)
		want := func(when string, inRed, inBlue models.Role, v *models.Voucher) models.Actor {
			t.Helper()
			actor, err := store.Read(t.Context()).UserActor("ann")
			if v != nil {
				actor, err = arrive(t, store, v)
			}
			if diff := cmp.Diff([]models.Role{inRed, inBlue}, []models.Role{actor.Roles[red.ID], actor.Roles[blue.ID]}); diff != "" || err != nil {
				t.Errorf("%s: %v (-want +got):\n%s", when, err, diff)
			}
			return actor
		}
		ann := want("in two groups", models.Owner, models.Member, voucher("1", "ann", "staff", "leads"))
		_, invitation := invite(t, store, ann, red)
		want("in one", models.Viewer, models.Member, voucher("1", "ann", "staff"))
		_, _, err := store.Read(t.Context()).OpenInvitation(invitation)
		wantOutcome(t, "her invitation", err, models.CodeNotFound)

		namesake := voucher("1", "ann", "staff")
		namesake.Provider = models.Keystone
		want("in a project with a group's name", "", "", namesake)

		want("back", models.Owner, models.Member, voucher("1", "ann", "staff", "leads"))
		store.MustWrite(t, setMember(models.System, blue, "ann", models.Member))
		want("kept by hand", models.Owner, models.Member, voucher("1", "ann", "leads"))
		if again := linkGroup(t, store, red, "leads", models.Member); again.ID != leads.ID {
			t.Error("linking again made another link")
		}
		want("the link is lowered", models.Member, models.Member, nil)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.UnlinkTeam(models.System, red, leads.ID) })
		want("the link is gone", "", models.Member, nil)
	})
}

func TestAProjectIsLinkedByItsID(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team, v := store.Team(t, "red"), voucher("1", "ann")
		const unseen = "0123456789abcdef0123456789abcdef"
		v.Projects = []models.KnownProject{{ID: "a", Name: "web", DomainID: "x"}, {ID: "b", Name: "db", DomainID: "x"}, {ID: "c", Name: "db", DomainID: "y"}, {ID: "d", Name: unseen}}
		for range 2 {
			_, err := arrive(t, store, v)
			wantOutcome(t, "signing in", err, "")
		}
		for text, want := range map[string]string{"web": "a", "c": "c", unseen: unseen, "db": "b in x and c in y", "shop": "give its ID", "": "is required"} {
			err := store.Write(t.Context(), func(tx *models.Tx) error {
				link, err := tx.LinkTeam(models.System, team, models.LinkOrder{Project: text, Role: models.Member})
				if err == nil && link.Source != want {
					t.Errorf("%q links %s, want %s", text, link.Source, want)
				}
				return err
			})
			if err != nil && (models.CodeOf(err) != models.CodeInvalid || !strings.Contains(want, " ") || !strings.Contains(err.Error(), want)) {
				t.Errorf("%q: %v, want %s", text, err, want)
			}
		}
	})
}

func TestAnAdminByHandStaysOneWhateverTheirGroups(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		want := func(inGroup, admin bool) {
			t.Helper()
			v := voucher("1", "ann")
			v.Admin = inGroup
			if actor, err := arrive(t, store, v); err != nil || actor.Admin != admin {
				t.Errorf("in the group: %v, an admin: %v, %v", inGroup, actor.Admin, err)
			}
		}
		want(true, true)
		want(false, false)
		store.MustWrite(t, func(tx *models.Tx) error { _, err := tx.SetAdmin(models.System, "ann", true); return err })
		want(true, true)
		want(false, true)
	})
}

func TestNoMembershipOutlivesALinkThatGoesDuringASignIn(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		for range 10 {
			link := linkGroup(t, store, team, "staff", models.Member)
			var race sync.WaitGroup
			for _, name := range []string{"ann", "bo"} {
				race.Go(func() {
					_, err := arrive(t, store, voucher(name, name, "staff"))
					wantOutcome(t, "signing in", err, "")
				})
			}
			wantOutcome(t, "unlinking", store.Write(t.Context(), func(tx *models.Tx) error { return tx.UnlinkTeam(models.System, team, link.ID) }), "")
			race.Wait()
			if left := store.Dump(t, "memberships"); strings.Contains(left, link.ID) {
				t.Fatal(left)
			}
		}
	})
}
