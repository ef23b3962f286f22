package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

// act sends an action to vm, and returns its result once it has succeeded.
func (p *portal) act(body string) map[string]string {
	p.tb.Helper()
	var accepted request
	p.api(http.MethodPost, "/teams/default/resources/vm/actions", body, &accepted)
	p.succeed(accepted)
	var ended struct{ Result map[string]string }
	p.api(http.MethodGet, "/requests/"+accepted.ID, "", &ended)
	return ended.Result
}

func TestAServerIsRebootedResizedAndShelved(t *testing.T) {
	onBothClouds(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c)
		apply := func(fields string) request {
			return p.apply(`
- {name: net, kind: network, spec: {existing: campus}}
- {name: data, kind: volume, spec: {size_gb: 1}}
- {name: vm, kind: server, spec: {image: debian-12, network: net, zone: zone-a, volumes: [data], ` + fields + `}}`)
		}
		p.succeed(apply("flavor: m1.tiny"))
		path := "/servers/" + p.resource("vm").Outputs["server_id"]
		want := func(state string) {
			t.Helper()
			server := c.get("compute", path, "server")
			if got := fmt.Sprint(p.resource("vm").Outputs["power"], " ", server["status"], " ", server["flavor"].(object)["original_name"]); got != state {
				t.Fatalf("the server is %q, want %q", got, state)
			}
		}
		p.act("action: reboot")
		if log, console := p.act("action: console_log"), p.act("action: console"); log["output"] == "" || console["url"] == "" {
			t.Errorf("the log is %v, and the console %v", log, console)
		}
		p.act("action: rescue")
		want("rescued RESCUE m1.tiny")
		if failed := p.finish(apply("flavor: unplaceable")); failed.Error.Code != "no_capacity" {
			t.Errorf("a resize with no room ended as %+v", failed)
		}
		want("running ACTIVE m1.tiny")
		p.succeed(apply("flavor: m1.small, power: shelved"))
		want("shelved SHELVED_OFFLOADED m1.small")
		p.act("action: stop")
		want("stopped SHUTOFF m1.small")
		c.wantCensus(census{"ports": 1, "servers SHUTOFF": 1, "volumes in-use": 1})

		p.act("action: refresh")
		var log struct{ Items []struct{ Action string } }
		p.api(http.MethodGet, "/teams/default/resources/vm/actions", "", &log)
		var got []string
		for _, entry := range slices.Backward(log.Items) {
			got = append(got, entry.Action)
		}
		if want := "[create attach_volume reboot rescue unrescue resize resize confirmResize shelve unshelve stop]"; fmt.Sprint(got) != want {
			t.Errorf("Nova's log is %v, want %v", got, want)
		}
		p.succeed(p.deleteAll())
		c.wantCensus(census{})
	})
}
