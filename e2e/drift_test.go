package e2e

import (
	"net/http"
	"strings"
	"testing"
)

func TestWhatIsDoneOutsideThePortalIsMendedOrNamed(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c, "--sweep-interval", "5s")
		p.succeed(p.apply(oneOfEachType))
		output := func(name, key string) string { return p.resource(name).Outputs[key] }
		rules := "/security-group-rules?direction=ingress&security_group_id=" + output("web", "security_group_id")
		address := output("vm", "public_ip")

		c.call(http.MethodDelete, "network", "/security-group-rules/"+c.list("network", rules, "security_group_rules")[0]["id"].(string), nil, nil)
		c.call(http.MethodDelete, "compute", "/servers/"+output("vm", "server_id"), nil, nil)
		eventually(t, "the server is missed and the rule is back", func() bool {
			var vm struct{ Drift []any }
			p.api(http.MethodGet, "/teams/default/resources/vm", "", &vm)
			return len(vm.Drift) == 2 && p.resource("web").State == "ready" && len(c.list("network", rules, "security_group_rules")) == 1
		})
		if state := p.resource("vm").State; state != "degraded" {
			t.Fatalf("the server is %s", state)
		}
		var repair request
		p.api(http.MethodPost, "/teams/default/resources/vm/actions", "{action: repair}", &repair)
		p.succeed(repair)
		if c.wantCensus(oneOfEach); output("vm", "public_ip") != address {
			t.Errorf("the public address went from %s to %s", address, output("vm", "public_ip"))
		}

		var stranger struct{ Port struct{ ID string } }
		c.call(http.MethodPost, "network", "/ports", object{"port": object{"name": "vm", "network_id": output("net", "network_id")}}, &stranger)
		deletion := p.deleteAll()
		eventually(t, "the delete is blocked by the stranger's port", func() bool {
			waiting := p.reread(deletion).Waiting
			return waiting.Reason == "blocked" && strings.Contains(waiting.Detail, stranger.Port.ID)
		})
		c.call(http.MethodDelete, "network", "/ports/"+stranger.Port.ID, nil, nil)
		p.succeed(deletion)
		c.wantCensus(census{})
	})
}

func TestAnAbandonedRequestLeavesOrphansThatAnAdminRemoves(t *testing.T) {
	withQuotas(t, func(t *testing.T, c *cloud, setQuota func(string, string, int)) {
		p := startPortal(t, c)
		// A quota that is cut after it was read keeps the request from ending, once all that needs no volume is made.
		p.awaitQuota("volumes")
		setQuota("volume", "volumes", 0)
		stuck := p.apply(oneOfEachType)
		eventually(t, "it waits for quota alone", func() bool {
			stuck = p.reread(stuck)
			return stuck.Waiting.Reason == "quota" && stuck.Progress.Done == stuck.Progress.Total-3
		})
		p.api(http.MethodPost, "/admin/requests/"+stuck.ID+"/abandon", "", nil)
		var orphans struct{ Items []struct{ ID string } }
		list := func() int {
			p.api(http.MethodGet, "/admin/orphans", "", &orphans)
			return len(orphans.Items)
		}
		eventually(t, "the port, the address and the key are orphans", func() bool { return list() == 3 })
		for _, orphan := range orphans.Items {
			p.api(http.MethodDelete, "/admin/orphans/"+orphan.ID, "", nil)
		}
		eventually(t, "they are gone", func() bool { return list() == 0 })
		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}
