package contract

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"
)

func (r reply) designateError(status int, kind string) {
	r.t.Helper()
	r.refused(status, obj{"code": status, "type": kind, "request_id": aRequestID})
}

// dnsZone returns the seeded zone, and a function that asks for a record set in it.
func (c *cloud) dnsZone() (dns service, zone reply, create func(fields obj) reply) {
	c.Helper()
	dns = c.lookUp("dns", "RegionOne")
	zone = dns.get("/v2/zones?name=*.test.").is(http.StatusOK).in("zones.0").has(obj{"project_id": c.project})
	zone.path = "/v2/zones/" + zone.id()
	defaults := obj{"name": c.name + "." + zone.text("name"), "type": "A", "records": arr{"10.0.0.1"}, "description": c.name}
	return dns, zone, func(fields obj) reply {
		c.Helper()
		r := dns.post(zone.path+"/recordsets", over(maps.Clone(defaults), fields))
		if r.status < http.StatusMultipleChoices {
			r.path = zone.path + "/recordsets/" + r.id()
			c.Cleanup(func() { dns.delete(r.path) })
		}
		return r
	}
}

func TestRecordSets(t *testing.T) {
	onBoth(t, func(c *cloud) {
		dns, zone, create := c.dnsZone()
		set := create(nil).is(http.StatusAccepted).has(obj{"status": "PENDING", "action": "CREATE", "ttl": nil, "created_at": aNaiveTime})
		name := set.text("name")
		create(obj{"name": strings.ToUpper(c.name) + "." + zone.text("name")}).designateError(http.StatusConflict, "duplicate_recordset")
		create(obj{"type": "CNAME", "records": arr{"x.test."}}).designateError(http.StatusBadRequest, "invalid_recordset_location")
		create(obj{"name": "a.other.test."}).designateError(http.StatusBadRequest, "invalid_recordset_location")
		for _, fields := range []obj{{"name": strings.TrimSuffix(name, ".")}, {"description": strings.Repeat("x", 161)}, {"ttl": -1}, {"colour": "red"}} {
			create(fields).designateError(http.StatusBadRequest, "invalid_object")
		}
		create(obj{"records": arr{"x"}}).refused(http.StatusBadRequest, obj{"errors": obj{"errors": arr{obj{"message": "'x' is not a 'A' Record"}}}})
		c.until("the record set to be ACTIVE", func() (reply, bool) {
			r := dns.get(set.path)
			return r, r.text("status") == "ACTIVE"
		}).has(obj{"action": "NONE", "description": c.name})

		change := obj{"records": arr{"10.0.0.2"}, "ttl": 60}
		dns.put(set.path, change).is(http.StatusAccepted).has(change).has(obj{"status": "PENDING", "action": "UPDATE", "description": c.name})
		dns.put(set.path, obj{"name": "x." + name}).designateError(http.StatusBadRequest, "invalid_object")

		stranger := dns.asStranger()
		stranger.get("/v2/zones").has(obj{"zones": arr{}})
		stranger.get(zone.path+"/recordsets").designateError(http.StatusNotFound, "zone_not_found")
		stranger.delete(set.path).is(http.StatusNotFound)
		dns.asOperator().with("X-Auth-All-Projects", "true").get(set.path).is(http.StatusOK)

		dns.delete(set.path).is(http.StatusAccepted).has(obj{"status": "PENDING", "action": "DELETE"})
		dns.get(set.path).designateError(http.StatusNotFound, "recordset_not_found")
		create(nil).is(http.StatusAccepted)
	})
}

func TestRecordSetLists(t *testing.T) {
	onBoth(t, func(c *cloud) {
		dns, zone, create := c.dnsZone()
		for i := range 21 {
			create(obj{"name": fmt.Sprintf("%s-%d.%s", c.name, i, zone.text("name"))}).is(http.StatusAccepted)
		}
		sets := zone.path + "/recordsets?"
		first := dns.get(sets + "description=" + c.name).has(obj{"metadata": obj{"total_count": 21}})
		last := dns.get(first.text("links.next"))
		if len(first.items("recordsets")) != 20 || len(last.items("recordsets")) != 1 || last.text("links.next") != "" {
			c.Errorf("%s\n%s\nwant pages of 20 and 1", first, last)
		}
		dns.get(sets + "name=" + c.name + "-2*").has(obj{"metadata": obj{"total_count": 2}})
		dns.get(sets + "name=" + c.name + "-2").has(obj{"recordsets": arr{}})
		dns.get(sets + "type=NS").has(obj{"recordsets": arr{obj{"name": zone.text("name")}}})
		dns.get(sets+"colour=red").designateError(http.StatusBadRequest, "bad_request")
		dns.get(sets+"marker="+unknownID).designateError(http.StatusBadRequest, "marker_not_found")
	})
}
