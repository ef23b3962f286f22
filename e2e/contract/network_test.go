package contract

import (
	"net/http"
	"slices"
	"testing"
)

func TestTheOperatorsNetworks(t *testing.T) {
	onBoth(t, func(c *cloud) {
		extensions := c.neutron.get("/extensions")
		for _, alias := range []string{"router", "external-net", "security-group", "quota_details", "standard-attr-description"} {
			extensions.find("extensions", "alias", alias)
		}
		c.neutron.get("/extensions/unheard-of").is(http.StatusNotFound)

		public := c.neutron.get("/networks?router:external=true").find("networks", "name", "public").has(obj{"shared": false})
		campus := c.neutron.get("/networks?shared=True").find("networks", "name", "campus").has(obj{"router:external": false})
		c.neutron.get("/subnets?network_id=" + campus.id()).has(obj{"subnets": arr{obj{"cidr": "198.19.0.0/20"}}})
		c.neutron.get("/subnets?network_id=" + public.id()).has(obj{"subnets": arr{}})
		c.neutron.get("/networks?name=campus&project_id=" + c.project).has(obj{"networks": arr{}})

		c.port(public.id(), nil).neutronError(http.StatusForbidden, "HTTPForbidden")
		c.neutron.create("/networks", "network", obj{"name": c.name, "shared": true}).neutronError(http.StatusForbidden, "PolicyNotAuthorized")
		c.neutron.create("/networks", "network", obj{"name": c.name, "colour": "red"}).neutronError(http.StatusBadRequest, "HTTPBadRequest")
	})
}

func TestSubnets(t *testing.T) {
	onBoth(t, func(c *cloud) {
		network := c.network().has(obj{
			"id": aUUID, "status": "ACTIVE", "description": c.name, "project_id": c.project, "tenant_id": c.project,
			"subnets": arr{}, "admin_state_up": true, "created_at": aTime,
		})
		subnet := c.subnet(network.id(), "10.7.0.5/24").is(http.StatusCreated).has(obj{
			"cidr": "10.7.0.0/24", "gateway_ip": "10.7.0.1", "enable_dhcp": true, "dns_nameservers": arr{},
			"allocation_pools": arr{obj{"start": "10.7.0.2", "end": "10.7.0.254"}},
		})
		c.neutron.get(network.path).has(obj{"network": obj{"subnets": arr{subnet.id()}}})
		for _, cidr := range []string{"10.7.0.128/25", "nonsense", "10.8.0.0/31"} {
			c.subnet(network.id(), cidr).neutronError(http.StatusBadRequest, "InvalidInput")
		}
		c.subnet(unknownID, "10.7.0.0/24").neutronError(http.StatusNotFound, "NetworkNotFound")

		for _, dns := range []arr{{"9.9.9.9", "1.1.1.1"}, {}} {
			change := obj{"subnet": obj{"dns_nameservers": dns}}
			c.neutron.put(subnet.path, change).is(http.StatusOK).has(change)
		}
		for _, change := range []obj{{"cidr": "10.9.0.0/24"}, {"dns_nameservers": arr{"a b"}}, {"dns_nameservers": arr{"9.9.9.9", "9.9.9.9"}}} {
			c.neutron.put(subnet.path, obj{"subnet": change}).neutronError(http.StatusBadRequest, "HTTPBadRequest")
		}

		// A network takes its subnets with it.
		c.neutron.delete(network.path).is(http.StatusNoContent)
		c.neutron.get(subnet.path).neutronError(http.StatusNotFound, "SubnetNotFound")
		c.neutron.delete(network.path).neutronError(http.StatusNotFound, "NetworkNotFound")
	})
}

func TestPorts(t *testing.T) {
	onBoth(t, func(c *cloud) {
		network := c.network()
		subnet := c.subnet(network.id(), "10.7.0.0/30").is(http.StatusCreated)
		group := c.group()
		c.port(network.id(), obj{"security_groups": arr{unknownID}}).neutronError(http.StatusNotFound, "SecurityGroupNotFound")
		fallback := c.neutron.get("/security-groups?name=default").find("security_groups", "name", "default")
		address := arr{obj{"subnet_id": subnet.id(), "ip_address": "10.7.0.2"}}
		port := c.port(network.id(), obj{"fixed_ips": arr{obj{"subnet_id": subnet.id()}}}).is(http.StatusCreated).has(obj{
			"status": "DOWN", "device_id": "", "device_owner": "", "mac_address": holding("fa:16:3e:"),
			"fixed_ips": address, "security_groups": arr{fallback.id()},
		})
		c.port(network.id(), nil).neutronError(http.StatusConflict, "IpAddressGenerationFailure")
		c.port(network.id(), obj{"fixed_ips": address}).neutronError(http.StatusConflict, "IpAddressAlreadyAllocated")
		c.neutron.get("/ports?fixed_ips=subnet_id%3D" + subnet.id()).has(obj{"ports": arr{obj{"id": port.id()}}})

		for _, groups := range []arr{{}, {group.id()}} {
			change := obj{"port": obj{"security_groups": groups}}
			c.neutron.put(port.path, change).is(http.StatusOK).has(change)
		}
		c.neutron.get("/ports?security_groups=" + group.id()).has(obj{"ports": arr{obj{"id": port.id()}}})
		c.neutron.delete(group.path).neutronError(http.StatusConflict, "SecurityGroupInUse")
		c.neutron.delete(subnet.path).neutronError(http.StatusConflict, "SubnetInUse")
		c.neutron.delete(network.path).refused(http.StatusConflict, obj{"NeutronError": obj{"type": "NetworkInUse", "message": holding(port.id())}})

		c.neutron.delete(port.path).is(http.StatusNoContent)
		c.neutron.get(port.path).neutronError(http.StatusNotFound, "PortNotFound")
		c.neutron.delete(subnet.path).is(http.StatusNoContent)
	})
}

func TestNeutronLists(t *testing.T) {
	onBoth(t, func(c *cloud) {
		ids := []string{c.network().id(), c.network().id(), c.network().id(), c.network().id()}
		slices.Sort(ids)
		marked := "/networks?description=" + c.name
		// A full page has a next link even when nothing follows.
		if got, lengths := c.neutron.walk(marked+"&limit=2", "networks"); !slices.Equal(got, ids) || !slices.Equal(lengths, []int{2, 2, 0}) {
			c.Errorf("networks %v in pages of %v, want %v in pages of 2, 2 and 0", got, lengths, ids)
		}
		firstTwo := obj{"networks": arr{obj{"id": ids[0]}, obj{"id": ids[1]}}}
		previous := c.neutron.get(marked+"&limit=2&marker="+ids[1]).find("networks_links", "rel", "previous")
		c.neutron.get(previous.text("href")).has(firstTwo)

		c.neutron.get("/networks?id=" + ids[1] + "&id=" + unknownID + "&id=" + ids[0]).has(firstTwo)
		c.neutron.get(marked[:len(marked)-1]).has(obj{"networks": arr{}})
		c.neutron.get(marked + "&project_id=another").has(obj{"networks": arr{}})
		if r := c.neutron.get(marked + "&fields=id&fields=name").in("networks.0"); r.text("name") != c.name || r.text("status") != "" {
			c.Errorf("%s: want only the fields asked for", r)
		}
		c.neutron.get("/networks?colour=red").neutronError(http.StatusBadRequest, "HTTPBadRequest")
		c.neutron.get("/networks?limit=1&marker="+unknownID).neutronError(http.StatusNotFound, "NetworkNotFound")
	})
}
