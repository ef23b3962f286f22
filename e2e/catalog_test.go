package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
)

// A database is slow to build, so this one test also has storage that waits for a server in another zone.
func TestAWebServiceComesFromTheCatalogAndGoesWithoutATrace(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		b, p := openBrowser(t), startPortal(t, c)
		t.Cleanup(func() { p.finish(p.deleteAll()) })
		p.succeed(p.apply(`resources:
- {name: net, kind: network, spec: {cidr: 10.7.0.0/24}}
- {name: files, kind: bucket, region: RegionTwo, spec: {binding: wait_for_first_consumer}}
- {name: data-b, kind: volume, spec: {size_gb: 1, binding: wait_for_first_consumer}}
- {name: db-b, kind: database, spec: {flavor: m1.tiny, size_gb: 1, network: net, binding: wait_for_first_consumer}}`))
		c.wantCensus(census{"networks": 1, "subnets": 1, "routers": 1, "ports": 1})
		if made := c.list("database", "/instances", "instances"); len(made) > 0 || c.containers() != nil || p.resource("db-b").State != "deferred" {
			t.Fatalf("before any server there are %v and %v", made, c.containers())
		}
		consumer := p.apply(`{name: vm-b, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, zone: zone-b, volumes: [data-b], uses: [db-b, files]}}`)

		b.signIn(p)
		b.orderWebService()
		b.do(chromedp.Navigate(p.url + "/teams/default/resources/shop"))
		b.withoutReload(func() {
			b.await(`#resource:is([data-state=ready], [data-state=failed])`)
			b.await(`#resource:is([data-state=failed], :has(#drawing-wide [data-shape=shop-front][data-state=ready]))`)
		})
		address := c.list("network", "/floatingips?project_id="+c.project, "floatingips")
		if url := b.text("[data-output=url] code"); len(address) != 1 || url != fmt.Sprint("http://", address[0]["floating_ip_address"]) {
			t.Fatalf("the page offers %q for %v", url, address)
		}
		if members, _ := c.serving(c.octavia("pools")[0]["id"].(string)); members != 1 || b.eval(`document.querySelectorAll("#drawing-wide a[data-state=ready]").length`) != "7" {
			t.Errorf("the balancer has %d members, and the drawing shows:\n%s", members, b.text("#parts"))
		}
		p.succeed(consumer)
		wantStorageBesideItsServers(t, c, p)
		wantStorageToChange(t, c, p)

		b.click(`#resource a[href$="/shop/delete"]`)
		b.awaitText("#delete", "All data in this database is destroyed.")
		b.click("#confirm")
		b.await("#request")
		others := p.dropNet()
		b.withoutReload(func() { b.await(`#request[data-state=succeeded]`) })
		p.succeed(others)
		p.succeed(p.deleteAll())
		if c.wantCensus(census{}); len(c.list("database", "/instances", "instances"))+len(c.octavia("loadbalancers")) > 0 || c.containers() != nil {
			t.Error("a database, a load balancer or a bucket is left")
		}
	}, "load-balancer_member")
}

// orderWebService makes the environment shop, with one server in zone-a.
func (b *browser) orderWebService() {
	b.tb.Helper()
	b.click(`nav a[href$="/catalog"]`)
	b.click("#blueprint-web-service a")
	b.fill("name", "shop")
	b.click(`label:has([name="parameters.image"][value=debian-12])`)
	b.click(`label:has([name="parameters.flavor"][value="m1.tiny"])`)
	b.fill(`"parameters.replicas"`, "1")
	// A plan changes only what has not been touched.
	for _, plan := range []struct{ name, holds string }{{"large", "m1.tiny,1,20"}, {"small", "m1.tiny,1,1"}} {
		b.click("label:has([name=plan][value=" + plan.name + "])")
		eventually(b.tb, "the form holds "+plan.holds, func() bool {
			return b.eval(`["flavor", "replicas", "database_gb"].map((name) => new FormData(editor).get("parameters." + name))`) == plan.holds
		})
	}
	b.click("#fold-parameters summary")
	b.click(`label:has([name="parameters.database_flavor"][value="m1.tiny"])`)
	b.click("#fold-overrides summary")
	b.fill(`"overrides.app.server.zone"`, "zone-a")
	b.awaitText("#fold-overrides summary", "app.server.zone")
	b.awaitText("#plan", "shop-front")
	b.click("#confirm")
	b.await("#request")
}

func wantStorageBesideItsServers(t *testing.T, c *cloud, p *portal) {
	t.Helper()
	for name, zone := range map[string]string{"shop-db": "zone-a", "db-b": "zone-b"} {
		// Only its port tells an instance's zone.
		db := p.resource(name).Outputs
		if ports := c.list("network", "/ports?name=trove-"+db["instance_id"], "ports", "compute:"+zone, db["host"]); len(ports) != 1 || db["zone"] != zone {
			t.Errorf("for %s the database %v has the ports %v", zone, db, ports)
		}
	}
	if volume := c.get("volumev3", "/volumes/"+p.resource("data-b").Outputs["volume_id"], "volume"); volume["availability_zone"] != "zone-b" {
		t.Errorf("the volume is in %v", volume["availability_zone"])
	}
	want := []string{"RegionOne/" + p.resource("files").Outputs["container"], "RegionOne/" + p.resource("shop-files").Outputs["container"]}
	if has := c.containers(); !slices.Equal(has, want) {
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
}

// wantStorageToChange takes a server off its storage, grows a database, and gives another a second user.
func wantStorageToChange(t *testing.T, c *cloud, p *portal) {
	t.Helper()
	path := "/servers/" + p.resource("vm-b").Outputs["server_id"] + "/metadata"
	p.succeed(p.apply(`resources:
- {name: vm-b, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net, zone: zone-b, volumes: [data-b]}}
- {name: db-b, kind: database, spec: {flavor: m1.tiny, size_gb: 2, network: net, binding: wait_for_first_consumer}}
- {name: login, kind: credential, spec: {for: shop-db}}`))
	// No MySQL runs on the lab, so Trove's list is all that shows what the user may open.
	users, user := "/instances/"+p.resource("shop-db").Outputs["instance_id"]+"/users", p.secretOf("login", "user")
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
}
