package auth_test

import (
	"cmp"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/web/address"
	"github.com/slipway-portal/slipway/web/visitor"
)

type headers map[string]string

// send passes a request through Protect, and returns the answer and the request as it came out.
func send(t *testing.T, a *auth.Auth, public *url.URL, call string, sent headers) (w *httptest.ResponseRecorder, passed *http.Request) {
	t.Helper()
	method, path, _ := strings.Cut(call, " ")
	r := httptest.NewRequestWithContext(t.Context(), method, "http://inner.test"+path, nil)
	for name, value := range sent {
		r.Header.Set(name, value)
	}
	w = httptest.NewRecorder()
	address.Serve(public, a.Protect(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { passed = r }))).ServeHTTP(w, r)
	return w, passed
}

func TestWhichCredentialCountsWhere(t *testing.T) {
	store := storetest.SQLite(t)
	a := auth.New(store.Store, auth.Options{AdminToken: "operator\n"})
	if _, err := a.Bootstrap(t.Context()); err != nil {
		t.Fatal(err)
	}
	team := store.Team(t, "red")
	store.Member(t, team, "ann", models.Member)
	_, token := store.Token(t, team, models.Member)
	signIn := store.SignIn(t, "ann")
	cookie := "slipway=" + signIn

	for _, tt := range []struct {
		call, cookie, authorization string
		upgrade                     bool
		want                        string
	}{
		{call: "GET /account", cookie: cookie, want: "ann"},
		{call: "GET /account", cookie: cookie, authorization: "Basic cHJveHk6cHc=", want: "ann"},
		{call: "GET /account", authorization: "Bearer " + token},
		{call: "GET /account", authorization: "Bearer operator"},
		{call: "GET /account", cookie: "slipway=" + token},
		{call: "GET /api/v1/teams", authorization: "Bearer " + token, want: "token:ci"},
		{call: "GET /api/v1/teams", authorization: "bearer  operator", want: "admin"},
		{call: "GET /api/v1/teams", authorization: "Bearer operato"},
		{call: "GET /api/v1/teams", authorization: "Bearer " + signIn},
		{call: "GET /api/v1/teams", cookie: cookie},
		{call: "GET /api/v1/teams", cookie: cookie, upgrade: true},
		{call: "GET /api/v1/events", cookie: cookie},
		{call: "GET /api/v1/events", cookie: cookie, upgrade: true, want: "ann"},
		{call: "GET /api/v1/events", cookie: cookie, authorization: "Bearer wrong", upgrade: true},
	} {
		sent := headers{"Cookie": tt.cookie, "Authorization": tt.authorization}
		if tt.upgrade {
			sent["Connection"], sent["Upgrade"] = "Upgrade", "websocket"
		}
		_, passed := send(t, a, nil, tt.call, sent)
		if actor, known := models.ActorFrom(passed.Context()); actor.Name != tt.want || known != (tt.want != "") {
			t.Errorf("%+v: taken for %q", tt, actor.Name)
		}
	}

	_, passed := send(t, auth.New(store.Store, auth.Options{}), nil, "GET /api/v1/teams", headers{"Authorization": "Bearer "})
	if _, known := models.ActorFrom(passed.Context()); known {
		t.Error("an empty token matches an unset admin token")
	}
}

func TestOtherSitesCannotPost(t *testing.T) {
	a := auth.New(storetest.SQLite(t).Store, auth.Options{})
	public := &url.URL{Scheme: "https", Host: "portal.test:443", Path: "/cloud"}
	for _, tt := range []struct {
		why, call, site, origin string
		allowed                 bool
	}{
		{why: "our own form", site: "same-origin", origin: "https://portal.test", allowed: true},
		{why: "an older browser, behind a proxy that rewrites Host", origin: "https://portal.test", allowed: true},
		{why: "a program", allowed: true},
		{why: "a link from elsewhere", call: "GET /cloud/account", site: "cross-site", allowed: true},
		{why: "another site", site: "cross-site", origin: "https://other.test"},
		{why: "a sibling domain", site: "same-site", origin: "https://wiki.portal.test"},
		{why: "another site, in an older browser", origin: "https://other.test"},
		{why: "a sandboxed frame", origin: "null"},
	} {
		w, passed := send(t, a, public, cmp.Or(tt.call, "POST /cloud/sign-in"), headers{"Sec-Fetch-Site": tt.site, "Origin": tt.origin})
		if (passed != nil) != tt.allowed || (w.Code == http.StatusForbidden) == tt.allowed {
			t.Errorf("%s: status %d", tt.why, w.Code)
		}
		policy := w.Header().Get("Content-Security-Policy")
		if !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") || w.Header().Get("Cache-Control") != "no-store" {
			t.Errorf("%s: headers %v", tt.why, w.Header())
		}
	}
}

func TestOnlyTrustedProxiesNameTheSender(t *testing.T) {
	store := storetest.SQLite(t)
	const peer = "192.0.2.1" // of every httptest request
	for _, tt := range []struct{ trusted, forwarded, want string }{
		{"10.0.0.0/8", "198.51.100.7", peer},
		{"192.0.2.0/24", "", peer},
		{"192.0.2.0/24", "nonsense", peer},
		{"192.0.2.0/24", "203.0.113.9, 198.51.100.7, 192.0.2.2", "198.51.100.7"},
		{"192.0.2.0/24", "[2001:db8::1]:4711", "2001:db8::1"},
	} {
		a := auth.New(store.Store, auth.Options{TrustedProxies: []netip.Prefix{netip.MustParsePrefix(tt.trusted)}})
		_, passed := send(t, a, nil, "GET /", headers{"X-Forwarded-For": tt.forwarded})
		if got := visitor.Address(passed.Context()); got != tt.want {
			t.Errorf("%+v: got %s", tt, got)
		}
	}
}

func TestTheCookieFitsThePublicURL(t *testing.T) {
	a := auth.New(storetest.SQLite(t).Store, auth.Options{})
	for public, want := range map[url.URL]string{
		{Scheme: "http", Host: "portal.test"}:                  "slipway=S; Path=/; Max-Age=2592000; HttpOnly; SameSite=Lax",
		{Scheme: "https", Host: "portal.test"}:                 "__Host-slipway=S; Path=/; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax",
		{Scheme: "https", Host: "portal.test", Path: "/cloud"}: "slipway=S; Path=/cloud; Max-Age=2592000; HttpOnly; Secure; SameSite=Lax",
	} {
		w, passed := send(t, a, &public, "POST /sign-in", nil)
		visitor.Remember(w, passed, "S")
		if got := w.Header().Get("Set-Cookie"); got != want {
			t.Errorf("%s: got %s", &public, got)
		}
	}
}

func TestAnOutageIsNotABadToken(t *testing.T) {
	store, err := models.Open(t.Context(), models.Options{Dir: t.TempDir()})
	if err != nil || store.Close() != nil {
		t.Fatal(err)
	}
	a := auth.New(store, auth.Options{Log: slog.New(slog.DiscardHandler)})
	w, _ := send(t, a, nil, "GET /api/v1/teams", headers{"Authorization": "Bearer any"})
	if w.Code != http.StatusServiceUnavailable || w.Header().Get("Content-Type") != "application/problem+json" {
		t.Errorf("got %d %s", w.Code, w.Body)
	}
}
