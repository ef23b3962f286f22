package web_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestAnAddressIsMadeMovedAndKept(t *testing.T) {
	const at = defaultTeam + "/resources/"
	b := openTab(t, jobstest.New(t))
	b.standUp("vm", spec.Server{PublicIP: true})
	b.standUp("spare", spec.Server{})
	b.get(defaultTeam+"/new/address").says("field-server", "vm (gives up "+b.Resource("vm").Outputs["public_ip"]).
		submit("name", "front", "server", "vm").succeeds()
	ip := b.Resource("front").Outputs["public_ip"]
	b.get(at+"vm").says("ssh", "ssh debian@"+ip).press("check").settled().says("check-address", ip, "keeps as front")

	b.get(at+"vm/edit").says("fold-network", "Its public address is front").omits("no public address")
	page := b.get(at+"front").says("leads", "To vm")
	page.press("move", "server", "nobody").is(http.StatusUnprocessableEntity).says("refusal", `no server named "nobody"`)
	page.press("move", "server", "spare").settled().says("leads", "To spare")
	b.get(at+"vm").says("resource", "no public address")
	if file := b.get(defaultTeam + "/inventory").html; !strings.Contains(file, "spare:\n      ansible_host: "+ip) {
		t.Errorf("the inventory is:\n%s", file)
	}
	b.get(at+"spare/delete").lists("delete", "data-resource", "spare").says("delete", "keeps the address "+ip).submit().succeeds()
	b.get(at+"front").says("leads", "To no server").says("details", ip).press("move", "server", "vm").settled().
		press("move", "server", "none:").settled().says("leads", "To no server")
}

func TestTheLaunchFormJoinsNetworksAndMakesASpread(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(defaultTeam+"/new/network").submit("name", "net", "ipv6", "on").succeeds()
	b.get(defaultTeam+"/new/network").submit("name", "back").succeeds()
	form := b.get(newServer).submit("name", "vm", "network", "net", "extra_networks", "back", "spread", "new:strict", "intent", "preview")
	form.submit("fixed_ip.back", "10.7.0.1").says("field-extra_networks-fault", "outside 10.0.1.0/24")
	form.submit("fixed_ip", "10.0.0.9", "fixed_ip.back", "10.0.1.9").succeeds()
	b.get(vmPage).says("details", "10.0.0.9", "10.0.1.9", "IPv6 address")
	b.hasSpec("vm-spread", &spec.Spread{})
	before := b.Resource("vm").Generation
	if b.get(vmPage+"/edit").holds("spread", "vm-spread").submit(); b.Resource("vm").Generation != before {
		t.Errorf("an untouched form changed the spec to %+v", b.Resource("vm").Spec)
	}
}

func TestPresetsAddWhatIsMissingAndNarrowSSH(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.from("192.168.0.4")
	b.get(defaultTeam+"/new/security_group").omits("only from my address").says("field-rules", "cannot tell")
	b.from("203.0.113.7")
	form := b.get(defaultTeam + "/new/security_group")
	form.find("value", "add:only:203.0.113.7/32")
	form.submit("name", "fw", "intent", "add:ping").submit("intent", "add:ping").submit("intent", "add:only:203.0.113.7/32").
		submit("rules[1].description", "Ada <at> home").succeeds()
	mine := spec.PresetRule("ssh", "203.0.113.7/32")
	mine.Description = "Ada <at> home"
	b.hasSpec("fw", &spec.SecurityGroup{Rules: []spec.Rule{spec.PresetRule("ping", spec.Anywhere), mine}})
	b.get(defaultTeam+"/resources/fw").says("rules", "TCP 22 in", "Ada <at> home")
}

func TestTheDiagnosisSeesRulesThatNoSpecHas(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.from("203.0.113.7")
	b.standUp("vm", spec.Server{PublicIP: true, SSHKey: adasKey})
	b.standUp("other", spec.Server{SecurityGroups: []string{"fw"}}, intake.Item{Name: "fw", Spec: &spec.SecurityGroup{}})
	allow := func(group, from string) any {
		return b.Outside(http.MethodPost, "/network/v2.0/security-group-rules", fmt.Sprintf(`{"security_group_rule": {"security_group_id": %q,
			"direction": "ingress", "protocol": "tcp", "port_range_min": 20, "port_range_max": 22, "remote_ip_prefix": %q}}`, group, from))["id"]
	}
	check := func(name string, phrases ...string) {
		t.Helper()
		page := b.get(defaultTeam + "/resources/" + name).press("check")
		b.RunFor(15 * time.Second)
		b.get(page.route).says("check-rules", phrases...)
	}
	var listed struct {
		Groups []struct{ ID string } `json:"security_groups"`
	}
	b.OutsideInto("/network/v2.0/security-groups?name=default&project_id={project}", &listed)
	inDefault := allow(listed.Groups[0].ID, spec.Anywhere)
	allow(b.Resource("fw").Outputs["security_group_id"], "203.0.113.0/24")
	check("vm", "Fine", "default security group lets SSH in from anywhere")
	check("other", "Fine", "added to fw outside Slipway", "covers 203.0.113.7")
	b.Outside(http.MethodDelete, fmt.Sprint("/network/v2.0/security-group-rules/", inDefault), "")
	check("vm", "Wrong", "only the project's default security group")
}

func TestAnEnvironmentWhoseServerIsStoppedIsNotCalledReady(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(instance("desk", "workstation", spec.Values{"image": "debian-12"})))
	for _, step := range []struct {
		action models.Action
		word   string
	}{{models.ActionStop, "Stopped"}, {models.ActionStart, "Ready"}} {
		b.Succeed(b.Submit(intake.Order{Action: step.action, Items: []intake.Item{{Name: "desk-server"}}}))
		b.get(defaultTeam+"/resources").says("resource-desk", step.word)
		b.get(defaultTeam+"/resources/desk").says("resource", "desk "+step.word).says("drawing-wide", "Server"+step.word)
	}
}
