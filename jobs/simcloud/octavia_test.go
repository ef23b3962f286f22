package simcloud_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func (c *client) createBalancer(subnet, more string) string {
	c.t.Helper()
	return c.want(http.StatusCreated, "POST", lbaas+"/loadbalancers", `{"loadbalancer": {"vip_subnet_id": %q %s}}`, subnet, more).text("loadbalancer", "id")
}

func (c *client) createListener(status int, balancer string, port int) reply {
	c.t.Helper()
	return c.want(status, "POST", lbaas+"/listeners", `{"listener": {"loadbalancer_id": %q, "protocol": "TCP", "protocol_port": %d}}`, balancer, port)
}

func TestABalancerTakesOneChangeAtATime(t *testing.T) {
	c := start(t, simcloud.Options{})
	_, subnet := c.routedSubnet()
	c.SetQuota(simcloud.LoadBalancer, "load_balancer", 1)
	c.SetQuota(simcloud.LoadBalancer, "listener", 2)
	id := c.createBalancer(subnet, "")
	c.want(http.StatusForbidden, "POST", lbaas+"/loadbalancers", `{"loadbalancer": {"vip_subnet_id": %q}}`, subnet).says(t, "Quota")
	for _, port := range []int{80, 81} {
		c.createListener(http.StatusConflict, id, port).says(t, "immutable")
		c.step(4 * time.Second)
		c.createListener(http.StatusCreated, id, port)
	}
	c.want(http.StatusConflict, "DELETE", lbaas+"/loadbalancers/"+id+"?cascade=true", "").says(t, "PENDING_UPDATE")
	c.step(time.Second)
	c.createListener(http.StatusForbidden, id, 82).says(t, "Quota has been met for resources: Listener")
	c.login(simcloud.OtherProject)
	c.createListener(http.StatusForbidden, id, 82).says(t, "Policy")
}

func TestStatistics(t *testing.T) {
	c := start(t, simcloud.Options{Instant: true})
	_, subnet := c.routedSubnet()
	id := c.createBalancer(subnet, "")
	if c.SetConnections(id, 1) == nil {
		t.Error("a balancer with no listener took connections")
	}
	c.createListener(http.StatusCreated, id, 80)
	c.createListener(http.StatusCreated, id, 81)
	for active, want := range map[int]string{7: `"active_connections":7`, 0: `"active_connections":0`, simcloud.NoStatistics: `"total_connections":0`} {
		if err := c.SetConnections(id, active); err != nil {
			t.Fatal(err)
		}
		c.get(lbaas+"/loadbalancers/"+id+"/stats").says(t, want)
		if got := c.Balancers()[0].Connections; got != active {
			t.Errorf("%d connections, want %d", got, active)
		}
	}
}

// These are not in the contract: on the lab the first would leave a balancer that nobody can delete.
func TestBalancersThatNeverComeUp(t *testing.T) {
	c := start(t, simcloud.Options{Instant: true})
	_, subnet := c.routedSubnet()
	tree := c.createBalancer(subnet, `, "listeners": [{"protocol": "HTTP", "protocol_port": 80, "default_pool": {
		"protocol": "HTTP", "lb_algorithm": "ROUND_ROBIN", "members": [{"address": "10.1.0.9", "protocol_port": 80}],
		"healthmonitor": {"type": "HTTP", "delay": 5, "timeout": 3, "max_retries": 2}}}]`)
	c.want(http.StatusConflict, "DELETE", lbaas+"/loadbalancers/"+tree+"?cascade=true", "").says(t, "PENDING_CREATE")

	doomed := lbaas + "/loadbalancers/" + c.createBalancer(subnet, `, "name": "doomed"`)
	c.get(doomed).says(t, `"provisioning_status":"ERROR"`)
	c.want(http.StatusNoContent, "DELETE", doomed, "")
	c.wantCensus(map[string]int{
		"network": 1, "subnet": 1, "router": 1, "router_interface": 1, "loadbalancer": 1, "listener": 1, "lb_pool": 1, "member": 1, "healthmonitor": 1,
	})
}
