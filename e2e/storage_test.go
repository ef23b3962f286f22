package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"io"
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

func anonymous(tb testing.TB, method, address, body string) (status int, reply string) {
	tb.Helper()
	sent, err := http.NewRequestWithContext(tb.Context(), method, address, strings.NewReader(body))
	must(tb, err)
	answer, err := http.DefaultClient.Do(sent)
	must(tb, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	must(tb, err)
	return answer.StatusCode, string(text)
}

func (p *portal) secretOf(name, field string) string {
	p.tb.Helper()
	var credentials object
	p.api(http.MethodGet, "/teams/default/resources/"+name+"/credentials", "", &credentials)
	return credentials[field].(string)
}

func (p *portal) remove(name string) {
	p.tb.Helper()
	var deletion request
	p.api(http.MethodDelete, "/teams/default/resources/"+name, "", &deletion)
	p.succeed(deletion)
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

func TestDeferredStorageIsMadeWhereItsFirstServerLands(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		t.Cleanup(func() { p.finish(p.deleteAll()) })
		p.succeed(p.apply(`resources:
- {name: net, kind: network, spec: {cidr: 10.7.0.0/24}}
- {name: files, kind: bucket, region: RegionTwo, spec: {binding: wait_for_first_consumer}}
- {name: data-a, kind: volume, spec: {size_gb: 1, binding: wait_for_first_consumer}}
- {name: data-b, kind: volume, spec: {size_gb: 1, binding: wait_for_first_consumer}}
- {name: db-a, kind: database, spec: {flavor: m1.tiny, size_gb: 1, network: net, binding: wait_for_first_consumer}}
- {name: db-b, kind: database, spec: {flavor: m1.tiny, size_gb: 1, network: net, binding: wait_for_first_consumer}}`))
		c.wantCensus(census{"networks": 1, "subnets": 1, "routers": 1, "ports": 1})
		if made := c.list("database", "/instances", "instances"); len(made) > 0 || c.containers() != nil || p.resource("db-b").State != "deferred" {
			t.Fatalf("before any server there are %v and %v", made, c.containers())
		}

		p.succeed(p.apply(`resources:
- {name: vm-b, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, zone: zone-b, volumes: [data-b], uses: [db-b, files]}}
- {name: vm-a, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, zone: zone-a, volumes: [data-a], uses: [db-a]}}`))
		for _, x := range []string{"a", "b"} {
			db, zone := p.resource("db-"+x).Outputs, "zone-"+x
			volume := c.get("volumev3", "/volumes/"+p.resource("data-" + x).Outputs["volume_id"], "volume")
			// Only its port tells an instance's zone.
			ports := c.list("network", "/ports?name=trove-"+db["instance_id"], "ports", "compute:"+zone, db["host"])
			if volume["availability_zone"] != zone || len(ports) != 1 || db["zone"] != zone {
				t.Errorf("for %s the volume is in %v, and the database %v has the ports %v", zone, volume["availability_zone"], db, ports)
			}
		}
		if has := c.containers(); len(has) != 1 || has[0] != "RegionOne/"+p.resource("files").Outputs["container"] {
			t.Errorf("containers = %v", has)
		}
		var view struct{ Placement object }
		if p.api(http.MethodGet, "/teams/default/resources/db-b", "", &view); view.Placement["consumer"] != "vm-b" || view.Placement["zone"] != "zone-b" {
			t.Errorf("placement = %v", view.Placement)
		}
		path := "/servers/" + p.resource("vm-b").Outputs["server_id"] + "/metadata"
		has := c.get("compute", path, "metadata")
		if has["uses.db-b.host"] != p.resource("db-b").Outputs["host"] || has["uses.files.url"] != p.resource("files").Outputs["url"] ||
			strings.Contains(fmt.Sprint(has), p.secretOf("db-b", "password")) || strings.Contains(fmt.Sprint(has), p.secretOf("files", "temp_url_key")) {
			t.Errorf("metadata = %v", has)
		}

		p.succeed(p.apply(`resources:
- {name: vm-b, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, zone: zone-b, volumes: [data-b]}}
- {name: db-b, kind: database, spec: {flavor: m1.tiny, size_gb: 2, network: net, binding: wait_for_first_consumer}}
- {name: login, kind: credential, spec: {for: db-a}}`))
		// No MySQL runs on the lab, so Trove's list is all that shows what the user may open.
		users, user := "/instances/"+p.resource("db-a").Outputs["instance_id"]+"/users", p.secretOf("login", "user")
		if made := c.list("database", users, "users", user); len(made) != 1 || fmt.Sprint(made[0]["databases"]) != "[map[name:app]]" {
			t.Errorf("the credential's user is %v", made)
		}
		if p.remove("login"); len(c.list("database", users, "users")) != 1 || len(c.list("database", users, "users", user)) > 0 {
			t.Errorf("after the credential's delete, users = %v", c.list("database", users, "users"))
		}
		instance := "/instances/" + p.resource("db-b").Outputs["instance_id"]
		if has, disk := c.get("compute", path, "metadata"), c.get("database", instance, "instance")["volume"].(object); len(has) > 0 || disk["size"] != 2.0 {
			t.Errorf("metadata = %v, disk = %v", has, disk)
		}
		if users := c.list("database", instance+"/users", "users", "app"); len(users) != 1 {
			t.Errorf("users = %v", users)
		}

		p.succeed(p.deleteAll())
		if c.wantCensus(census{}); len(c.list("database", "/instances", "instances")) > 0 || c.containers() != nil {
			t.Error("a database or a bucket is left")
		}
	})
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
