package e2e

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIAABAgMEBQYHCAkKCwwNDg8QERITFBUWFxgZGhscHR4f test"

func TestEveryFieldReachesTheCloudAndChangesInPlace(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		// The script is valid base64 as it stands, and must be encoded all the same.
		const userData = "true"
		file := func(dns, rules, data, server string) string {
			return fmt.Sprintf(`
- {name: net, kind: network, spec: {cidr: 10.9.0.0/24, external_network: public, dns: [%s]}}
- {name: web, kind: security_group, spec: {rules: [%s]}}
- {name: db, kind: security_group, spec: {rules: [{ports: 5432, from: web}, {protocol: icmp, from: "::/0"}]}}
- {name: data, kind: volume, spec: {%s, type: __DEFAULT__, zone: zone-b}}
- {name: spare, kind: volume, spec: {size_gb: 1, zone: zone-b}}
- name: vm
  kind: server
  spec: {flavor: m1.tiny, image: ubuntu-24.04, network: net, ssh_key: %s, user_data: %q, %s}
`, dns, rules, data, publicKey, userData, server)
		}
		want := func(what string, got, want any) {
			t.Helper()
			if fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%s = %v, want %v", what, got, want)
			}
		}
		output := func(name, key string) string { return p.resource(name).Outputs[key] }
		volume := func(name string) object { return c.get("volumev3", "/volumes/"+output(name, "volume_id"), "volume") }
		port := func() object { return c.list("network", "/ports?device_id="+output("vm", "server_id"), "ports")[0] }
		dns := func() any {
			return c.get("network", "/subnets/"+output("net", "subnet_id"), "subnet")["dns_nameservers"]
		}

		p.succeed(p.apply(file("192.0.2.53", "{ports: 22}, {protocol: udp, ports: 8000-8100, from: 192.0.2.0/24}", "size_gb: 1",
			"security_groups: [web], volumes: [data], boot_disk_gb: 2")))
		serverID := output("vm", "server_id")
		server := c.get("compute", "/servers/"+serverID, "server")
		want("zone", server["OS-EXT-AZ:availability_zone"], "zone-b")
		want("image of a server that boots from a volume", server["image"], "")
		want("key", c.get("compute", "/os-keypairs/"+server["key_name"].(string), "keypair")["public_key"], publicKey)
		if c.admin != nil { // Nova shows user data to no one else
			sent := c.admin.get("compute", "/servers/"+serverID, "server")["OS-EXT-SRV-ATTR:user_data"]
			want("user data", sent, base64.StdEncoding.EncodeToString([]byte(userData)))
		}
		want("groups", port()["security_groups"], []string{output("web", "security_group_id")})
		want("private address", port()["fixed_ips"].([]any)[0].(object)["ip_address"], output("vm", "private_ip"))
		want("DNS", dns(), "[192.0.2.53]")
		holds := census{
			"networks": 1, "subnets": 1, "routers": 1, "ports": 2, "security_groups": 2, "security_group_rules": 4, "keypairs": 1,
			"servers ACTIVE": 1, "volumes in-use": 2, "volumes available": 1,
		}
		c.wantCensus(holds)

		p.succeed(p.apply(file("", "{ports: 443}", "size_gb: 2", "security_groups: [db], volumes: [spare], boot_disk_gb: 3, public_ip: true")))
		want("groups", port()["security_groups"], []string{output("db", "security_group_id")})
		want("DNS", dns(), "[]")
		want("the detached volume", []any{volume("data")["status"], volume("data")["size"]}, "[available 2]")
		want("the attached volume", volume("spare")["status"], "in-use")
		want("the boot volume", c.list("volumev3", "/volumes/detail?name=vm-boot", "volumes")[0]["size"], 3)
		address := c.list("network", "/floatingips", "floatingips")[0]
		want("public address", []any{address["floating_ip_address"], address["port_id"]}, []any{output("vm", "public_ip"), port()["id"]})

		p.succeed(p.apply(file("", "{ports: 443}", "size_gb: 2", "volumes: [spare], boot_disk_gb: 3")))
		want("server", output("vm", "server_id"), serverID)
		want("public address", output("vm", "public_ip"), "")
		holds["security_group_rules"] = 3
		c.wantCensus(holds)

		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}

func TestASharedNetworkIsEnough(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		p.succeed(p.apply(`
- {name: net, kind: network, spec: {existing: campus}}
- {name: vm, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net}}`))
		if address := p.resource("vm").Outputs["private_ip"]; !strings.HasPrefix(address, "198.19.") {
			t.Errorf("the address %q is not on campus", address)
		}
		c.wantCensus(census{"ports": 1, "servers ACTIVE": 1})
		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}

func TestAServerWithNoRoomFailsInNovasWords(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		failed := p.finish(p.apply(`
- {name: net, kind: network, spec: {existing: campus}}
- {name: vm, kind: server, spec: {flavor: unplaceable, image: debian-12, network: net}}`))
		if failed.Error.Code != "no_capacity" || !strings.Contains(failed.Error.Message, "No valid host") {
			t.Errorf("the request is %s: %+v", failed.State, failed.Error)
		}
		c.wantCensus(census{"ports": 1})
		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}
