package api_test

import (
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
)

func TestAServersActions(t *testing.T) {
	const actions = resources + "/vm/actions"
	p := newPortal(t)
	p.call("POST", requests, `resources:
  - {kind: network, name: net, spec: {cidr: 10.42.0.0/24}}
  - {kind: server, name: vm, spec: {flavor: m1.tiny, image: debian-12, network: net}}`).is(202)
	p.Settle()
	log := p.call("POST", actions, `{"action": "console_log", "lines": 1}`).is(202).has("result", nil).request()
	console := p.call("POST", actions, `{"action": "console"}`).is(202).request()
	p.Settle()
	p.get(log).has("state", "succeeded").has("result.output", "vm login:")
	if url := p.get(console).text("result.url"); !strings.Contains(url, "token=") {
		t.Errorf("the console is at %q", url)
	}
	p.as(models.Viewer).get(log).has("state", "succeeded").has("result", nil)
	p.get(requests).lacks("login:").lacks("token=")
	p.get("/events").lacks("login:").lacks("token=")

	p.call("POST", requests, `{action: stop, resources: [{name: vm}]}`).is(202).has("action", "stop")
	p.Settle()
	p.get(resources+"/vm").has("spec.power", "stopped").has("outputs.power", "stopped")
	p.call("POST", actions, `{"action": "refresh"}`).is(202)
	p.Settle()
	p.as(models.Viewer).get(actions).has("items.*.action", []any{"stop", "create"}).has("items.*.outside", []any{false, false})

	p.call("POST", actions, `{"action": "stop", "hard": true, "lines": 5, "image": "x"}`).refused(422, "invalid", "hard", "lines", "image")
	p.call("POST", actions, `{"action": "rebuild"}`).is(409).has("code", "destructive_change")
	p.call("POST", actions+"?dry_run=true", `{"action": "reboot"}`).is(200).has("resources.0.change", "none")
	p.call("POST", resources+"/nobody/actions", `{"action": "reboot"}`).is(404).has("code", "resource_not_found")
	p.Clock.Step(25 * time.Hour)
	p.get(log).has("result", nil)
}
