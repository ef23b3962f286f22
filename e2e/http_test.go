package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"
)

// verdict is the head of an answer.
type verdict struct {
	Status     string
	StatusCode int
	Header     http.Header
}

// exchange makes a call that may be refused.
func exchange(tb testing.TB, client *http.Client, method, address string, header http.Header, body string) (verdict, string) {
	tb.Helper()
	// Not the test's context: clean-ups make calls too.
	sent, err := http.NewRequestWithContext(context.Background(), method, address, strings.NewReader(body))
	must(tb, err)
	maps.Copy(sent.Header, header)
	answer, err := client.Do(sent)
	must(tb, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(tb, err)
	return verdict{answer.Status, answer.StatusCode, answer.Header}, string(text)
}

// call makes a JSON call that has to succeed, and returns the reply's headers.
func call(tb testing.TB, method, address string, header http.Header, body []byte, reply any) http.Header {
	tb.Helper()
	answer, text := exchange(tb, http.DefaultClient, method, address, header, string(body))
	if answer.StatusCode >= 300 {
		tb.Fatalf("%s %s: %s: %s", method, address, answer.Status, text)
	}
	if reply != nil {
		must(tb, json.Unmarshal([]byte(text), reply))
	}
	return answer.Header
}

func anonymous(tb testing.TB, method, address, body string) (status int, reply string) {
	tb.Helper()
	answer, text := exchange(tb, http.DefaultClient, method, address, nil, body)
	return answer.StatusCode, text
}

func postForm(tb testing.TB, client *http.Client, address string, form url.Values) (verdict, string) {
	tb.Helper()
	return exchange(tb, client, http.MethodPost, address, http.Header{"Content-Type": {formType}}, form.Encode())
}

const formType = "application/x-www-form-urlencoded"

// ask makes a call, as the admin, that may fail.
func (p *portal) ask(method, route, body string) (verdict, string) {
	p.tb.Helper()
	header := http.Header{"Authorization": {"Bearer " + adminToken}}
	if !strings.HasPrefix(route, "/api/") {
		header.Set("Content-Type", formType)
	}
	return exchange(p.tb, http.DefaultClient, method, p.url+route, header, body)
}

func withCookies(tb testing.TB) *http.Client {
	tb.Helper()
	jar, err := cookiejar.New(nil)
	must(tb, err)
	return &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
}

// signedIn returns a client that holds admin's cookie.
func signedIn(tb testing.TB, p *portal) *http.Client {
	tb.Helper()
	link, err := url.Parse(p.signInLink())
	must(tb, err)
	client := withCookies(tb)
	postForm(tb, client, p.url+link.Path, link.Query())
	return client
}

// signInWithCredential asks Keystone for a token.
func signInWithCredential(tb testing.TB, authURL, id, secret string) (verdict, string) {
	tb.Helper()
	return exchange(tb, http.DefaultClient, http.MethodPost, strings.TrimSuffix(authURL, "/")+"/auth/tokens", http.Header{"Content-Type": {"application/json"}},
		fmt.Sprintf(`{"auth": {"identity": {"methods": ["application_credential"], "application_credential": {"id": %q, "secret": %q}}}}`, id, secret))
}
