package contract

import (
	"maps"
	"net/http"
	"strings"
	"testing"
)

func (r reply) troveError(status int, words string) {
	r.t.Helper()
	name := map[int]string{400: "badRequest", 401: "unauthorized", 404: "itemNotFound", 413: "overLimit", 422: "unprocessableEntity"}[status]
	r.refused(status, obj{name: obj{"code": status, "message": holding(words)}})
}

// databaseOn returns a function that asks for an instance on a subnet, to be removed when the test ends.
func (c *cloud) databaseOn(subnet reply) (trove service, create func(fields obj) reply) {
	c.Helper()
	trove = c.lookUp("database", "RegionOne")
	defaults := obj{
		"name": c.name, "flavorRef": c.flavor("m1.small"), "volume": obj{"size": 1}, "availability_zone": "zone-b",
		"datastore": obj{"type": "mysql", "version": "8.0"}, "nics": arr{obj{"network_id": subnet.text("network_id"), "subnet_id": subnet.id()}},
		"databases": arr{obj{"name": "app"}}, "users": arr{obj{"name": "app", "password": "secret", "databases": arr{obj{"name": "app"}}}},
	}
	return trove, func(fields obj) reply {
		c.Helper()
		r := trove.post("/instances", obj{"instance": over(maps.Clone(defaults), fields)})
		if r.status == http.StatusOK {
			r = r.in("instance")
			r.path = "/instances/" + r.id()
			c.Cleanup(func() {
				c.until("the removal of "+r.path, func() (reply, bool) {
					seen := trove.get(r.path)
					if status := seen.text("instance.status"); status == "ACTIVE" || status == "ERROR" {
						trove.delete(r.path)
					}
					return seen, seen.status == http.StatusNotFound
				})
			})
		}
		return r
	}
}

func TestDatabases(t *testing.T) {
	onBoth(t, func(c *cloud) {
		subnet := c.routedSubnet()
		trove, create := c.databaseOn(subnet)
		made := create(nil).is(http.StatusOK).has(obj{"status": "BUILD", "operating_status": "", "volume": obj{"size": 1}})
		trove.get(made.path+"/users").troveError(http.StatusUnprocessableEntity, "is not ready")
		trove.delete(made.path).troveError(http.StatusUnprocessableEntity, "Status is BUILD")
		up := c.until("the database to be healthy", func() (reply, bool) {
			r := trove.get(made.path).in("instance")
			return r, r.text("status") == "ACTIVE" && r.text("operating_status") == "HEALTHY"
		}).has(obj{"addresses": arr{obj{"type": "private", "address": holding("10.8.0.")}}, "fault": obj{"message": holding("is not ready")}})

		network := subnet.text("network_id")
		c.neutron.get("/ports?network_id=" + network + "&name=trove-" + made.id()).
			has(obj{"ports": arr{obj{"device_owner": "compute:zone-b", "fixed_ips": arr{obj{"ip_address": up.text("ip.0")}}}}})
		trove.get("/mgmt/instances").troveError(http.StatusUnauthorized, "admin privileges")
		c.admin().lookUp("database", "RegionOne").get("/mgmt/instances?deleted=false").find("instances", "id", made.id()).has(obj{"tenant_id": c.project})

		users, reader := made.path+"/users", obj{"name": "reader", "password": "secret", "databases": arr{obj{"name": "app"}}}
		trove.get(users).has(obj{"users": arr{obj{"name": "app", "host": "%", "databases": arr{obj{"name": "app"}}}}})
		// The guest agent is told, and not waited for.
		settled := func(path string, status int) {
			c.until(path, func() (reply, bool) {
				r := trove.get(path)
				return r, r.status == status
			})
		}
		trove.post(users, obj{"users": arr{reader}}).is(http.StatusAccepted)
		settled(users+"/reader", http.StatusOK)
		trove.get(users + "/reader").has(obj{"user": obj{"name": "reader", "databases": arr{obj{"name": "app"}}}})
		trove.post(users, obj{"users": arr{reader}}).troveError(http.StatusBadRequest, "already exists")
		trove.put(users, obj{"users": arr{obj{"name": "reader", "password": "another"}}}).is(http.StatusAccepted)
		trove.delete(users + "/reader").is(http.StatusAccepted)
		settled(users+"/reader", http.StatusNotFound)
		trove.delete(users+"/reader").troveError(http.StatusNotFound, "User reader cannot be found")
		trove.get(made.path + "/databases").has(obj{"databases": arr{obj{"name": "app"}}})
		trove.post(made.path+"/databases", obj{"databases": arr{obj{"name": "app"}}}).troveError(http.StatusBadRequest, "already exists")
		trove.delete(made.path+"/databases/none").troveError(http.StatusNotFound, "Database none")

		resize := func(size int) reply {
			return trove.post(made.path+"/action", obj{"resize": obj{"volume": obj{"size": size}}})
		}
		resize(1).troveError(http.StatusBadRequest, "must be larger")
		resize(2).is(http.StatusAccepted)
		trove.await(made.path, "instance", "ACTIVE").has(obj{"volume": obj{"size": 2}})
		trove.delete(made.path).is(http.StatusAccepted)
		settled(made.path, http.StatusNotFound)
		trove.get(users+"/app").troveError(http.StatusNotFound, "cannot be found")
		c.neutron.get("/ports?name=trove-" + made.id()).has(obj{"ports": arr{}})
	})
}

func TestDatabasesThatFail(t *testing.T) {
	onBoth(t, func(c *cloud) {
		trove, create := c.databaseOn(c.subnet(c.network().id(), "10.8.0.0/24"))
		trove.get("/datastores").has(obj{"datastores": arr{obj{"name": "mysql", "default_version": aUUID, "versions": arr{obj{"name": "8.0"}}}}})
		trove.get("/limits").find("limits", "verb", "ABSOLUTE").has(obj{"max_instances": 10, "max_volumes": 40})
		trove.get("/instances/"+unknownID).troveError(http.StatusNotFound, "cannot be found")
		create(obj{"volume": obj{"size": 11}}).troveError(http.StatusRequestEntityTooLarge, "cannot exceed maximum of 10 GB")
		create(obj{"datastore": obj{"type": "none"}}).troveError(http.StatusNotFound, "Datastore 'none'")
		for words, fields := range map[string]obj{
			"Resource none": {"flavorRef": "none"}, "version '1'": {"datastore": obj{"type": "mysql", "version": "1"}},
			"initial databases list": {"databases": arr{}}, "Max length = 16": {"users": arr{obj{"name": strings.Repeat("x", 17), "password": "x"}}},
			"not a valid password": {"users": arr{obj{"name": "app", "password": "a/b"}}},
		} {
			create(fields).troveError(http.StatusBadRequest, words)
		}

		for _, made := range []reply{create(nil).is(http.StatusOK), create(nil).is(http.StatusOK)} {
			c.until("the database to fail", func() (reply, bool) {
				r := trove.get(made.path).in("instance")
				return r, r.text("fault.message") != "" && r.text("status") != "BUILD" // Trove stores the two apart
			}).has(obj{"status": "ERROR", "fault": obj{"message": holding("is not associated with router")}})
		}
		page := trove.get("/instances?limit=1")
		page.has(obj{"instances": arr{obj{"id": aUUID}}, "links": arr{obj{"rel": "next", "href": holding("marker=" + page.text("instances.0.id"))}}})
		if next := page.text("links.0.href"); !strings.HasPrefix(next, "https://") {
			c.Errorf("the next link is %s, want one that claims https", next)
		}
	})
}
