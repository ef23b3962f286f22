package contract

import (
	"net/http"
	"testing"
)

func (c *cloud) serverGroup() reply {
	c.Helper()
	return c.nova.create("/os-server-groups", "server_group", obj{"name": c.name, "policies": arr{"soft-anti-affinity"}})
}

func TestServerGroups(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		want := obj{"name": t.name, "policies": arr{"soft-anti-affinity"}, "members": arr{}, "project_id": t.project, "user_id": t.user}
		group := t.serverGroup().is(http.StatusOK).has(want)
		namesake := t.serverGroup().is(http.StatusOK)
		t.nova.get("/os-server-groups?all_projects=true").lists("server_groups", "id", group.id(), namesake.id())
		t.nova.get("/os-server-groups?limit=5&offset=1").has(obj{"server_groups": arr{want}})
		t.nova.post("/os-server-groups", obj{"server_group": obj{"name": t.name, "policies": arr{"apart"}}}).fault(http.StatusBadRequest, "")
		c.nova.get(group.path).fault(http.StatusNotFound, "could not be found")
		t.admin.nova.get("/os-server-groups?all_projects=true").find("server_groups", "id", group.id()).has(want)

		join := func(group string) reply {
			server := obj{"name": t.name, "flavorRef": t.flavor("m1.tiny"), "imageRef": t.image(), "networks": "none"}
			return t.nova.post("/servers", obj{"server": server, "os:scheduler_hints": obj{"group": group}})
		}
		join(unknownID).fault(http.StatusBadRequest, "could not be found")
		server := join(group.id()).is(http.StatusAccepted).text("server.id")
		c.Cleanup(func() { t.nova.remove("/servers/" + server) })
		t.nova.await("/servers/"+server, "server", "ACTIVE")
		t.admin.nova.get(group.path).has(obj{"server_group": obj{"members": arr{server}}})
		t.admin.nova.delete(group.path).is(http.StatusNoContent)
		t.admin.nova.delete(group.path).fault(http.StatusNotFound, "could not be found")
	})
}

func TestWhatOutlivesAProject(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin := t.admin
		// The admin removes each, since the tenant can't once it is gone.
		leave := func(by, remover service, path, noun string, fields obj) string {
			id := by.post(path, obj{noun: over(fields, obj{"name": t.name})}).text(noun + ".id")
			c.Cleanup(func() { remover.remove(path + "/" + id) })
			return id
		}
		network := leave(t.neutron, admin.neutron, "/networks", "network", obj{})
		volume := leave(t.cinder, admin.cinder, "/volumes", "volume", obj{"size": 1})
		server := leave(t.nova, admin.nova, "/servers", "server", obj{"flavorRef": t.flavor("m1.tiny"), "imageRef": t.image(), "networks": "none"})
		t.nova.await("/servers/"+server, "server", "ACTIVE")
		t.nova.post("/os-keypairs", obj{"keypair": obj{"name": t.name, "public_key": publicKey}}).is(http.StatusCreated)
		keypair := "/os-keypairs/" + t.name + "?user_id=" + t.user
		c.Cleanup(func() { admin.nova.remove(keypair) })
		admin.neutron.put("/quotas/"+t.project, obj{"quota": obj{"port": 7}}).is(http.StatusOK)
		c.Cleanup(func() { admin.neutron.remove("/quotas/" + t.project) })

		filter := "project_id=" + t.project
		c.neutron.get("/networks?"+filter).lists("networks", "id")
		c.neutron.get("/networks/"+network).neutronError(http.StatusNotFound, "NetworkNotFound")
		c.nova.get("/servers/"+server).fault(http.StatusNotFound, "could not be found")
		c.nova.get("/servers/detail?all_tenants=1&"+filter).fault(http.StatusForbidden, "get_all_tenants")
		c.nova.get("/os-keypairs/"+t.name).fault(http.StatusNotFound, "not found")
		c.nova.get(keypair).fault(http.StatusForbidden, "Policy doesn't allow")
		c.cinder.get("/volumes/"+volume).fault(http.StatusNotFound, "could not be found")
		c.cinder.get("/volumes/detail?all_tenants=1&name="+t.name).lists("volumes", "id")
		// Without all_tenants, even an admin looks only into the token's project.
		admin.nova.get("/servers/detail?name="+t.name+"&"+filter).lists("servers", "id")
		admin.cinder.get("/volumes/detail?name="+t.name+"&"+filter).lists("volumes", "id")

		admin.keystone.delete("/users/" + t.user).is(http.StatusNoContent)
		admin.keystone.delete("/projects/" + t.project).is(http.StatusNoContent)
		admin.neutron.get("/networks?name="+t.name).lists("networks", "id", network)
		admin.neutron.get("/quotas/" + t.project).has(obj{"quota": obj{"port": 7}})
		admin.nova.get("/servers/detail?all_tenants=1&" + filter).has(obj{"servers": arr{obj{"id": server, "user_id": t.user}}})
		admin.nova.get("/os-keypairs?user_id="+t.user).lists("keypairs", "keypair.name", t.name)
		admin.nova.get(keypair).has(obj{"keypair": obj{"user_id": t.user}})
		admin.cinder.get("/volumes/detail?all_tenants=1&" + filter).has(obj{"volumes": arr{obj{"id": volume, "user_id": t.user}}})
		admin.cinder.get("/snapshots/detail?all_tenants=1&" + filter).has(obj{"snapshots": arr{}})
		admin.cinder.get("/backups/detail?all_tenants=1&" + filter).has(obj{"backups": arr{}})
		admin.glance.get("/v2/images?owner=" + t.project).has(obj{"images": arr{}})
	})
}
