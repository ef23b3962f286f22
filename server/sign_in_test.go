package server

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
)

// withToken calls the API, and wants a status and each of the texts in the answer.
func (p *testPortal) withToken(t *testing.T, token, call, body string, status int, texts ...string) {
	t.Helper()
	got := p.exchange(t, p.request(t, strings.Replace(call, " ", " /api/v1", 1), body, http.Header{"Authorization": {"Bearer " + token}}))
	for _, text := range append(texts, "") {
		if got.status != status || !strings.Contains(got.text(), text) {
			t.Fatalf("%s: want %d and %q, got %d: %s", call, status, text, got.status, got.text())
		}
	}
}

func (p *testPortal) asAdmin(t *testing.T, call, body string, status int, texts ...string) {
	t.Helper()
	p.withToken(t, adminToken, call, body, status, texts...)
}

func TestKeystoneIsAskedSparinglyAndMayBeDown(t *testing.T) {
	base := jobstest.New(t)
	var calls, failFrom atomic.Int32
	var expired atomic.Bool
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if n := calls.Add(1); failFrom.Load() > 0 && n >= failFrom.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		if expired.Load() {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, `{"error": {"code": 401, "message": "The password is expired and needs to be changed for user: 5f3a.", "title": "Unauthorized"}}`)
			return
		}
		base.Cloud.ServeHTTP(w, r)
	}))
	defer front.Close()
	config, err := cloudconfig.Parse(simcloud.CloudsYAML(front.URL), jobstest.CloudName)
	must(t, err)
	cloud, err := openstack.NewCloud(config, time.Minute)
	must(t, err)
	defer cloud.Close()
	b := &browser{portal: servePortal(t, base, &Settings{SignInSettings: SignInSettings{
		KeystoneSignIn: true, KeystoneDomain: "Default", KeystoneRoles: []string{"member"}, ProviderSignInLife: time.Hour,
	}}, cloud)}
	b.portal.asAdmin(t, "POST /teams/default/links", `{"project": "demo", "role": "member"}`, http.StatusCreated)
	const post, right = "POST /sign-in/keystone", "name=demo&next=/account&password=" + simcloud.Password

	b.visit(t, "GET /sign-in", "", http.StatusOK, `action="/sign-in/keystone"`, `value="Default"`)
	b.visit(t, "GET /sign-in?with=password", "", http.StatusOK, `action="/sign-in"`)
	b.visit(t, post, "name=a%00b&domain=Labs", http.StatusUnprocessableEntity, "control characters", "Password is required", `value="Labs"`)
	b.visit(t, post, right+"&domain=Labs", http.StatusUnauthorized, "did not accept")
	for _, name := range []string{"demo", "Demo", "DEMO", "+demo", "d%C3%A9mo"} {
		b.visit(t, post, "password=wrong&name="+name, http.StatusUnauthorized, "did not accept")
	}
	b.visit(t, post, right, http.StatusTooManyRequests, "Retry-After:[60]")
	if calls.Load() != 6 {
		t.Errorf("Keystone was called %d times for 6 guesses", calls.Load())
	}

	b.portal.Clock.Step(time.Minute)
	b.visit(t, post, right, http.StatusSeeOther, "Location:[/account]")
	b.visit(t, "POST /account/password", "password="+castPassword, http.StatusConflict)
	// An outage, at whichever call, neither counts as a guess nor takes a team away.
	for _, call := range []int32{1, 2, 4, 1} {
		failFrom.Store(calls.Load() + call)
		b.visit(t, post, right, http.StatusServiceUnavailable, "Keystone is not answering", `value="demo"`)
	}
	failFrom.Store(0)
	expired.Store(true)
	b.visit(t, post, right, http.StatusUnauthorized, "password has expired")
	b.visit(t, "GET /teams/default/new/volume", "", http.StatusOK)
	b.visit(t, "GET /admin/teams", "", http.StatusForbidden) // though demo is an admin of the cloud
	for _, table := range []string{"users", "sign_ins", "throttles", "events"} {
		if stored := b.portal.Dump(t, table); strings.Contains(stored, simcloud.Password) || strings.Contains(stored, "gAAAAA") {
			t.Errorf("%s holds the password or a token: %s", table, stored)
		}
	}
}

func TestWithLocalPasswordsOff(t *testing.T) {
	before := startPortal(t)
	before.register(t, "ann")
	ann := &browser{portal: before}
	const login = "name=ann&password=" + castPassword
	ann.visit(t, "POST /sign-in", login, http.StatusSeeOther)
	operator := &browser{cookie: "slipway=" + before.SignIn(t, "admin")}

	ann.portal = servePortal(t, before.Portal, &Settings{SignInSettings: SignInSettings{NoLocalPasswords: true}})
	operator.portal = ann.portal
	ann.visit(t, "GET /account", "", http.StatusSeeOther)
	ann.visit(t, "POST /sign-in", login, http.StatusForbidden, "no passwords")
	_, key, _ := strings.Cut(operator.makeSecret(t, "/teams/default/settings/invitations", "role=member"), "?")
	ann.visit(t, "POST /invitation", key+"&name=bo&password="+castPassword, http.StatusForbidden, "no passwords")
	operator.visit(t, "POST /account/password", "password="+castPassword, http.StatusForbidden, "no passwords")
	for route, b := range map[string]*browser{"/sign-in?with=password": ann, "/invitation?" + key: ann, "/account": operator} {
		if strings.Contains(b.visit(t, "GET "+route, "", http.StatusOK).body, `type="password"`) {
			t.Errorf("%s asks for a password", route)
		}
	}
}

func TestPeopleEndTheirOwnSignInsOnly(t *testing.T) {
	operator := adminsBrowser(t)
	portal := operator.portal
	portal.register(t, "ann")
	laptop, phone := &browser{portal, "slipway=" + portal.SignIn(t, "ann")}, &browser{portal, "slipway=" + portal.SignIn(t, "ann")}
	const agent = "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"
	portal.exchange(t, portal.request(t, "POST /sign-in", "name=ann&password="+castPassword, http.Header{"User-Agent": {agent}}))
	phones, err := portal.Read(t.Context()).SignIn(strings.TrimPrefix(phone.cookie, "slipway="))
	must(t, err)
	laptop.visit(t, "GET /account", "", http.StatusOK, "Firefox on Linux", "this one", phones.ID)

	const end = "POST /account/sign-ins/end"
	operator.visit(t, end, "id="+phones.ID, http.StatusSeeOther)
	phone.visit(t, "GET /account", "", http.StatusOK)
	laptop.visit(t, end, "id="+phones.ID, http.StatusSeeOther)
	phone.visit(t, "GET /account", "", http.StatusSeeOther)
	laptop.visit(t, end, "", http.StatusSeeOther)
	if strings.Contains(laptop.visit(t, "GET /account", "", http.StatusOK).body, "Firefox") {
		t.Error("another sign-in is left")
	}
	operator.visit(t, "GET /account", "", http.StatusOK)
}

func TestTheRateLimitIsEachCallersOwn(t *testing.T) {
	portal := servePortal(t, jobstest.New(t), &Settings{SignInSettings: SignInSettings{RateLimit: 0.25, RateBurst: 3}})
	_, busy := portal.Token(t, portal.Default, models.Viewer)
	_, namesake := portal.Token(t, portal.Default, models.Viewer)
	person := &browser{portal, "slipway=" + portal.SignIn(t, "admin")}
	writes := (&cast{portal: portal}).writes
	before := writes(t)
	for range 3 {
		portal.withToken(t, busy, "GET /teams", "", http.StatusOK)
		person.visit(t, "GET /account", "", http.StatusOK)
	}
	for range 5 {
		portal.withToken(t, busy, "GET /teams", "", http.StatusTooManyRequests, "Retry-After:[4]", `"code":"rate_limited"`)
	}
	person.visit(t, "GET /account", "", http.StatusTooManyRequests, "Retry-After:[4]", "<html", "Try again in 4 s")
	platform := portal.request(t, "GET /broker/v2/catalog", "", nil)
	platform.SetBasicAuth("default", busy)
	if got := portal.exchange(t, platform); got.status != http.StatusTooManyRequests || got.header.Get("Retry-After") != "4" {
		t.Errorf("the broker answers %d: %s", got.status, got.text())
	}
	portal.withToken(t, namesake, "GET /teams", "", http.StatusOK)

	portal.Clock.Step(4 * time.Second)
	portal.withToken(t, busy, "GET /teams", "", http.StatusOK)
	portal.withToken(t, busy, "GET /teams", "", http.StatusTooManyRequests)
	if writes(t) != before {
		t.Error("counting wrote to the database")
	}
}

func TestATokenSaysWhyItHasStopped(t *testing.T) {
	operator := adminsBrowser(t)
	portal := operator.portal
	portal.Member(t, portal.Default, "ann", models.Owner)
	ann := &browser{portal, "slipway=" + portal.SignIn(t, "ann")}
	token := ann.makeSecret(t, "/teams/default/settings/tokens", "name=deploy&role=viewer&expires_in=7d")
	portal.asAdmin(t, "POST /teams/default/tokens", `{"name": "x", "role": "viewer", "expires_in": "-1h"}`, http.StatusUnprocessableEntity, "expires_in")

	operator.visit(t, "POST /admin/people/ann?intent=disable", "", http.StatusSeeOther)
	operator.visit(t, "GET /admin/people/ann", "", http.StatusOK, "Disabled", "deploy", "Suspended")
	operator.visit(t, "GET /teams/default/settings", "", http.StatusOK, "Adopt the token deploy")
	portal.withToken(t, token, "GET /teams", "", http.StatusUnauthorized, "can adopt it until")
	portal.Clock.Step(7*24*time.Hour - time.Second)
	portal.asAdmin(t, "GET /admin/users/ann/tokens", "", http.StatusOK, `"team":"default","state":"suspended"`)

	tokens, err := portal.Read(t.Context()).Tokens(portal.Default.ID, models.Paging{})
	must(t, err)
	portal.asAdmin(t, "POST /teams/default/tokens/"+tokens.Items[0].ID+"/adopt", "", http.StatusOK, `"state":"active","keeper":"admin"`)
	portal.withToken(t, token, "GET /teams", "", http.StatusOK)
	portal.Clock.Step(time.Second)
	portal.withToken(t, token, "GET /teams", "", http.StatusUnauthorized, "The token expired on", "Www-Authenticate")
}

func TestBadSignInSettingsStopTheStart(t *testing.T) {
	for want, s := range map[string]SignInSettings{
		"nobody could sign in":       {NoLocalPasswords: true},
		"30d at most":                {ProviderSignInLife: 31 * 24 * time.Hour},
		"without --keystone-sign-in": {KeystoneCloud: "lab"},
		"must be an https address":   {OIDCIssuer: "http://id.example.org", OIDCClientID: "slipway"},
		"--oidc-client-id: is":       {OIDCIssuer: "https://id.example.org"},
		"--oidc-issuer: is required": {OIDCAdminGroups: []string{"operators"}},
		"or 0 for no limit":          {RateLimit: -1},
		"at least 1":                 {RateLimit: 1},
	} {
		if _, err := validated(Settings{SignInSettings: s}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}
