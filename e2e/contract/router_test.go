package contract

import (
	"net/http"
	"testing"
)

func TestRoutersAndFloatingIPs(t *testing.T) {
	onBoth(t, func(c *cloud) {
		public, network := c.seededNetwork("public"), c.network()
		subnet := c.subnet(network.id(), "10.7.0.0/24").is(http.StatusCreated)
		port := c.port(network.id(), nil).is(http.StatusCreated)
		routerTo := func(network string) reply {
			return c.neutron.create("/routers", "router", obj{"name": c.name, "external_gateway_info": obj{"network_id": network}})
		}
		floatingIP := func() reply {
			return c.neutron.create("/floatingips", "floatingip", obj{"description": c.name, "floating_network_id": public, "port_id": port.id()})
		}

		routerTo(network.id()).neutronError(http.StatusBadRequest, "BadRequest")
		router := routerTo(public).is(http.StatusCreated).has(obj{"status": "ACTIVE", "external_gateway_info": obj{
			"network_id": public, "enable_snat": true, "external_fixed_ips": arr{obj{"ip_address": holding("198.18.")}},
		}})
		floatingIP().neutronError(http.StatusNotFound, "ExternalGatewayForFloatingIPNotFound")

		link := obj{"subnet_id": subnet.id()}
		add, remove := router.path+"/add_router_interface", router.path+"/remove_router_interface"
		c.Cleanup(func() { c.neutron.put(remove, link) })
		iface := c.neutron.put(add, link).is(http.StatusOK).has(obj{"id": router.id(), "subnet_id": subnet.id(), "port_id": aUUID})
		c.neutron.put(add, link).neutronError(http.StatusBadRequest, "BadRequest")
		// The gateway's port is not ours to see.
		c.neutron.get("/ports?device_id=" + router.id()).has(obj{"ports": arr{obj{
			"id": iface.text("port_id"), "device_owner": "network:router_interface", "description": "",
			"fixed_ips": arr{obj{"subnet_id": subnet.id(), "ip_address": "10.7.0.1"}},
		}}})
		c.neutron.delete("/ports/"+iface.text("port_id")).neutronError(http.StatusConflict, "ServicePortInUse")
		c.neutron.delete(router.path).neutronError(http.StatusConflict, "RouterInUse")

		address := floatingIP().is(http.StatusCreated).has(obj{
			"floating_ip_address": holding("198.18."), "fixed_ip_address": port.text("fixed_ips.0.ip_address"), "router_id": router.id(),
		})
		floatingIP().neutronError(http.StatusConflict, "FloatingIPPortAlreadyAssociated")
		c.neutron.get("/floatingips?description=" + c.name).has(obj{"floatingips": arr{obj{"id": address.id(), "status": "DOWN"}}})
		c.neutron.put(remove, link).neutronError(http.StatusConflict, "RouterInterfaceInUseByFloatingIP")
		c.neutron.put(router.path, obj{"router": obj{"external_gateway_info": obj{}}}).
			neutronError(http.StatusConflict, "RouterExternalGatewayInUseByFloatingIp")

		for _, target := range []any{nil, port.id()} {
			change := obj{"floatingip": obj{"port_id": target}}
			c.neutron.put(address.path, change).is(http.StatusOK).has(change)
		}
		// The address outlives its port.
		c.neutron.delete(port.path).is(http.StatusNoContent)
		c.neutron.get(address.path).has(obj{"floatingip": obj{"port_id": nil, "router_id": nil, "fixed_ip_address": nil}})
		c.neutron.delete(address.path).is(http.StatusNoContent)
		c.neutron.delete(address.path).neutronError(http.StatusNotFound, "FloatingIPNotFound")

		c.neutron.put(remove, link).is(http.StatusOK)
		c.neutron.put(remove, link).neutronError(http.StatusNotFound, "RouterInterfaceNotFoundForSubnet")
		c.neutron.delete(router.path).is(http.StatusNoContent)
		c.neutron.put(remove, link).neutronError(http.StatusNotFound, "RouterNotFound")
	})
}
