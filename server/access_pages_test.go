package server

import (
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"
)

// A browser keeps the sign-in cookie, and runs no scripts.
type browser struct {
	portal *testPortal
	cookie string
}

// visit wants a status, and each of the texts in the answer's headers or body.
func (b *browser) visit(t *testing.T, call, form string, status int, texts ...string) reply {
	t.Helper()
	got := b.portal.exchange(t, b.portal.request(t, call, form, http.Header{"Cookie": {b.cookie}}))
	if set := got.header.Get("Set-Cookie"); strings.HasPrefix(set, "slipway=") {
		b.cookie, _, _ = strings.Cut(set, ";")
	}
	if got.status != status {
		t.Fatalf("%s: got %d, want %d: %s", call, got.status, status, got.text())
	}
	for _, text := range texts {
		if !strings.Contains(got.text(), text) {
			t.Errorf("%s: no %q in %s", call, text, got.text())
		}
	}
	return got
}

func adminsBrowser(t *testing.T) *browser {
	t.Helper()
	portal := startPortal(t)
	return &browser{portal, "slipway=" + portal.SignIn(t, "admin")}
}

var shownOnce = regexp.MustCompile(`class="copyable"><code>([^<]+)`)

// makeSecret posts a form whose answer shows a secret, which the page must not show again.
func (b *browser) makeSecret(t *testing.T, route, form string) string {
	t.Helper()
	found := shownOnce.FindStringSubmatch(b.visit(t, "POST "+route, form, http.StatusOK, "no-store").body)
	if found == nil {
		t.Fatalf("%s showed no secret", route)
	}
	if strings.Contains(b.visit(t, "GET "+route, "", http.StatusOK).body, found[1]) {
		t.Errorf("%s showed its secret again", route)
	}
	return strings.TrimPrefix(html.UnescapeString(found[1]), b.portal.URL)
}

func TestSigningInLeadsOnlyToThePortal(t *testing.T) {
	b := adminsBrowser(t)
	for next, want := range map[string]string{
		"/teams/default?q=a%20b": "/teams/default?q=a%20b",
		"/a/..//other.test":      "/other.test",
		"":                       "/", "https://other.test": "/", "//other.test": "/", `/\other.test`: "/", "/\t/other.test": "/", "other.test": "/",
	} {
		if got := b.visit(t, "GET /sign-in?next="+url.QueryEscape(next), "", http.StatusSeeOther).header.Get("Location"); got != want {
			t.Errorf("%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestSigningInAndOut(t *testing.T) {
	b := &browser{portal: startPortal(t)}
	b.portal.register(t, "ann")
	for range 5 {
		page := b.visit(t, "POST /sign-in", "name=ann&password=mistyped&next=/account", http.StatusUnauthorized, `value="ann"`, `value="/account"`)
		if strings.Contains(page.body, "mistyped") {
			t.Error("the password was sent back")
		}
	}
	const right = "name=ann&next=/account&password=" + castPassword
	b.visit(t, "POST /sign-in", right, http.StatusTooManyRequests, "Retry-After:[60]")
	b.portal.Clock.Step(time.Minute)
	b.visit(t, "POST /sign-in", right, http.StatusSeeOther, "Location:[/account]")
	b.visit(t, "GET /account", "", http.StatusOK, "signed in as ann")

	copied := *b
	b.visit(t, "POST /sign-out", "", http.StatusSeeOther, "Max-Age=0")
	copied.visit(t, "GET /account", "", http.StatusSeeOther)
}

func TestAForgottenPassword(t *testing.T) {
	operator := adminsBrowser(t)
	operator.portal.register(t, "ann")
	link := operator.makeSecret(t, "/admin/teams/sign-in-links", "user=ann")
	route, key, _ := strings.Cut(link, "?")
	preview, ann := &browser{portal: operator.portal}, &browser{portal: operator.portal}
	preview.visit(t, "GET "+link, "", http.StatusOK, "Referrer-Policy:[strict-origin]")
	preview.visit(t, "GET /account", "", http.StatusSeeOther)

	ann.visit(t, "POST "+route, key+"&next=/account", http.StatusSeeOther, "Location:[/account]")
	ann.visit(t, "POST /account/password", "password=short", http.StatusUnprocessableEntity, "at least 10")
	ann.visit(t, "POST /account/password", "password=another+good+one", http.StatusSeeOther)
	preview.visit(t, "POST "+route, key, http.StatusNotFound, "no longer works")
	preview.visit(t, "POST /sign-in", "name=ann&password=another+good+one", http.StatusSeeOther)
}

func TestJoiningByInvitation(t *testing.T) {
	operator := adminsBrowser(t)
	operator.visit(t, "POST /admin/teams", "name=red", http.StatusSeeOther, "/teams/red/settings")
	ann := &browser{portal: operator.portal}

	_, key, _ := strings.Cut(operator.makeSecret(t, "/teams/red/settings/invitations", "role=owner"), "?")
	ann.visit(t, "POST /invitation", key+"&name=ann&password=short", http.StatusUnprocessableEntity, `value="ann"`)
	ann.visit(t, "POST /invitation", key+"&name=ann&password="+castPassword, http.StatusSeeOther, "Location:[/teams/red]")
	ann.visit(t, "GET /invitation?"+key, "", http.StatusNotFound)
	ann.visit(t, "POST /teams/red/settings/members/ann/remove", "", http.StatusConflict, "only owner")
	ann.visit(t, "POST /teams/red/settings/members", "user=nobody&role=viewer", http.StatusNotFound, `value="nobody"`)

	_, key, _ = strings.Cut(operator.makeSecret(t, "/teams/default/settings/invitations", "role=viewer"), "?")
	operator.visit(t, "GET /invitation?"+key, "", http.StatusOK, "already")
	ann.visit(t, "GET /invitation?"+key, "", http.StatusOK, "Join as ann")
	ann.visit(t, "POST /invitation", key, http.StatusSeeOther, "Location:[/teams/default]")
	ann.visit(t, "GET /teams/default/settings", "", http.StatusOK, "Viewer")
}

func TestATokenFromThePageWorksInTheAPI(t *testing.T) {
	b := adminsBrowser(t)
	token := b.makeSecret(t, "/teams/default/settings/tokens", "name=ci&role=viewer")
	got := b.portal.exchange(t, b.portal.request(t, "GET /api/v1/teams/default", "", http.Header{"Authorization": {"Bearer " + token}}))
	if !strings.Contains(got.body, `"viewer"`) {
		t.Errorf("got %d %s", got.status, got.body)
	}
}

func TestAnAddressThatIsNotTextIsRefusedInTheFormOfItsRoute(t *testing.T) {
	b := adminsBrowser(t)
	for _, route := range []string{"/teams/%ff", "/search?q=%00"} {
		b.visit(t, "GET "+route, "", http.StatusUnprocessableEntity, "text/html", "percent-encoded UTF-8")
	}
	b.portal.asAdmin(t, "GET /teams/%ff", "", http.StatusUnprocessableEntity, "application/problem+json")
}
