package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

// signed makes a call with a TempURL, and with no token.
func signed(tb testing.TB, method, address, key, body string) (status int, reply string) {
	tb.Helper()
	expires, mac := time.Now().Add(time.Hour).Unix(), hmac.New(sha256.New, []byte(key))
	_, path, _ := strings.Cut(address, "/v1/")
	fmt.Fprintf(mac, "%s\n%d\n/v1/%s", method, expires, path)
	return anonymous(tb, method, fmt.Sprintf("%s?temp_url_sig=%x&temp_url_expires=%d", address, mac.Sum(nil), expires), body)
}

// containers lists the project's in each region, as "region/name".
func (c *cloud) containers() (names []string) {
	c.tb.Helper()
	for region, reseller := range map[string]string{"RegionOne": "AUTH_", "RegionTwo": "TWO_"} {
		root, _, _ := strings.Cut(c.endpoints["object-store"], "/v1/")
		var listed []struct{ Name string }
		call(c.tb, http.MethodGet, root+"/v1/"+reseller+c.project+"?format=json", http.Header{"X-Auth-Token": {c.token}}, nil, &listed)
		for _, container := range listed {
			names = append(names, region+"/"+container.Name)
		}
	}
	return names
}

func TestABucketsKeyOpensItAlone(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		p.succeed(p.apply(`resources: [{name: mine, kind: bucket, spec: {}}, {name: other, kind: bucket, spec: {quota_gb: 1}}]`))
		mine, other := p.resource("mine").Outputs["url"], p.resource("other").Outputs["url"]
		key := p.secretOf("mine", "temp_url_key")
		signed(t, http.MethodPut, mine+"/a/note", key, "hello")
		signed(t, http.MethodPut, other+"/note", p.secretOf("other", "temp_url_key"), "private")
		if status, text := signed(t, http.MethodGet, mine+"/a/note", key, ""); text != "hello" {
			t.Errorf("its own key got %d %s", status, text)
		}
		if status, _ := signed(t, http.MethodGet, other+"/note", key, ""); status != http.StatusUnauthorized {
			t.Errorf("another bucket answered %d", status)
		}
		useSecondKey(t, p, other)
		for _, public := range []bool{true, false} {
			p.succeed(p.apply(fmt.Sprintf(`resources: [{name: mine, kind: bucket, spec: {public: %t}}]`, public)))
			fetched, _ := anonymous(t, http.MethodGet, mine+"/a/note", "")
			if listed, _ := anonymous(t, http.MethodGet, mine, ""); (fetched == http.StatusOK) != public || listed != http.StatusUnauthorized {
				t.Errorf("with public %t, anyone gets %d for an object and %d for the list", public, fetched, listed)
			}
		}

		blocked := p.deleteAll()
		for !blocked.ended() && blocked.Waiting.Reason != "blocked" {
			blocked = p.reread(blocked, "Prefer: wait=1")
		}
		if !strings.Contains(blocked.Waiting.Detail, "holds 1 object") {
			t.Errorf("the delete is %+v", blocked)
		}
		p.succeed(p.apply(`resources:
- {name: mine, kind: bucket, spec: {purge_on_delete: true}}
- {name: other, kind: bucket, spec: {purge_on_delete: true}}`))
		if p.succeed(p.deleteAll()); c.containers() != nil {
			t.Errorf("containers = %v", c.containers())
		}
	})
}

// useSecondKey has a credential place a bucket, and tries its key there and on another, before and after its delete.
func useSecondKey(t *testing.T, p *portal, other string) {
	t.Helper()
	p.succeed(p.apply(`resources:
- {name: far, kind: bucket, spec: {binding: wait_for_first_consumer, allowed_regions: [RegionTwo], purge_on_delete: true}}
- {name: app, kind: credential, spec: {for: far}}`))
	note, key := p.secretOf("app", "url")+"/note", p.secretOf("app", "temp_url_key")
	written, _ := signed(t, http.MethodPut, note, key, "hello")
	elsewhere, _ := signed(t, http.MethodGet, other+"/note", key, "")
	p.remove("app")
	revoked, _ := signed(t, http.MethodGet, note, key, "")
	_, text := signed(t, http.MethodGet, note, p.secretOf("far", "temp_url_key"), "")
	if written != http.StatusCreated || elsewhere != http.StatusUnauthorized || revoked != http.StatusUnauthorized || text != "hello" {
		t.Errorf("the credential got %d, %d from another bucket and %d once deleted; the bucket's own key read %q", written, elsewhere, revoked, text)
	}
	p.remove("far")
}
