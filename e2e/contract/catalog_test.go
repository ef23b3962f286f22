package contract

import (
	"net/http"
	"testing"
)

func TestCatalogEntries(t *testing.T) {
	onBoth(t, func(c *cloud) {
		c.keystone.get("/services").keystoneError(http.StatusForbidden)
		c.keystone.create("/services", "service", obj{"type": c.name}).keystoneError(http.StatusForbidden)
		c.keystone.get("/endpoints").keystoneError(http.StatusForbidden)

		keystone := c.admin().keystone
		nova := keystone.get("/services?type=compute").has(obj{"services": arr{obj{"name": "nova", "enabled": true}}}).in("services.0")
		keystone.get("/endpoints?interface=public&service_id=" + nova.id()).has(obj{"endpoints": arr{obj{"url": c.nova.url}}})
		keystone.create("/services", "service", obj{"name": c.name}).keystoneError(http.StatusBadRequest)
		entry := keystone.create("/services", "service", obj{"type": c.name, "name": "first", "description": c.name}).is(http.StatusCreated)
		twin := keystone.create("/services", "service", obj{"type": c.name, "name": "first"}).is(http.StatusCreated)
		keystone.delete(twin.path).is(http.StatusNoContent)
		keystone.call(http.MethodPatch, entry.path, obj{"service": obj{"name": "second"}}).is(http.StatusOK)
		keystone.get("/services?type=" + c.name).has(obj{"services": arr{obj{"id": entry.id(), "name": "second", "description": c.name}}})

		endpoint := func(fields obj) reply {
			return keystone.create("/endpoints", "endpoint", over(obj{
				"service_id": entry.id(), "interface": "public", "region_id": "RegionOne", "url": "http://a.test", "description": c.name,
			}, fields))
		}
		for _, fields := range []obj{{"interface": "x"}, {"region_id": "Nowhere"}, {"service_id": "none"}, {"url": "a.test"}, {"url": "http://a.test/a%20b"}} {
			endpoint(fields).keystoneError(http.StatusBadRequest)
		}
		public := endpoint(nil).is(http.StatusCreated).has(obj{"region": "RegionOne", "enabled": true, "description": c.name})
		keystone.delete(endpoint(nil).is(http.StatusCreated).path).is(http.StatusNoContent)
		keystone.call(http.MethodPatch, public.path, obj{"endpoint": obj{"url": "http://b.test/$(project_id)s"}}).is(http.StatusOK)
		c.login(c.password(c.account.Password), c.scope(c.account.Project)).find("token.catalog", "type", c.name).
			has(obj{"name": "second", "endpoints": arr{obj{"id": public.id(), "url": "http://b.test/" + c.project}}})

		keystone.delete(entry.path).is(http.StatusNoContent)
		keystone.get(public.path).keystoneError(http.StatusNotFound)
		keystone.delete(entry.path).keystoneError(http.StatusNotFound)
	})
}
