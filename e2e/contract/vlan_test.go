package contract

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

func TestVLANs(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin := t.admin.neutron
		vlan := func(by service, fields obj) reply {
			return by.create("/networks", "network", over(obj{
				"name": t.name, "project_id": t.project, "provider:network_type": "vlan", "provider:physical_network": "physnet1",
			}, fields))
		}
		// Neutron picks a VLAN if none is named, which finds one that is free.
		picked := vlan(admin, nil).is(http.StatusCreated)
		number := picked.in("provider:segmentation_id").body
		fields := obj{"provider:segmentation_id": number}
		vlan(admin, obj{"provider:segmentation_id": fmt.Sprint(number)}).neutronError(http.StatusConflict, "VlanIdInUse")
		admin.delete(picked.path).is(http.StatusNoContent)
		network := vlan(admin, fields).is(http.StatusCreated).has(fields).
			has(obj{"status": "ACTIVE", "mtu": 1500, "project_id": t.project, "provider:network_type": "vlan"})

		for _, fields := range []obj{
			{"provider:physical_network": "nowhere"}, {"provider:segmentation_id": 4095}, {"provider:network_type": "smoke"},
		} {
			vlan(admin, fields).neutronError(http.StatusBadRequest, "InvalidInput")
		}
		vlan(t.neutron, fields).neutronError(http.StatusForbidden, "PolicyNotAuthorized")

		search := fmt.Sprint("/networks?provider:network_type=vlan&provider:physical_network=physnet1&provider:segmentation_id=", number)
		admin.get(search).has(obj{"networks": arr{fields}})
		c.neutron.get(search).lists("networks", "id")
		if seen := t.neutron.get(search).find("networks", "id", network.id()); seen.in("provider:segmentation_id").body != nil {
			c.Errorf("%s: want no provider fields for a member", seen)
		}
		t.subnet(network.id(), "10.9.0.0/24").is(http.StatusCreated)
		t.neutron.delete(network.path).is(http.StatusNoContent)
	})
}

func TestAnAdminBuildsForAProject(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		theirs := obj{"project_id": t.project}
		network := t.admin.neutron.create("/networks", "network", theirs).is(http.StatusCreated).has(obj{"provider:network_type": "vxlan"})
		c.neutron.create("/networks", "network", theirs).neutronError(http.StatusBadRequest, "HTTPBadRequest")

		// What names no project is the admin's own, though it is on the project's network.
		subnet := t.admin.subnet(network.id(), "10.9.0.0/24").is(http.StatusCreated).has(obj{"project_id": t.admin.project})
		port := t.admin.port(network.id(), theirs).is(http.StatusCreated).has(theirs)
		t.neutron.get(port.path).is(http.StatusOK)
		t.neutron.get("/security-groups/" + port.text("security_groups.0")).is(http.StatusOK)
		t.neutron.get(subnet.path).neutronError(http.StatusNotFound, "SubnetNotFound")
		server := t.admin.nova.create("/servers", "server", obj{
			"name": t.name, "flavorRef": t.flavor("m1.tiny"), "imageRef": t.image(), "networks": arr{obj{"port": port.id()}},
		}).is(http.StatusAccepted)
		t.admin.nova.await(server.path, "server", "ERROR") // a server and its port must be in one project
	})
}

func TestDefaultGroups(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin := t.admin.neutron
		// A list makes no group in a project that it names second, or when a stranger asks.
		exists := func() bool {
			c.neutron.get("/security-groups?project_id="+t.project).lists("security_groups", "id")
			groups := admin.get("/security-groups?project_id=" + t.admin.project + "&project_id=" + t.project).items("security_groups")
			return slices.ContainsFunc(groups, func(g reply) bool { return g.text("project_id") == t.project })
		}
		if exists() {
			c.Error("a new project has a default group")
		}
		admin.post("/networks", obj{"network": obj{"project_id": t.project, "provider:network_type": "smoke"}}).is(http.StatusBadRequest)
		if !exists() {
			c.Error("asking for a network, even in vain, brought no default group")
		}
		first := t.defaultGroup(t.project)
		t.neutron.put(first, obj{"security_group": obj{"name": "other"}}).neutronError(http.StatusConflict, "SecurityGroupCannotUpdateDefault")
		t.neutron.delete(first).neutronError(http.StatusConflict, "SecurityGroupCannotRemoveDefault")
		admin.delete(first).is(http.StatusNoContent)
		if exists() {
			c.Error("the default group came back unasked")
		}
		admin.get("/security-group-rules?project_id=" + t.project).is(http.StatusOK)
		if !exists() {
			c.Error("a list of rules brought no default group")
		}
	})
}

func TestListingMakesADefaultGroupInADeletedProject(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		t.admin.keystone.delete("/projects/" + t.project).is(http.StatusNoContent)
		first := t.admin.defaultGroup(t.project)
		t.admin.neutron.delete(first).is(http.StatusNoContent)
		if t.admin.defaultGroup(t.project) == first {
			c.Error("the new default group has the ID of the old one")
		}
	})
}
