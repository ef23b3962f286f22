package contract

import (
	"maps"
	"net/http"
	"testing"
)

func TestListenersPoolsMonitorsAndMembers(t *testing.T) {
	onBoth(t, func(c *cloud) {
		subnet := c.subnet(c.network().id(), "10.8.0.0/24").id()
		b := c.balancer(obj{"vip_subnet_id": subnet})
		b.rest()
		try := func(path, noun string, fields, changes obj) reply {
			return b.post(path, obj{noun: over(maps.Clone(fields), changes)})
		}

		fields := obj{"loadbalancer_id": b.made.id(), "protocol": "TCP", "protocol_port": 80, "tags": arr{c.name}}
		listener := b.add("/listeners", "listener", fields).has(obj{"allowed_cidrs": nil, "timeout_client_data": 50000, "default_pool_id": nil})
		try("/listeners", "listener", fields, obj{"protocol": "HTTP"}).octaviaError(http.StatusConflict, "already using protocol TCP")
		try("/listeners", "listener", fields, obj{"protocol_port": 0}).octaviaError(http.StatusBadRequest, "greater or equal to 1")
		try("/listeners", "listener", fields, obj{"protocol_port": 81, "allowed_cidrs": arr{"::/0"}}).octaviaError(http.StatusBadRequest, "incompatible")
		b.put(listener.path, obj{"listener": obj{"protocol_port": 81}}).octaviaError(http.StatusBadRequest, "protocol_port")
		b.change(listener.path, "listener", obj{"allowed_cidrs": arr{"10.0.0.1/8"}, "timeout_client_data": 1000}).
			has(obj{"allowed_cidrs": arr{"10.0.0.0/8"}, "timeout_client_data": 1000})
		b.change(listener.path, "listener", obj{"allowed_cidrs": arr{}, "timeout_client_data": nil}).has(obj{"allowed_cidrs": nil, "timeout_client_data": 50000})
		b.get("/listeners?loadbalancer_id=" + b.made.id()).has(obj{"listeners": arr{obj{"id": listener.id()}}})
		b.get(listener.path + "/stats").has(obj{"stats": obj{"active_connections": 0, "total_connections": 0}})

		fields = obj{"listener_id": listener.id(), "protocol": "TCP", "lb_algorithm": "ROUND_ROBIN", "session_persistence": obj{"type": "SOURCE_IP"}}
		try("/pools", "pool", fields, obj{"protocol": "UDP"}).octaviaError(http.StatusBadRequest, "while the listener protocol is 'TCP'")
		pool := b.add("/pools", "pool", fields).has(obj{"session_persistence": obj{"type": "SOURCE_IP", "cookie_name": nil}, "listeners": arr{obj{"id": listener.id()}}})
		try("/pools", "pool", fields, nil).octaviaError(http.StatusConflict, "already has a default pool")
		b.change(pool.path, "pool", obj{"session_persistence": nil}).has(obj{"session_persistence": nil})
		b.get("/pools?loadbalancer_id=" + b.made.id()).has(obj{"pools": arr{obj{"id": pool.id()}}})

		members, first := pool.path+"/members", obj{"address": "10.8.0.9", "protocol_port": 80, "subnet_id": subnet, "tags": arr{c.name}}
		member := b.add(members, "member", first).has(obj{"operating_status": "NO_MONITOR", "weight": 1})
		try(members, "member", first, nil).octaviaError(http.StatusConflict, "already using ip 10.8.0.9")
		try(members, "member", first, obj{"subnet_id": unknownID}).octaviaError(http.StatusBadRequest, "Subnet")
		b.change(member.path, "member", obj{"weight": 0}).has(obj{"weight": 0})

		fields = obj{"pool_id": pool.id(), "type": "TCP", "delay": 5, "timeout": 3, "max_retries": 2, "tags": arr{c.name}}
		try("/healthmonitors", "healthmonitor", fields, obj{"url_path": "/"}).octaviaError(http.StatusBadRequest, "not a valid option")
		monitor := b.add("/healthmonitors", "healthmonitor", fields).has(obj{"max_retries_down": 3, "url_path": nil})
		try("/healthmonitors", "healthmonitor", fields, nil).octaviaError(http.StatusConflict, "already has a health monitor")
		b.change(monitor.path, "healthmonitor", obj{"delay": 9}).has(obj{"delay": 9, "timeout": 3})
		b.get("/healthmonitors?tags=" + c.name + "&pool_id=" + pool.id()).has(obj{"healthmonitors": arr{obj{"id": monitor.id()}}})

		second := obj{"address": "10.8.0.10", "protocol_port": 80}
		b.put(members, obj{"members": arr{first, second}}).is(http.StatusAccepted)
		b.rest()
		b.get(members + "?tags=" + c.name).has(obj{"members": arr{obj{"id": member.id(), "provisioning_status": "ACTIVE"}}})
		b.put(members, obj{"members": arr{second}}).is(http.StatusAccepted)
		b.rest()
		b.get(members).has(obj{"members": arr{obj{"address": "10.8.0.10", "operating_status": "ONLINE", "subnet_id": nil}}})
		b.delete(member.path).octaviaError(http.StatusNotFound, "Member")

		b.get(b.made.path + "/status").in("statuses.loadbalancer").has(obj{"provisioning_status": "ACTIVE", "listeners": arr{obj{"pools": arr{obj{
			"id": pool.id(), "health_monitor": obj{"type": "TCP", "operating_status": "ONLINE"}, "members": arr{second},
		}}}}})
		b.delete(b.made.path).octaviaError(http.StatusBadRequest, "it has children")

		// A pool outlives its listener, and takes its monitor along.
		b.delete(listener.path).is(http.StatusNoContent)
		b.rest()
		b.get(pool.path).in("pool").has(obj{"listeners": arr{}, "healthmonitor_id": monitor.id()})
		b.delete(pool.path).is(http.StatusNoContent)
		b.rest().has(obj{"listeners": arr{}, "pools": arr{}})
		b.get(monitor.path).octaviaError(http.StatusNotFound, "Health Monitor")

		listener = b.add("/listeners", "listener", obj{"loadbalancer_id": b.made.id(), "protocol": "HTTP", "protocol_port": 80})
		b.delete(b.made.path + "?cascade=true").is(http.StatusNoContent)
		b.rest()
		b.get(listener.path).octaviaError(http.StatusNotFound, "Listener")
	})
}
