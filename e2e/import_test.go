package e2e

import (
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// builder makes things as someone without Slipway would.
type builder struct{ *cloud }

func (b builder) make(service, path, noun string, fields object) string {
	b.tb.Helper()
	var reply map[string]struct{ ID any }
	b.call(http.MethodPost, service, path, object{noun: fields}, &reply)
	id, _ := reply[noun].ID.(string)
	return id
}

func (b builder) await(service, noun, id, status string) {
	b.tb.Helper()
	eventually(b.tb, "the "+noun+" is "+status, func() bool { return b.get(service, "/"+noun+"s/"+id, noun)["status"] == status })
}

func (b builder) named(service, path, key, name string) any {
	b.tb.Helper()
	for _, item := range b.list(service, path, key) {
		if item["name"] == name {
			return item["id"]
		}
	}
	b.tb.Fatalf("%s has no %s", path, name)
	return nil
}

func (b builder) volume(fields object) string {
	fields["availability_zone"] = "zone-b"
	id := b.make("volumev3", "/volumes", "volume", fields)
	b.await("volumev3", "volume", id, "available")
	return id
}

func (b builder) server(fields object) string {
	fields["flavorRef"], fields["availability_zone"] = b.named("compute", "/flavors", "flavors", "m1.tiny"), "zone-b"
	id := b.make("compute", "/servers", "server", fields)
	b.await("compute", "server", id, "ACTIVE")
	return id
}

// clear removes what is left, so that a failure leaves nothing on the lab.
func (b builder) clear() {
	drop := func(service, path, key string) {
		for _, item := range b.list(service, path, key) {
			if item["name"] != "default" {
				path, _, _ := strings.Cut(path, "?")
				b.call(http.MethodDelete, service, path+"/"+item["id"].(string), nil, nil)
			}
		}
	}
	own := "?project_id=" + b.project
	drop("compute", "/servers", "servers")
	eventually(b.tb, "the servers are gone, and have let go of their volumes", func() bool {
		return len(b.list("compute", "/servers", "servers")) == 0 &&
			!slices.ContainsFunc(b.list("volumev3", "/volumes/detail", "volumes"), func(v object) bool { return v["status"] != "available" })
	})
	drop("volumev3", "/volumes", "volumes")
	drop("network", "/floatingips"+own, "floatingips")
	for _, port := range b.list("network", "/ports"+own+"&device_owner=network:router_interface", "ports") {
		b.call(http.MethodPut, "network", "/routers/"+port["device_id"].(string)+"/remove_router_interface", object{"port_id": port["id"]}, nil)
	}
	drop("network", "/routers"+own, "routers")
	drop("network", "/networks"+own, "networks")
	drop("network", "/security-groups"+own, "security_groups")
	for _, item := range b.list("compute", "/os-keypairs", "keypairs") {
		b.call(http.MethodDelete, "compute", "/os-keypairs/"+url.PathEscape(item["keypair"].(object)["name"].(string)), nil, nil)
	}
}

func TestAProjectBuiltByHandIsImportedUpdatedAndDeleted(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		b := builder{c}
		t.Cleanup(b.clear)
		public := b.named("network", "/networks", "networks", "public")
		image := b.named("image", "/v2/images", "images", "debian-12")
		network := b.make("network", "/networks", "network", object{"name": "Prod Net"})
		subnet := b.make("network", "/subnets", "subnet", object{"network_id": network, "cidr": "10.7.0.0/24", "ip_version": 4, "dns_nameservers": []string{"192.0.2.53"}})
		router := b.make("network", "/routers", "router", object{"external_gateway_info": object{"network_id": public}})
		c.call(http.MethodPut, "network", "/routers/"+router+"/add_router_interface", object{"subnet_id": subnet}, nil)
		group := b.make("network", "/security-groups", "security_group", object{"name": "web"})
		for _, rule := range []object{
			{"protocol": "tcp", "port_range_min": 22, "port_range_max": 22},
			{"protocol": "udp", "remote_group_id": group},
			{"protocol": "icmp", "port_range_min": 8}, // no spec can say this
		} {
			rule["security_group_id"], rule["direction"] = group, "ingress"
			b.make("network", "/security-group-rules", "security_group_rule", rule)
		}
		b.make("compute", "/os-keypairs", "keypair", object{"name": "my laptop", "public_key": publicKey})
		data, root := b.volume(object{"name": "data", "size": 1}), b.volume(object{"size": 2, "imageRef": image})
		web := b.server(object{
			"name": "web", "imageRef": image, "key_name": "my laptop", "user_data": "dHJ1ZQ==",
			"networks": []object{{"uuid": network}}, "security_groups": []object{{"name": "web"}},
		})
		b.server(object{"name": "DB #1", "networks": []object{{"uuid": network}}, "block_device_mapping_v2": []object{
			{"uuid": root, "boot_index": 0, "source_type": "volume", "destination_type": "volume", "delete_on_termination": true},
		}})
		b.make("compute", "/servers/"+web+"/os-volume_attachments", "volumeAttachment", object{"volumeId": data})
		b.await("volumev3", "volume", data, "in-use")
		port := c.list("network", "/ports?device_id="+web, "ports")[0]
		address := b.make("network", "/floatingips", "floatingip", object{"floating_network_id": public, "port_id": port["id"]})

		p := startPortal(t, c)
		var body json.RawMessage
		eventually(t, "the project has been read", func() bool {
			header := http.Header{"Authorization": {"Bearer " + adminToken}}
			return call(t, http.MethodGet, p.url+"/api/v1/teams/default/importable", header, nil, &body).Get("Retry-After") == ""
		})
		p.succeed(p.apply(string(body)))
		outputs := p.resource("web").Outputs
		if want := c.get("network", "/floatingips/"+address, "floatingip")["floating_ip_address"]; outputs["server_id"] != web || outputs["public_ip"] != want {
			t.Errorf("web has the outputs %v, want %s and %s", outputs, web, want)
		}
		for _, want := range []string{`"boot_disk_gb":2`, `"ssh_key":"ssh-ed25519`, `"name":"db-1"`, `"volumes":["data"]`, `"from":"web-group"`} {
			if !strings.Contains(string(body), want) {
				t.Errorf("what is importable lacks %s: %s", want, body)
			}
		}

		p.succeed(p.apply(`[{name: data, kind: volume, spec: {size_gb: 2, type: __DEFAULT__, zone: zone-b}}]`))
		if size := c.get("volumev3", "/volumes/"+data, "volume")["size"]; size != 2.0 {
			t.Errorf("the volume has %v GB", size)
		}

		p.succeed(p.deleteAll())
		c.wantCensus(census{"keypairs": 1}) // a key pair is its user's, and other servers may have it
	})
}
