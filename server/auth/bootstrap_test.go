package auth_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/auth"
)

func wantAdminsLink(t *testing.T, store storetest.Store, route string, err error) {
	t.Helper()
	user, linkErr := store.Read(t.Context()).SignInLinkUser(strings.TrimPrefix(route, models.SignInLinkRoute("")))
	if err != nil || linkErr != nil || user.Name != "admin" || !user.Admin {
		t.Errorf("%q, %v: signs in %+v, %v", route, err, user, linkErr)
	}
}

func TestStartsPrintALinkUntilAdminHasAPassword(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		a := auth.New(store.Store, auth.Options{})
		var replicas sync.WaitGroup
		for range 3 {
			replicas.Go(func() {
				route, err := a.Bootstrap(t.Context())
				wantAdminsLink(t, store, route, err)
			})
		}
		replicas.Wait()

		signIn, err := store.Read(t.Context()).SignIn(store.SignIn(t, "admin"))
		if err != nil {
			t.Fatal(err)
		}
		route, err := a.Bootstrap(t.Context())
		wantAdminsLink(t, store, route, err)
		if teams, err := store.Read(t.Context()).Teams(models.System, models.Paging{}); len(teams.Items) != 1 || teams.Items[0].Name != "default" {
			t.Errorf("teams: %v, %v", teams, err)
		}

		if err := store.SetPassword(t.Context(), signIn, models.Login{}, "correct horse battery"); err != nil {
			t.Fatal(err)
		}
		if route, err := a.Bootstrap(t.Context()); route != "" || err != nil {
			t.Errorf("with a password set: %q, %v", route, err)
		}
		route, err = auth.Recover(t.Context(), store.Store, "admin")
		wantAdminsLink(t, store, route, err)
		if _, err := auth.Recover(t.Context(), store.Store, "nobody"); models.CodeOf(err) != models.CodeNotFound {
			t.Errorf("for an unknown user: %v", err)
		}
	})
}
