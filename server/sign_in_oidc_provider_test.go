package server

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/jobstest"
)

// oidcPortalURL has a sub-path. A traveller takes its host to mean the test's portal.
const oidcPortalURL = "http://portal.test/slipway"

// oidcProvider is the npm package oidc-provider, with its own pages for signing in.
type oidcProvider struct{ issuer, people string }

func startOIDCProvider(t *testing.T, options ...string) oidcProvider {
	t.Helper()
	if _, err := os.Stat("../.ci/node_modules/oidc-provider"); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatal("needs oidc-provider: run `make npm`")
		}
		t.Skip("needs oidc-provider: run `make npm`")
	}
	p := oidcProvider{people: filepath.Join(t.TempDir(), "people.json")}
	cmd := exec.CommandContext(t.Context(), "node", "../.ci/oidc-provider.js", oidcPortalURL+"/sign-in/oidc/callback", p.people)
	cmd.Args, cmd.Stderr = append(cmd.Args, options...), t.Output()
	_, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the context has killed it
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if issuer, found := strings.CutPrefix(lines.Text(), "issuer "); found {
			p.issuer = issuer
			return p
		}
	}
	t.Fatal("the provider did not start")
	return p
}

func (p oidcProvider) portal(t *testing.T, change func(*SignInSettings)) *testPortal {
	t.Helper()
	settings := &Settings{SignInSettings: SignInSettings{
		OIDCIssuer: p.issuer, OIDCClientID: "slipway", OIDCClientSecret: "a secret: with+signs", OIDCName: "Staff login",
		OIDCGroupsClaim: "groups", OIDCAdminGroups: []string{"operators"}, ProviderSignInLife: time.Hour,
	}}
	change(&settings.SignInSettings)
	settings.public, _ = url.Parse(oidcPortalURL)
	return servePortal(t, jobstest.New(t), settings)
}

// A traveller is a browser that follows redirects between the portal and the provider, and stops
// before the callback.
type traveller struct {
	t        *testing.T
	provider oidcProvider
	client   *http.Client
	at       *url.URL
	page     reply
}

func (p oidcProvider) traveller(t *testing.T, portal *testPortal) *traveller {
	t.Helper()
	jar, err := cookiejar.New(nil)
	must(t, err)
	hosts := map[string]string{"portal.test:80": strings.TrimPrefix(portal.URL, "http://")}
	hosts[strings.TrimPrefix(p.issuer, "http://")] = strings.TrimPrefix(p.issuer, "http://")
	transport := &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, host string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, hosts[host]) // any other host has no address
	}}
	return &traveller{t: t, provider: p, client: &http.Client{Jar: jar, Transport: transport, CheckRedirect: func(next *http.Request, _ []*http.Request) error {
		if strings.HasSuffix(next.URL.Path, "/callback") {
			return http.ErrUseLastResponse
		}
		return nil
	}}}
}

func (b *traveller) send(method, address, form string) *traveller {
	b.t.Helper()
	r, err := http.NewRequestWithContext(b.t.Context(), method, address, strings.NewReader(form))
	must(b.t, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(r)
	must(b.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(b.t, err)
	b.at, b.page = response.Request.URL, reply{response.StatusCode, response.Header, string(body)}
	return b
}

func (b *traveller) open(address string) *traveller {
	b.t.Helper()
	return b.send(http.MethodGet, address, "")
}

func (b *traveller) sees(status int, text string) {
	b.t.Helper()
	if b.page.status != status || !strings.Contains(b.page.body, text) {
		b.t.Fatalf("%s: want %d and %q, got %d: %s", b.at, status, text, b.page.status, b.page.body)
	}
}

var providersPrompt = regexp.MustCompile(`name="prompt" value="(\w+)"`)

// authorize goes through the provider's pages as a subject, and returns the callback that they lead to.
func (b *traveller) authorize(subject string, claims map[string]any, next string) string {
	b.t.Helper()
	people, err := json.Marshal(map[string]any{subject: claims})
	must(b.t, err)
	must(b.t, os.WriteFile(b.provider.people, people, 0o600))
	b.open(oidcPortalURL + "/sign-in/oidc?next=" + url.QueryEscape(next))
	for prompt := providersPrompt.FindStringSubmatch(b.page.body); prompt != nil; prompt = providersPrompt.FindStringSubmatch(b.page.body) {
		b.send(http.MethodPost, b.at.String(), "password=any&login="+subject+"&prompt="+prompt[1])
	}
	b.sees(http.StatusSeeOther, "")
	return b.page.header.Get("Location")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
