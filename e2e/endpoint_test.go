package e2e

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const balancing = "load-balancer"

func (c *cloud) octavia(noun string) []object {
	c.tb.Helper()
	return c.list(balancing, "/v2/lbaas/"+noun+"?project_id="+c.project, noun)
}

// serving counts a pool's members, and those that belong to running servers of each image.
func (c *cloud) serving(pool string) (members int, byImage map[string]int) {
	c.tb.Helper()
	listed, byImage := c.list(balancing, "/v2/lbaas/pools/"+pool+"/members", "members"), map[string]int{}
	for _, server := range c.list("compute", "/servers/detail", "servers") {
		if server["status"] == "ACTIVE" && server["OS-EXT-STS:task_state"] == nil && slices.ContainsFunc(listed, func(member object) bool {
			return member["provisioning_status"] == "ACTIVE" && strings.Contains(fmt.Sprint(server["addresses"]), fmt.Sprint("addr:", member["address"], " "))
		}) {
			byImage[fmt.Sprint(server["image"].(object)["id"])]++
		}
	}
	return len(listed), byImage
}

func (p *portal) dropNetIfFailed() {
	if p.tb.Failed() && p.running() {
		p.finish(p.dropNet())
	}
}

func TestAPoolBehindAnEndpointRollsThroughAKill(t *testing.T) {
	const fleet = "{name: fleet, kind: pool, spec: {replicas: 3, server: {flavor: m1.tiny, image: %s, network: net}}}"
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c, "--resend-after", "5s")
		defer p.dropNetIfFailed()
		p.succeed(p.apply(`resources:
- {name: net, kind: network, spec: {cidr: 10.6.0.0/24, routed: false}}
- {name: www, kind: endpoint, spec: {targets: [fleet], port: 80}}
- ` + fmt.Sprintf(fleet, "debian-12")))
		pool := c.octavia("pools")[0]["id"].(string)
		members, before := c.serving(pool)
		if members != 3 || len(before) != 1 {
			t.Fatalf("%d members, of the images %v", members, before)
		}

		roll, killed, polls := p.apply(fmt.Sprintf(fleet, "ubuntu-24.04")), false, 0
		eventually(t, "the roll ends", func() bool {
			polls++
			total, fresh := 0, 0
			_, byImage := c.serving(pool)
			for image, count := range byImage {
				if total += count; before[image] == 0 {
					fresh += count
				}
			}
			if total < 2 {
				t.Fatalf("only %v serve", byImage)
			}
			if fresh >= 2 && total > fresh && !killed {
				killed = true
				p.signal(syscall.SIGKILL)
				p.start(t)
			}
			return p.reread(roll).ended()
		})
		p.succeed(roll)
		members, after := c.serving(pool)
		for image, count := range after {
			if count != 3 || before[image] != 0 {
				t.Errorf("the images were %v, and are %v", before, after)
			}
		}
		if servers := c.census()["servers ACTIVE"]; !killed || members != 3 || len(after) != 1 || servers != 3 {
			t.Errorf("killed: %t; %d members of %v, and %d servers", killed, members, after, servers)
		}
		t.Logf("%d polls", polls)
		p.succeed(p.dropNet())
		c.wantCensus(census{})
	}, "load-balancer_member")
}

// dnsZone returns a zone of the project, and the path of its record sets.
func (c *cloud) dnsZone() (name, path string) {
	c.tb.Helper()
	if c.admin != nil {
		var made struct{ ID string }
		c.call(http.MethodPost, "dns", "/v2/zones", object{"name": "e2e-" + strings.ToLower(rand.Text()[:8]) + ".test.", "email": "e2e@example.org"}, &made)
		c.tb.Cleanup(func() { c.call(http.MethodDelete, "dns", "/v2/zones/"+made.ID, nil, nil) })
	}
	zone := c.list("dns", "/v2/zones", "zones")[0]
	return strings.TrimSuffix(zone["name"].(string), "."), "/v2/zones/" + zone["id"].(string) + "/recordsets"
}

// published says, a line each, all that the cloud has for endpoints.
func (c *cloud) published(records, serviceType string) (lines []string) {
	c.tb.Helper()
	say := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, balancer := range c.octavia("loadbalancers") {
		var labels []string
		for _, tag := range balancer["tags"].([]any) {
			if !strings.HasPrefix(tag.(string), "slipway-") {
				labels = append(labels, tag.(string))
			}
		}
		words := []string{fmt.Sprintf("balancer %q %v", balancer["description"], labels)}
		for _, l := range c.list(balancing, "/v2/lbaas/listeners?project_id="+c.project, "listeners", balancer["id"].(string)) {
			ranges, _ := l["allowed_cidrs"].([]any)
			persistence, _ := c.get(balancing, fmt.Sprint("/v2/lbaas/pools/", l["default_pool_id"]), "pool")["session_persistence"].(object)
			words = append(words, fmt.Sprintf("from %v idle %v sticky %v", ranges, l["timeout_client_data"], persistence["type"]))
		}
		for _, ip := range c.list("network", fmt.Sprint("/floatingips?port_id=", balancer["vip_port_id"]), "floatingips") {
			words = append(words, fmt.Sprint("at ", ip["floating_ip_address"]))
		}
		say("%s", strings.Join(words, " "))
	}
	for _, set := range c.list("dns", records+"?type=A", "recordsets") {
		say("record %v %v", set["name"], set["records"])
	}
	for _, service := range c.list("identity", "/services?type="+serviceType, "services") {
		say("service %v", service["name"])
		for _, e := range c.list("identity", fmt.Sprint("/endpoints?service_id=", service["id"]), "endpoints") {
			say("url %v %v", e["interface"], e["url"])
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func TestAnEndpointsHostsOverridesAndCatalogEntryComeChangeAndGo(t *testing.T) {
	asOperator(t, func(t *testing.T, c *cloud) {
		zone, records := c.dnsZone()
		serviceType := "e2e-" + strings.ToLower(rand.Text()[:8])
		p := startPortal(t, c, "--dns-zones", strings.ToUpper(zone)+".")
		defer p.dropNetIfFailed()
		p.succeed(p.apply(`resources:
- {name: net, kind: network, spec: {cidr: 10.5.0.0/24}}
- {name: vm, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net}}`))
		var public, private string
		apply := func(fields string, want ...string) {
			t.Helper()
			named := strings.NewReplacer("ZONE", zone, "TYPE", serviceType)
			p.succeed(p.apply("{name: www, kind: endpoint, spec: {targets: [vm], port: 80, " + named.Replace(fields) + "}}"))
			if public == "" { // neither address may change from here on
				public, private = p.resource("www").Outputs["public_ip"], p.resource("www").Outputs["private_ip"]
			}
			for i := range want {
				want[i] = strings.NewReplacer("ZONE", zone, "PUBLIC", public, "PRIVATE", private).Replace(want[i])
			}
			if diff := cmp.Diff(want, c.published(records, serviceType)); diff != "" {
				t.Fatalf("after %s (-want +got):\n%s", fields, diff)
			}
		}
		const plain = `balancer "" [] from [] idle 50000 sticky <nil>`
		const tuned = "{source_ranges: [192.0.2.0/24], idle_timeout: 90s, session_affinity: source_ip, description: Shop, labels: {tier: gold}}"
		const tunedBalancer = `balancer "Shop" [tier=gold] from [192.0.2.0/24] idle 90000 sticky SOURCE_IP at PUBLIC`
		apply("public: "+tuned+", hosts: [a.ZONE, b.ZONE], catalog: {type: TYPE, path: /v1}",
			tunedBalancer, "record a.ZONE. [PUBLIC]", "record b.ZONE. [PUBLIC]", "service www", "url public http://a.ZONE/v1")
		apply("public: "+tuned+", internal: {}, hosts: [b.ZONE, c.ZONE], catalog: {type: TYPE, name: shop, path: '/v2/$(project_id)s'}",
			plain, tunedBalancer, "record b.ZONE. [PUBLIC]", "record c.ZONE. [PUBLIC]",
			"service shop", "url internal http://PRIVATE/v2/$(project_id)s", "url public http://b.ZONE/v2/$(project_id)s")
		apply("public: {}, internal: {}", plain+" at PUBLIC")
		apply("public: {url: 'https://shop.example.org'}, hosts: [c.ZONE], catalog: {type: TYPE}",
			plain, "record c.ZONE. [PRIVATE]", "service www", "url public https://shop.example.org")

		p.succeed(p.dropNet())
		if left := c.published(records, serviceType); left != nil {
			t.Errorf("left: %q", left)
		}
		c.wantCensus(census{})
	})
}
