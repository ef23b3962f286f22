package contract

import (
	"net/http"
	"strings"
	"testing"
)

// A balancer is a load balancer that is removed when the test ends.
type balancer struct {
	service
	made reply
}

func (c *cloud) octavia() service {
	c.Helper()
	s := c.lookUp("load-balancer", "RegionOne")
	s.url += "/v2.0/lbaas"
	return s
}

// balancer must not be given listeners: the lab would keep it PENDING_CREATE, and so undeletable, for good.
func (c *cloud) balancer(fields obj) balancer {
	c.Helper()
	b := balancer{service: c.octavia()}
	b.made = b.post("/loadbalancers", obj{"loadbalancer": over(obj{"name": c.name, "tags": arr{c.name}}, fields)}).is(http.StatusCreated).in("loadbalancer")
	b.made.path = "/loadbalancers/" + b.made.id()
	c.Cleanup(func() {
		b.rest()
		b.delete(b.made.path + "?cascade=true")
		b.rest()
	})
	return b
}

// rest waits until nothing is pending, or the balancer is gone.
func (b balancer) rest() reply {
	b.cloud.Helper()
	return b.cloud.until(b.made.path+" to come to rest", func() (reply, bool) {
		r := b.get(b.made.path).in("loadbalancer")
		return r, !strings.HasPrefix(r.text("provisioning_status"), "PENDING")
	})
}

func (b balancer) add(path, noun string, fields obj) reply {
	b.cloud.Helper()
	r := b.post(path, obj{noun: fields}).is(http.StatusCreated).in(noun).has(obj{"provisioning_status": "PENDING_CREATE"})
	r.path = path + "/" + r.id()
	b.rest()
	return r
}

func (b balancer) change(path, noun string, fields obj) reply {
	b.cloud.Helper()
	b.put(path, obj{noun: fields}).is(http.StatusOK).in(noun).has(obj{"provisioning_status": "PENDING_UPDATE"})
	b.rest()
	return b.get(path).in(noun).has(obj{"provisioning_status": "ACTIVE"})
}

func (r reply) octaviaError(status int, words string) {
	r.t.Helper()
	r.refused(status, obj{"faultcode": "Client", "faultstring": holding(words), "debuginfo": nil})
}

func TestLoadBalancers(t *testing.T) {
	onBoth(t, func(c *cloud) {
		subnet, octavia := c.routedSubnet(), c.octavia()
		octavia.get("/providers").find("providers", "name", "amphora")
		octavia.get("/quotas/" + c.project).has(obj{"quota": obj{"load_balancer": -1, "health_monitor": -1, "member": -1}})
		octavia.get("/loadbalancers/"+unknownID).octaviaError(http.StatusNotFound, "Load Balancer "+unknownID+" not found.")
		octavia.get("/loadbalancers?colour=red").octaviaError(http.StatusBadRequest, "invalid")
		octavia.get("/loadbalancers?project_id=another").octaviaError(http.StatusForbidden, "Policy")
		for words, fields := range map[string]obj{
			"VIP must contain": {}, "Subnet " + unknownID: {"vip_subnet_id": unknownID}, "not enabled": {"vip_subnet_id": subnet.id(), "provider": "none"},
		} {
			octavia.post("/loadbalancers", obj{"loadbalancer": fields}).octaviaError(http.StatusBadRequest, words)
		}

		b := c.balancer(obj{"vip_subnet_id": subnet.id()})
		b.made.has(obj{"provisioning_status": "PENDING_CREATE", "provider": "amphorav1", "vip_address": holding("10.8.0."), "updated_at": nil})
		// The lab is quick, so the refusal is certain only if the balancer is still busy afterwards.
		if busy := b.put(b.made.path, obj{"loadbalancer": obj{"name": c.name}}); b.get(b.made.path).text("loadbalancer.provisioning_status") == "PENDING_CREATE" {
			busy.octaviaError(http.StatusConflict, "Invalid state PENDING_CREATE")
		}
		b.rest().has(obj{"provisioning_status": "ACTIVE", "operating_status": "OFFLINE", "listeners": arr{}, "project_id": c.project})
		b.change(b.made.path, "loadbalancer", obj{"description": "new"}).has(obj{"description": "new", "name": c.name})
		b.get(b.made.path + "/stats").has(obj{"stats": obj{"active_connections": 0, "total_connections": 0}})

		found := obj{"loadbalancers": arr{obj{"id": b.made.id()}}}
		b.get("/loadbalancers?limit=1&tags=" + c.name).has(found).
			has(obj{"loadbalancers_links": arr{obj{"rel": "next", "href": b.url + "/loadbalancers?limit=1&marker=" + b.made.id()}}})
		b.get("/loadbalancers?tags=more," + c.name).has(obj{"loadbalancers": arr{}, "loadbalancers_links": arr{}})
		b.get("/loadbalancers?tags-any=more," + c.name).has(found)
		b.asOperator().get("/loadbalancers?project_id=" + c.project + "&tags=" + c.name).has(found)

		port := b.made.text("vip_port_id")
		c.neutron.get("/ports/" + port).in("port").has(obj{"device_owner": "Octavia", "device_id": "lb-" + b.made.id(), "project_id": c.project})
		c.neutron.delete("/networks/"+subnet.text("network_id")).neutronError(http.StatusConflict, "NetworkInUse")
		address := c.neutron.create("/floatingips", "floatingip", obj{"floating_network_id": c.seededNetwork("public"), "port_id": port}).
			is(http.StatusCreated).has(obj{"fixed_ip_address": b.made.text("vip_address")})

		b.delete(b.made.path).is(http.StatusNoContent)
		b.rest().is(http.StatusNotFound)
		b.delete(b.made.path).octaviaError(http.StatusNotFound, "not found")
		c.neutron.get("/ports/" + port).is(http.StatusNotFound)
		c.neutron.get(address.path).in("floatingip").has(obj{"port_id": nil})
	})
}
