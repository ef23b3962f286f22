package jobs_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func back() intake.Item { return item("back", &spec.Network{CIDR: "10.43.0.0/24", Routed: new(false)}) }

func apart() intake.Item { return item("apart", &spec.Spread{}) }

func alsoOn(network, address string) func(*spec.Server) {
	return func(s *spec.Server) { s.ExtraNetworks = []spec.Interface{{Network: network, FixedIP: address}} }
}

func fixedAt(address string) func(*spec.Server) { return func(s *spec.Server) { s.FixedIP = address } }

// callsOf applies items, and returns the calls that changed something.
func (m meddled) callsOf(items ...intake.Item) string {
	m.t.Helper()
	from := len(m.Cloud.Calls())
	m.Succeed(m.Apply(items...))
	return strings.Join(changes(m.Portal, from), ", ")
}

func TestAServerJoinsAndLeavesNetworksInPlace(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.Succeed(m.Apply(network(), back()))
	wantEqual(t, "POST ports, POST ports, POST servers", m.callsOf(server("vm", alsoOn("back", "10.43.0.9"))))
	wantEqual(t, "back=10.43.0.9", m.Resource("vm").Outputs["extra_ips"])
	wantEqual(t, "DELETE servers/os-interface, DELETE ports, POST ports, POST servers/os-interface", m.callsOf(server("vm", alsoOn("back", "10.43.0.8"))))

	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.id("vm/server")+"/os-interface/"+m.id("vm/port:back"), "")
	m.byHand(http.MethodPut, "/network/v2.0/ports/"+m.id("vm/port:back"), `{"port": {"fixed_ips": [{"ip_address": "10.43.0.7"}]}}`)
	wantEqual(t, []string{"PUT ports", "POST servers/os-interface"}, m.sweep())
	wantEqual(t, []string(nil), audit(t, m.Portal, nil))

	shelved := server("vm", func(s *spec.Server) { s.Power = spec.Shelved })
	m.refusal(models.System, applying(shelved), models.CodeInvalid, "spec.extra_networks: a shelved server cannot join or leave")
	wantEqual(t, "DELETE servers/os-interface, DELETE ports", m.callsOf(server("vm", nil)))
	wantEqual(t, "", m.Resource("vm").Outputs["extra_ips"])
}

func TestFixedAddresses(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	// The first free address is not given to the server that would take any.
	m.Succeed(m.Apply(network(), back(), item("lan", &spec.Network{Existing: "campus"}), item("twin", &spec.Network{CIDR: "10.42.0.0/16"}),
		server("any", nil), server("dns", fixedAt("10.42.0.2"))))
	taken, member := m.Resource("any").Outputs["private_ip"], m.Member(t, m.Default, "mia", models.Member)
	for words, items := range map[string][]intake.Item{
		"spec.fixed_ip: 10.9.0.5 is outside 10.42.0.0/24":             {server("vm", fixedAt("10.9.0.5"))},
		"spec.fixed_ip: 10.42.0.1 is kept for the router":             {server("vm", fixedAt("10.42.0.1"))},
		"spec.fixed_ip: 10.42.0.255 is at an end":                     {server("vm", fixedAt("10.42.0.255"))},
		`spec.fixed_ip: "fd00::1" is not an IPv4 address`:             {server("vm", fixedAt("fd00::1"))},
		"spec.fixed_ip: 10.42.0.2 is the address of dns":              {server("vm", fixedAt("10.42.0.2"))},
		"spec.fixed_ip: " + taken + " is the address of any":          {server("vm", fixedAt(taken))},
		"extra_networks[0].fixed_ip: 10.43.0.5 is the address of one": {server("one", alsoOn("back", "10.43.0.5")), server("two", alsoOn("back", "10.43.0.5"))},
		"extra_networks[0].fixed_ip: lan is a shared network":         {server("vm", alsoOn("lan", "10.43.0.5"))},
		"extra_networks[0].network: the server is on net already":     {server("vm", alsoOn("net", ""))},
		"extra_networks[0].network: twin (10.42.0.0/16) overlaps net": {server("vm", alsoOn("twin", ""))},
		"spec.server.fixed_ip: cannot be set in a pool":               {pool(1, func(s *spec.Pool) { s.Server.FixedIP = "10.42.0.9" })},
	} {
		m.refusal(member, applying(items...), models.CodeInvalid, words)
	}
	wantEqual(t, "PUT ports", m.callsOf(server("any", fixedAt(taken))))
	swap := applying(server("any", fixedAt("10.42.0.2")), server("dns", fixedAt(taken)))
	m.refusal(member, swap, models.CodeDestructiveChange, "the private address of any")
	swap.AllowReplace = true
	m.Succeed(m.Submit(swap))
	wantEqual(t, taken, m.Resource("dns").Outputs["private_ip"])
}

func TestIPv6ComesAndGoesInPlace(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	dual := func(cidr string) intake.Item { return item("net", &spec.Network{CIDR: "10.42.0.0/24", CIDRv6: cidr}) }
	m.Succeed(m.Apply(dual("FD00:1::/64"), server("vm", func(s *spec.Server) { s.PublicIP, s.FixedIP = true, "10.42.0.9" })))
	id := m.id("vm/server")
	for _, step := range [][2]string{{"fd00:1::/64", "fd00:1::f816"}, {"fd00:2::/64", "fd00:2::f816"}, {"", ""}} {
		m.Succeed(m.Apply(dual(step[0])))
		m.RunFor(time.Second)
		outputs := m.Resource("vm").Outputs
		if got, _, _ := strings.Cut(outputs["ipv6"], ":3eff"); got != step[1] || outputs["server_id"] != id || outputs["private_ip"] != "10.42.0.9" {
			t.Errorf("with the range %q the outputs are %v", step[0], outputs)
		}
	}
	m.refusal(models.System, applying(dual("fd00::/48")), models.CodeInvalid, "spec.cidr_v6: fd00::/48 must be a /64")
}

func TestASpreadKeepsServersApartOrSaysWhyNot(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	spread := func(s *spec.Server) { s.Spread = "apart" }
	// Left to itself, the cloud would put both in the emptier zone.
	inA := func(s *spec.Server) { s.Zone = "zone-a" }
	m.Succeed(m.Apply(network(), server("x", inA), server("y", inA)))
	m.Succeed(m.Apply(apart(), server("one", spread), server("two", spread)))
	if zone := m.Resource("one").Outputs["zone"]; zone == m.Resource("two").Outputs["zone"] {
		t.Errorf("both are in %s", zone)
	}
	request := m.Apply(server("three", spread))
	m.Settle()
	if failure := m.Reread(request).Failure; failure == nil || failure.Code != models.FailureNoCapacity || !strings.Contains(failure.Advice, "the spread apart") {
		t.Errorf("the third ended with %+v", failure)
	}
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "apart"}, {Name: "net"}}, Cascade: true}))
	wantCloud(t, m.Portal, nil)
}

func TestAPresetOrADescriptionLeavesTheRuleAlone(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	web := func(rule spec.Rule) intake.Item { return item("web", &spec.SecurityGroup{Rules: []spec.Rule{rule}}) }
	m.Succeed(m.Apply(web(spec.Rule{Ports: "22"})))
	wantEqual(t, "", m.callsOf(web(spec.Rule{Preset: "SSH"})))
	wantEqual(t, web(spec.PresetRule("ssh", spec.Anywhere)).Spec, m.Resource("web").Spec)
	wantEqual(t, "", m.callsOf(web(spec.Rule{Ports: "22", Description: "For Ada"})))
	m.refusal(models.System, applying(web(spec.Rule{Preset: "web"})), models.CodeInvalid, `rules[0].preset: "web" is not one of http, https`)
	m.refusal(models.System, applying(web(spec.Rule{Preset: "ssh", Ports: "23"})), models.CodeInvalid, "rules[0].preset: cannot be given with")
}
