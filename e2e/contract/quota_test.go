package contract

import (
	"net/http"
	"testing"
)

func TestComputeQuotas(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin, path := t.admin.nova, "/os-quota-sets/"+t.project
		set := func(fields obj) reply { return admin.put(path, obj{"quota_set": fields}) }
		c.Cleanup(func() { admin.delete(path) })
		defaults := obj{"quota_set": obj{"id": t.project, "instances": 10, "cores": 20, "ram": 51200, "key_pairs": 100, "server_groups": 10}}

		set(obj{"server_groups": 1, "instances": 0, "ram": -1}).is(http.StatusOK).has(obj{"quota_set": obj{"instances": 0, "cores": 20}})
		t.nova.get(path).has(obj{"quota_set": obj{"id": t.project, "instances": 0, "ram": -1}})
		t.nova.get(path + "/defaults").has(defaults)
		t.serverGroup().is(http.StatusOK)
		t.serverGroup().fault(http.StatusForbidden, "too many server groups")
		server := obj{"name": t.name, "flavorRef": t.flavor("m1.tiny"), "imageRef": t.image(), "networks": "none"}
		t.nova.create("/servers", "server", server).fault(http.StatusForbidden, "Quota exceeded for instances")

		set(obj{"instances": 1}).is(http.StatusOK)
		t.nova.await(t.nova.create("/servers", "server", server).is(http.StatusAccepted).path, "server", "ACTIVE")
		admin.get(path + "/detail").has(obj{"quota_set": obj{"instances": obj{"limit": 1, "in_use": 1}}})
		set(obj{"instances": 0}).fault(http.StatusBadRequest, "already used")
		set(obj{"instances": 0, "force": true}).is(http.StatusOK)
		set(obj{"cores": -2}).fault(http.StatusBadRequest, "cores")
		set(obj{"wings": 2}).fault(http.StatusBadRequest, "wings")

		for _, r := range []reply{t.nova.put(path, obj{"quota_set": obj{"cores": 1}}), t.nova.delete(path), c.nova.get(path)} {
			r.fault(http.StatusForbidden, "Policy doesn't allow")
		}
		unknown := "/os-quota-sets/" + unknownID
		for _, r := range []reply{admin.get(unknown), admin.get(unknown + "/defaults"), admin.put(unknown, obj{"quota_set": obj{}})} {
			r.fault(http.StatusBadRequest, "not a valid project")
		}
		admin.delete(unknown).is(http.StatusAccepted)
		admin.delete(path).is(http.StatusAccepted)
		admin.get(path).has(defaults)
	})
}

func TestVolumeQuotas(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin, path := t.admin.cinder, "/os-quota-sets/"+t.project
		set := func(fields obj) reply { return admin.put(path, obj{"quota_set": fields}) }
		c.Cleanup(func() { admin.delete(path) })
		defaults := obj{"quota_set": obj{"volumes": 10, "gigabytes": 1000, "snapshots": 10, "backups": 10, "per_volume_gigabytes": -1}}

		set(obj{"volumes": 1, "per_volume_gigabytes": 2}).is(http.StatusOK).has(obj{"quota_set": obj{"volumes": 1, "gigabytes": 1000}})
		t.cinder.get(path).has(obj{"quota_set": obj{"id": t.project, "volumes": 1}})
		t.cinder.get(path + "/defaults").has(defaults)
		t.volume(obj{"size": 3}).fault(http.StatusRequestEntityTooLarge, "VolumeSizeExceedsLimit")
		t.volume(nil).is(http.StatusAccepted)
		t.volume(nil).fault(http.StatusRequestEntityTooLarge, "VolumeLimitExceeded")

		set(obj{"volumes": 0}).fault(http.StatusBadRequest, "equal or greater than existing")
		set(obj{"volumes": 0, "force": true}).fault(http.StatusBadRequest, "force")
		set(obj{"volumes": -2}).fault(http.StatusBadRequest, "volumes")
		for _, r := range []reply{t.cinder.put(path, obj{"quota_set": obj{"volumes": 2}}), t.cinder.delete(path), c.cinder.get(path)} {
			r.fault(http.StatusForbidden, "Policy doesn't allow")
		}
		admin.get("/os-quota-sets/" + unknownID).has(defaults)
		admin.delete(path).is(http.StatusOK)
		admin.delete(path).is(http.StatusOK)
		admin.get(path).has(defaults)
	})
}

func TestNetworkQuotas(t *testing.T) {
	onBoth(t, func(c *cloud) {
		t := c.tenant()
		admin, path := t.admin.neutron, "/quotas/"+t.project
		set := func(fields obj) reply { return admin.put(path, obj{"quota": fields}) }
		c.Cleanup(func() { admin.delete(path) })
		defaults := obj{"quota": obj{"network": 100, "port": 500, "router": 10, "floatingip": 50, "security_group": 10}}

		t.network()
		set(obj{"network": 0}).is(http.StatusOK).has(obj{"quota": obj{"network": 0, "port": 500}})
		t.neutron.get(path).has(obj{"quota": obj{"network": 0}})
		t.neutron.get(path + "/default").has(defaults)
		admin.get(path + "/details").has(obj{"quota": obj{"network": obj{"limit": 0, "used": 1}}})
		t.neutron.create("/networks", "network", obj{}).neutronError(http.StatusConflict, "OverQuota")
		admin.create("/networks", "network", obj{"project_id": t.project}).neutronError(http.StatusConflict, "OverQuota")

		set(obj{"port": -2}).neutronError(http.StatusBadRequest, "HTTPBadRequest")
		set(obj{"wings": 2}).neutronError(http.StatusBadRequest, "HTTPBadRequest")
		for _, r := range []reply{t.neutron.put(path, obj{"quota": obj{"port": 2}}), t.neutron.delete(path), c.neutron.get(path)} {
			r.neutronError(http.StatusForbidden, "PolicyNotAuthorized")
		}
		admin.get("/quotas/" + unknownID).has(defaults)
		admin.delete(path).is(http.StatusNoContent)
		admin.delete(path).neutronError(http.StatusNotFound, "TenantQuotaNotFound")
		admin.get(path).has(defaults)
	})
}
