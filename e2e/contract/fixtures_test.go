package contract

import (
	"maps"
	"net/http"
)

// over returns defaults with some fields replaced.
func over(defaults, fields obj) obj {
	maps.Copy(defaults, fields)
	return defaults
}

func (c *cloud) seededNetwork(name string) string {
	c.Helper()
	return c.neutron.get("/networks?name="+name).find("networks", "name", name).id()
}

func (c *cloud) flavor(name string) string {
	c.Helper()
	return c.nova.get("/flavors/detail").find("flavors", "name", name).id()
}

func (c *cloud) image() string {
	c.Helper()
	return c.glance.get("/v2/images?name=debian-12").find("images", "name", "debian-12").id()
}

func (c *cloud) network() reply {
	c.Helper()
	return c.neutron.create("/networks", "network", obj{"name": c.name, "description": c.name}).is(http.StatusCreated)
}

func (c *cloud) subnet(network, cidr string) reply {
	c.Helper()
	return c.neutron.create("/subnets", "subnet", obj{"name": c.name, "network_id": network, "cidr": cidr, "ip_version": 4})
}

func (c *cloud) port(network string, fields obj) reply {
	c.Helper()
	return c.neutron.create("/ports", "port", over(obj{"name": c.name, "description": c.name, "network_id": network}, fields))
}

func (c *cloud) group() reply {
	c.Helper()
	return c.neutron.create("/security-groups", "security_group", obj{"name": c.name, "description": c.name}).is(http.StatusCreated)
}

func (c *cloud) volume(fields obj) reply {
	c.Helper()
	return c.cinder.create("/volumes", "volume", over(obj{"name": c.name, "size": 1}, fields))
}

// serverOn returns a function that asks for a small server on a new port of the shared network.
func (c *cloud) serverOn() (port reply, server func(fields obj) reply) {
	c.Helper()
	port = c.port(c.seededNetwork("campus"), nil).is(http.StatusCreated)
	defaults := obj{"name": c.name, "flavorRef": c.flavor("m1.tiny"), "imageRef": c.image(), "networks": arr{obj{"port": port.id()}}}
	return port, func(fields obj) reply {
		c.Helper()
		return c.nova.create("/servers", "server", over(maps.Clone(defaults), fields))
	}
}

// walk follows next links from a first page, and returns the IDs seen and the length of each page.
func (s service) walk(path, plural string) (ids []string, lengths []int) {
	s.cloud.Helper()
	for path != "" {
		page := s.get(path).is(http.StatusOK)
		for _, item := range page.items(plural) {
			ids = append(ids, item.id())
		}
		lengths = append(lengths, len(page.items(plural)))
		path = page.text("next")
		for _, link := range page.items(plural + "_links") {
			if link.text("rel") == "next" {
				path = link.text("href")
			}
		}
	}
	return ids, lengths
}

// routedSubnet is a subnet of a new network, on a router to the public one.
func (c *cloud) routedSubnet() reply {
	c.Helper()
	subnet := c.subnet(c.network().id(), "10.8.0.0/24").is(http.StatusCreated)
	gateway := obj{"network_id": c.seededNetwork("public")}
	router := c.neutron.create("/routers", "router", obj{"name": c.name, "external_gateway_info": gateway}).is(http.StatusCreated)
	link := obj{"subnet_id": subnet.id()}
	c.Cleanup(func() { c.neutron.put(router.path+"/remove_router_interface", link) })
	c.neutron.put(router.path+"/add_router_interface", link).is(http.StatusOK)
	return subnet
}
