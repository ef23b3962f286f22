package contract

import (
	"net/http"
	"testing"
)

func TestPortsFollowASLAACSubnet(t *testing.T) {
	onBoth(t, func(c *cloud) {
		network := c.network()
		c.subnet(network.id(), "10.77.0.0/24").is(http.StatusCreated)
		fixed := obj{"fixed_ips": arr{obj{"ip_address": "10.77.0.9"}}}
		port := c.port(network.id(), fixed).is(http.StatusCreated)
		v6 := c.neutron.create("/subnets", "subnet", obj{
			"network_id": network.id(), "cidr": "fd77::/64", "ip_version": 6, "ipv6_ra_mode": "slaac", "ipv6_address_mode": "slaac",
		}).is(http.StatusCreated)

		// It is given an address unasked, and keeps that when it is told its other.
		c.neutron.put(port.path, obj{"port": fixed}).is(http.StatusOK).
			find("port.fixed_ips", "subnet_id", v6.id()).has(obj{"ip_address": holding("fd77::f816:3eff:fe")})
		c.neutron.delete(v6.path).is(http.StatusNoContent)
		c.neutron.get(port.path).has(obj{"port": fixed})
	})
}

// plugAndUnplug leaves the server as it finds it.
func (c *cloud) plugAndUnplug(server reply) {
	c.Helper()
	port := c.port(c.seededNetwork("campus"), nil).is(http.StatusCreated)
	interfaces, plug := server.path+"/os-interface", obj{"interfaceAttachment": obj{"port_id": port.id()}}
	c.nova.post(interfaces, plug).is(http.StatusOK).has(plug)
	c.neutron.get(port.path).has(obj{"port": obj{"device_id": server.id()}})
	c.nova.post(interfaces, plug).fault(http.StatusConflict, "still in use")
	c.nova.delete(interfaces + "/" + port.id()).is(http.StatusAccepted)
	c.until("the port to be free", func() (reply, bool) {
		r := c.neutron.get(port.path).is(http.StatusOK)
		return r, r.text("port.device_id") == ""
	})
	c.nova.delete(interfaces + "/" + port.id()).is(http.StatusAccepted)
}
