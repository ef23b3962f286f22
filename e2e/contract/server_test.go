package contract

import (
	"net/http"
	"strings"
	"testing"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIOMqqnkVzrm0SdG6UOoqKLsabgH5C9okWi0dh2l9GKJl contract"

func (c *cloud) keypair(name, key string) reply {
	c.Helper()
	return c.nova.create("/os-keypairs", "keypair", obj{"name": name, "public_key": key})
}

func TestKeypairs(t *testing.T) {
	onBoth(t, func(c *cloud) {
		want := obj{"name": c.name, "public_key": publicKey, "type": "ssh", "fingerprint": "65:96:2d:fc:e8:d5:a9:11:64:0c:0f:ea:00:6e:5b:bd"}
		key := c.keypair(c.name, publicKey).is(http.StatusCreated).has(want)
		c.keypair(c.name, publicKey).fault(http.StatusConflict, "already exists")
		c.keypair(c.name+"-2", "nonsense").fault(http.StatusBadRequest, "failed to generate fingerprint")
		c.keypair(c.name+":3", publicKey).fault(http.StatusBadRequest, "")
		c.keypair(c.name+".4", publicKey).fault(http.StatusBadRequest, "")

		c.nova.get(key.path).in("keypair").has(want).has(obj{"user_id": c.user, "created_at": aNaiveTime})
		c.nova.get("/os-keypairs").find("keypairs", "keypair.name", c.name).has(obj{"keypair": want})
		c.nova.delete(key.path).is(http.StatusNoContent)
		c.nova.delete(key.path).fault(http.StatusNotFound, "not found")
	})
}

func TestServerRefusals(t *testing.T) {
	onBoth(t, func(c *cloud) {
		_, server := c.serverOn()
		for words, fields := range map[string]obj{
			"could not be found":           {"flavorRef": "unheard-of"},
			"Can not find requested image": {"imageRef": unknownID},
			"Missing imageRef":             {"imageRef": ""},
			"Invalid key_name":             {"key_name": c.name},
			"availability zone":            {"availability_zone": "unheard-of"},
			"Port id":                      {"networks": arr{obj{"port": unknownID}}},
			"does not match":               {"tags": arr{"a/b"}},
			"Invalid input":                {"tags": arr{strings.Repeat("x", 61)}},
			"user_data":                    {"user_data": "abcde"},
			"colour":                       {"colour": "red"},
		} {
			server(fields).fault(http.StatusBadRequest, words)
		}
		c.nova = c.nova.version("compute 2.51")
		server(obj{"tags": arr{c.name}}).fault(http.StatusBadRequest, "'tags' was unexpected")
		c.nova.get("/servers/detail?changes-since=yesterday").fault(http.StatusBadRequest, "changes-since")
	})
}

func TestAServersLife(t *testing.T) {
	onBoth(t, func(c *cloud) {
		c.keypair(c.name, publicKey).is(http.StatusCreated)
		port, create := c.serverOn()
		server := create(obj{"tags": arr{c.name}, "key_name": c.name, "availability_zone": "zone-b", "user_data": "aGVsbG8="}).
			is(http.StatusAccepted)
		building := c.nova.get(server.path).in("server").has(obj{"status": "BUILD", "tags": arr{c.name}, "created": aTime})
		tagged := "/servers/detail?tags=" + c.name
		c.nova.get(tagged).has(obj{"servers": arr{obj{"id": server.id()}}})
		c.nova.get(tagged + ",another").has(obj{"servers": arr{}})

		c.nova.await(server.path, "server", "ACTIVE").has(obj{
			"name": c.name, "tenant_id": c.project, "key_name": c.name, "OS-EXT-AZ:availability_zone": "zone-b",
			"OS-EXT-STS:vm_state": "active", "OS-EXT-STS:task_state": nil, "OS-SRV-USG:launched_at": aNaiveTime,
			"flavor": obj{"original_name": "m1.tiny", "vcpus": 1}, "image": obj{"id": aUUID}, "security_groups": arr{obj{"name": "default"}},
			"addresses": obj{"campus": arr{obj{"addr": port.text("fixed_ips.0.ip_address"), "version": 4, "OS-EXT-IPS:type": "fixed"}}},
		})
		c.neutron.get(port.path).has(obj{"port": obj{"device_id": server.id(), "device_owner": "compute:zone-b", "status": "ACTIVE"}})
		create(nil).fault(http.StatusConflict, "still in use")
		c.plugAndUnplug(server)

		c.nova.remove(server.path)
		c.nova.delete(server.path).fault(http.StatusNotFound, "could not be found")
		c.neutron.get(port.path).has(obj{"port": obj{"device_id": "", "device_owner": ""}})
		c.nova.get("/servers/detail?name=" + c.name).has(obj{"servers": arr{}})
		// A deleted server is still listed as a change, but it has lost its tags.
		since := "&changes-since=" + building.text("created")
		c.nova.get("/servers/detail?name=^" + c.name + since).has(obj{"servers": arr{obj{"status": "DELETED", "tags": arr{}}}})
		c.nova.get(tagged + since).has(obj{"servers": arr{}})
		c.nova.get("/servers/detail?changes-since=2999-01-01T00:00:00Z").has(obj{"servers": arr{}})
	})
}

func TestServersThatFail(t *testing.T) {
	onBoth(t, func(c *cloud) {
		port, create := c.serverOn()
		for words, fields := range map[string]obj{
			"No valid host":         {"flavorRef": c.flavor("unplaceable")},
			"the hypervisor failed": {"name": c.name + "-doomed"},
		} {
			server := create(over(obj{"tags": arr{c.name}}, fields)).is(http.StatusAccepted)
			failed := obj{"OS-EXT-STS:vm_state": "error", "fault": obj{"code": 500, "message": holding(words), "created": aTime}}
			c.nova.await(server.path, "server", "ERROR").has(failed)
			c.neutron.get(port.path).has(obj{"port": obj{"device_id": ""}})

			// A list leaves out the fault of a server that never reached a host.
			listed := c.nova.get("/servers/detail?tags="+c.name).find("servers", "status", "ERROR")
			if shown := listed.text("fault.message") != ""; shown == (words == "No valid host") {
				c.Errorf("%s: fault shown = %t", listed, shown)
			}
			// With no host to wait for, the delete is done when it is answered.
			c.nova.delete(server.path).is(http.StatusNoContent)
			c.nova.get(server.path).fault(http.StatusNotFound, "could not be found")
		}
	})
}
