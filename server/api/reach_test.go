package api_test

import (
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestTheInventoryAndTheDiagnosis(t *testing.T) {
	const diagnosis = resources + "/vm/diagnosis"
	p := newPortal(t)
	p.call("POST", requests, `resources:
  - {kind: network, name: net, spec: {cidr: 10.42.0.0/24}}
  - {kind: security_group, name: office, spec: {rules: [{ports: 22, from: 203.0.113.0/24}]}}
  - kind: server
    name: vm
    labels: {role: web, "on": "", note: "{{ 6 * 7 }}"}
    spec: {flavor: m1.tiny, image: debian-12, network: net, public_ip: true, security_groups: [office]}
  - {kind: pool, name: back-end, labels: {role: app}, spec: {replicas: 1, server: {flavor: m1.tiny, image: debian-12, network: net}}}`).is(202)
	p.Settle()

	file := p.as(models.Viewer).get("/teams/default/inventory").is(200).hasHeader("Content-Type", "application/yaml").Body.String()
	vm, replica := p.Resource("vm").Outputs, p.Resource("back-end").Outputs["servers"]
	for _, want := range []string{
		"    vm:\n      ansible_host: " + vm["public_ip"] + "\n      ansible_user: debian\n",
		`note: !unsafe "{{ 6 * 7 }}"`, `"on": ""`, "label_on:", "label_note____6___7___:",
		"label_role_web:\n      hosts:\n        vm: {}\n",
		"label_role_app:\n      hosts:\n        " + replica, "pool_back_end:\n      hosts:\n        " + replica,
	} {
		if !strings.Contains(file, want) {
			t.Errorf("no %q in:\n%s", want, file)
		}
	}

	p.as(models.Viewer).get(resources+"/vm/connection").has("command", "ssh debian@"+vm["public_ip"]).has("public", true)
	p.call("GET", resources+"/net/connection", "").is(404)

	p.get(diagnosis+"?from=198.51.100.1").has("first_wrong", "rules").has("checks.3.fix.summary", "Allow SSH from 198.51.100.1 in office")
	p.call("POST", resources+"/vm/actions", `{"action": "console_log"}`).is(202)
	p.Settle()
	p.get(diagnosis+"?from=203.0.113.7").has("checks.*.verdict", []any{"fine", "fine", "fine", "fine", "wrong", "fine"})
	p.get(diagnosis).has("from_is_sure", false).has("checks.3.verdict", "unsure")
	p.call("GET", diagnosis+"?from=127.0.0.1", "").refused(422, "invalid", "from")
	p.call("GET", resources+"/net/diagnosis", "").is(404)
}
