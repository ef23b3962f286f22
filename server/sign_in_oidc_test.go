package server

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestSigningInThroughOpenIDConnect(t *testing.T) {
	provider := startOIDCProvider(t)
	portal := provider.portal(t, func(s *SignInSettings) { s.NoLocalPasswords = true })
	portal.asAdmin(t, "POST /teams/default/links", `{"group": "builders", "role": "member"}`, http.StatusCreated)
	ann := func(groups ...string) map[string]any {
		return map[string]any{"preferred_username": "Ann", "email": "ann@example.org", "email_verified": true, "groups": groups}
	}

	t.Run("groups give teams and admin, and take them away", func(t *testing.T) {
		b := provider.traveller(t, portal)
		b.open(oidcPortalURL+"/teams/default/settings").sees(http.StatusOK, `href="/slipway/sign-in/oidc?next=%2Fteams%2Fdefault%2Fsettings">Sign in with Staff login`)
		b.open(b.authorize("1", ann("builders"), "/teams/default/settings")).sees(http.StatusOK, "through the group builders")
		b.open(oidcPortalURL+"/admin/teams").sees(http.StatusForbidden, "Only an admin")
		b.open(b.authorize("1", ann("operators"), "/admin/people/ann")).sees(http.StatusOK, "ann@example.org")

		phone := provider.traveller(t, portal)
		phone.open(phone.authorize("1", ann(), "/")).sees(http.StatusOK, "not in a team")
		b.open(oidcPortalURL+"/teams/default").sees(http.StatusNotFound, "no team named")
		portal.Clock.Step(time.Hour)
		b.open(oidcPortalURL+"/account").sees(http.StatusOK, "Sign in with Staff login")
	})

	t.Run("an account is its subject's", func(t *testing.T) {
		for subject, tt := range map[string]struct{ name, want string }{"2": {"Ann", "ann-2"}, "3": {"admin", "admin-2"}, "1": {"renamed", "ann"}} {
			claims, b := ann(), provider.traveller(t, portal)
			claims["preferred_username"], claims["email_verified"] = tt.name, false
			b.open(b.authorize(subject, claims, "/account")).sees(http.StatusOK, "signed in as "+tt.want+".")
		}
		portal.asAdmin(t, "GET /admin/users?q=admin-2", "", http.StatusOK, `"email":null,"admin":false`)
	})

	t.Run("an answer counts once, in the browser that asked", func(t *testing.T) {
		b, other := provider.traveller(t, portal), provider.traveller(t, portal)
		callback := b.authorize("1", ann(), "//other.test/")
		other.open(callback).sees(http.StatusUnauthorized, "not started in this browser")
		b.open(strings.Replace(callback, "state=", "state=x", 1)).sees(http.StatusUnauthorized, "not started in this browser")

		// With its own state, another browser still lacks the verifier.
		own, err := url.Parse(other.authorize("2", ann(), "/"))
		must(t, err)
		borrowed, err := url.Parse(b.authorize("1", ann(), "//other.test/"))
		must(t, err)
		other.open(strings.Replace(own.String(), own.Query().Get("code"), borrowed.Query().Get("code"), 1)).sees(http.StatusUnauthorized, "used or has expired")

		callback = b.authorize("1", ann(), "//other.test/")
		site, _ := url.Parse(callback)
		held := b.client.Jar.Cookies(site)
		if b.open(callback); b.at.String() != oidcPortalURL+"/" {
			t.Errorf("it leads to %s", b.at)
		}
		other.client.Jar.SetCookies(site, held)
		other.open(callback).sees(http.StatusUnauthorized, "used or has expired")
	})

	t.Run("the nonce counts", func(t *testing.T) {
		b := provider.traveller(t, portal)
		callback, err := url.Parse(b.authorize("1", ann(), "/"))
		must(t, err)
		held := b.client.Jar.Cookies(callback)[0] //nolint:gosec // the portal's own, on its way back
		held.Value, held.Path = strings.Replace(held.Value, "nonce=", "nonce=x", 1), "/slipway"
		b.client.Jar.SetCookies(callback, []*http.Cookie{held})
		b.open(callback.String()).sees(http.StatusUnauthorized, "could not be confirmed")
	})

	t.Run("cancelled at the provider", func(t *testing.T) {
		b := provider.traveller(t, portal).open(oidcPortalURL + "/sign-in/oidc")
		b.open(b.open(b.at.String()+"/abort").page.header.Get("Location")).sees(http.StatusUnauthorized, "End-User aborted")
	})

	t.Run("a public client, with groups deep in a claim", func(t *testing.T) {
		b := provider.traveller(t, provider.portal(t, func(s *SignInSettings) {
			s.OIDCClientID, s.OIDCClientSecret, s.OIDCGroupsClaim = "public", "", "realm.roles"
		}))
		claims := map[string]any{"email": "bo@example.org", "realm": map[string]any{"roles": "operators"}}
		b.open(b.authorize("4", claims, "/admin/people/bo")).sees(http.StatusOK, "Yes, through a group")
	})

	t.Run("a wrong secret", func(t *testing.T) {
		b := provider.traveller(t, provider.portal(t, func(s *SignInSettings) { s.OIDCClientSecret = "wrong" }))
		b.open(b.authorize("1", ann(), "/")).sees(http.StatusUnauthorized, "could not be confirmed")
	})
}

func TestGroupsMayComeInTheIDToken(t *testing.T) {
	provider := startOIDCProvider(t, "no-userinfo")
	b := provider.traveller(t, provider.portal(t, func(*SignInSettings) {}))
	as := func(groups ...string) *traveller {
		return b.open(b.authorize("1", map[string]any{"preferred_username": "ann", "groups": groups}, "/admin/people/ann"))
	}
	as("builders", "operators").sees(http.StatusOK, "Yes, through a group")
	as("Operators", "operators-eu", " operators").sees(http.StatusForbidden, "Only an admin")
}

func TestAProviderThatIsDownStopsOnlyItsSignIns(t *testing.T) {
	var calls atomic.Int32
	down := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		calls.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer down.Close()
	b := &browser{portal: oidcProvider{issuer: down.URL}.portal(t, func(*SignInSettings) {})}
	b.visit(t, "GET /sign-in", "", http.StatusOK, "Sign in with a local account")
	for want := range int32(2) {
		if got := calls.Load(); got != want {
			t.Errorf("the provider was called %d times, want %d", got, want)
		}
		b.visit(t, "GET /sign-in/oidc?next=/account", "", http.StatusServiceUnavailable, "not possible just now", "oidc?next=%2Faccount")
	}
}
