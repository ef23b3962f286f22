package contract

import (
	"net/http"
	"testing"
)

func TestVersionDocuments(t *testing.T) {
	onBoth(t, func(c *cloud) {
		v3 := obj{"id": holding("v3."), "status": "stable", "links": arr{obj{"rel": "self", "href": c.keystone.url + "/"}}}
		c.keystone.root().get("/").is(http.StatusMultipleChoices).has(obj{"versions": obj{"values": arr{v3}}})
		c.keystone.anonymous().get("").is(http.StatusOK).has(obj{"version": v3})

		nova := obj{"id": "v2.1", "status": "CURRENT", "min_version": "2.1", "version": holding("2.")}
		c.nova.root().get("/").is(http.StatusOK).find("versions", "id", "v2.1").has(nova)
		for _, path := range []string{"", "/"} {
			c.nova.anonymous().get(path).is(http.StatusOK).has(obj{"version": nova})
		}

		cinder := obj{"versions": arr{obj{"id": "v3.0", "status": "CURRENT", "min_version": "3.0", "version": holding("3.")}}}
		c.cinder.root().get("/").is(http.StatusMultipleChoices).has(cinder)
		c.cinder.root().get("/v3/").keystoneError(http.StatusUnauthorized)
		c.cinder.get(c.cinder.root().url + "/v3/").is(http.StatusOK).has(cinder)

		c.neutron.root().get("/").is(http.StatusOK).has(obj{"versions": arr{obj{"id": "v2.0", "links": arr{obj{"href": c.neutron.url + "/"}}}}})
		c.glance.root().get("/").is(http.StatusMultipleChoices).find("versions", "status", "CURRENT").
			has(obj{"links": arr{obj{"href": c.glance.url + "/v2/"}}})
	})
}

func TestMicroversions(t *testing.T) {
	onBoth(t, func(c *cloud) {
		const header = "OpenStack-API-Version"
		c.nova.get("/limits").hasHeader(header, "compute 2.60").hasHeader("X-OpenStack-Nova-API-Version", "2.60")
		c.nova.version("").get("/limits").hasHeader(header, "compute 2.1")
		c.nova.version("").with("X-OpenStack-Nova-API-Version", "2.52").get("/limits").hasHeader(header, "compute 2.52")
		c.nova.version("compute 2.999").get("/limits").fault(http.StatusNotAcceptable, "Minimum is 2.1")
		c.nova.version("compute two").get("/limits").fault(http.StatusBadRequest, "invalid format")

		c.cinder.get("/limits").hasHeader(header, "volume 3.0")
		c.cinder.version("volume 3.42").get("/limits").hasHeader(header, "volume 3.42")
		c.cinder.version("volume 3.999").get("/limits").fault(http.StatusNotAcceptable, "Minimum is 3.0")
	})
}

func TestEveryServiceNeedsATokenAndNamesItsRequest(t *testing.T) {
	onBoth(t, func(c *cloud) {
		for path, s := range map[string]service{
			"/regions": c.keystone, "/v2/images": c.glance, "/extensions": c.neutron, "/limits": c.nova, "/types": c.cinder,
		} {
			s.get(path).is(http.StatusOK).hasHeader("X-Openstack-Request-Id", aRequestID)
			want := obj{"error": obj{"code": http.StatusUnauthorized}}
			if s.url == c.glance.url {
				want = obj{"code": "401 Unauthorized"}
			}
			s.anonymous().get(path).refused(http.StatusUnauthorized, want)
			s.with("X-Auth-Token", "stale").get(path).refused(http.StatusUnauthorized, want)
		}
	})
}

func TestImages(t *testing.T) {
	onBoth(t, func(c *cloud) {
		id := c.image()
		c.glance.get("/v2/images/" + id).is(http.StatusOK).has(obj{
			"name": "debian-12", "status": "active", "visibility": "public", "min_disk": 0, "min_ram": 0,
			"os_hidden": false, "tags": arr{}, "created_at": aTime, "size": anyNonEmpty,
		})
		c.glance.get("/v2/images/"+unknownID).refused(http.StatusNotFound, obj{"code": "404 Not Found", "message": holding("No image found")})
		c.glance.get("/v2/images?marker=" + unknownID).is(http.StatusBadRequest)
		c.glance.get("/v2/images?name=debian").has(obj{"images": arr{}})

		ids, lengths := c.glance.walk("/v2/images?limit=1&visibility=public", "images")
		if len(ids) != 2 || ids[0] == ids[1] || len(lengths) != 3 {
			c.Errorf("images %v in pages of %v, want two, and an empty last page", ids, lengths)
		}
	})
}

func TestFlavorsZonesAndTypes(t *testing.T) {
	onBoth(t, func(c *cloud) {
		flavors := c.nova.get("/flavors/detail").is(http.StatusOK)
		for name, want := range map[string][3]int{
			"m1.tiny": {1, 512, 1}, "m1.small": {1, 2048, 20}, "m1.medium": {2, 4096, 40}, "m1.large": {4, 8192, 80},
		} {
			flavors.find("flavors", "name", name).has(obj{
				"vcpus": want[0], "ram": want[1], "disk": want[2], "swap": "", "os-flavor-access:is_public": true, "description": nil,
			})
		}
		if ids, lengths := c.nova.walk("/flavors/detail?limit=3", "flavors"); len(ids) != 5 || len(lengths) != 2 {
			c.Errorf("flavors %v in pages of %v, want 3 and 2", ids, lengths)
		}
		c.nova.get("/flavors/detail?marker="+unknownID).fault(http.StatusBadRequest, "marker")

		for _, s := range []service{c.nova, c.cinder} {
			zones := s.get("/os-availability-zone").is(http.StatusOK)
			for _, zone := range []string{"zone-a", "zone-b"} {
				zones.find("availabilityZoneInfo", "zoneName", zone).has(obj{"zoneState": obj{"available": true}})
			}
		}
		c.cinder.get("/types").has(obj{"volume_types": arr{obj{"id": aUUID, "name": "__DEFAULT__", "is_public": true}}})
	})
}

// The limits are not compared, since other tests may raise the lab's.
func TestQuotaReports(t *testing.T) {
	onBoth(t, func(c *cloud) {
		c.nova.get("/limits").in("limits.absolute").has(obj{
			"maxTotalInstances": anyNonEmpty, "maxTotalCores": anyNonEmpty, "maxTotalRAMSize": anyNonEmpty,
			"totalInstancesUsed": aCount, "totalCoresUsed": aCount, "totalRAMUsed": aCount,
		})
		c.cinder.get("/limits").in("limits.absolute").has(obj{
			"maxTotalVolumes": anyNonEmpty, "maxTotalVolumeGigabytes": anyNonEmpty, "totalVolumesUsed": aCount, "totalGigabytesUsed": aCount,
		})
		usage := obj{"limit": anyNonEmpty, "in_use": aCount, "reserved": aCount}
		c.cinder.get("/os-quota-sets/" + c.project + "?usage=true").has(obj{"quota_set": obj{"id": c.project, "volumes": usage, "gigabytes": usage}})

		details := c.neutron.get("/quotas/" + c.project + "/details").in("quota")
		for _, name := range []string{"network", "subnet", "port", "router", "floatingip", "security_group", "security_group_rule"} {
			details.has(obj{name: obj{"limit": anyNonEmpty, "used": aCount, "reserved": aCount}})
		}
		c.neutron.get("/quotas/" + c.project + "/details.json").is(http.StatusOK)
		c.neutron.get("/quotas/another/details").neutronError(http.StatusForbidden, "AdminRequired")
	})
}
