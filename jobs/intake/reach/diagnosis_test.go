package reach_test

import (
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/reach"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const goodBoot = "[ 0.0] Linux version 6.1\nCloud-init v. 22.4 running 'init'\nCloud-init v. 22.4 finished at noon. Datasource DataSourceOpenStack\n"

// scene is a server that can be reached, with its parts at hand for a case to spoil.
type scene struct {
	reach.Evidence
	server *spec.Server
	rule   *infra.Rule
}

func newScene() *scene {
	s := &scene{
		server: &spec.Server{Network: "net", SecurityGroups: []string{"ssh"}, PublicIP: true, SSHKey: "ssh-ed25519 AAAA ada"},
		rule:   &infra.Rule{Direction: spec.Ingress, Protocol: "tcp", FirstPort: 22, LastPort: 22, CIDR: "203.0.113.0/24"},
	}
	resource := func(name string, of spec.Spec, outputs map[string]string) *models.Resource {
		return &models.Resource{ID: name, Name: name, Spec: of, State: models.ResourceReady, Outputs: outputs}
	}
	row := func(resource, key string, params infra.Params) *models.Object {
		return &models.Object{ResourceID: resource, Ref: infra.NewRef(resource, key), Params: params, Wanted: true, State: models.ObjectReady, ReadyAt: new(time.Time)}
	}
	s.Evidence = reach.Evidence{
		Server:  resource("vm", s.server, map[string]string{"power": "running", "public_ip": "192.0.2.9"}),
		Network: resource("net", &spec.Network{CIDR: "10.0.0.0/24"}, map[string]string{"router_id": "r"}),
		Groups:  []*models.Resource{resource("ssh", &spec.SecurityGroup{}, nil)},
		Objects: []*models.Object{row("ssh", "rule", s.rule), row("net", "router_interface", &infra.RouterInterface{})},
		From:    reach.Origin{Address: netip.MustParseAddr("203.0.113.7")},
		Keys:    []*models.SSHKey{{PublicKey: "ssh-ed25519 CCCC"}, {PublicKey: "ssh-ed25519 AAAA another comment"}}, Log: reach.ConsoleLog{Known: true, Text: goodBoot},
	}
	return s
}

func TestDiagnose(t *testing.T) {
	const allow = "rules wrong: Allow SSH from 203.0.113.7 in ssh"
	private := netip.MustParseAddr("192.168.1.5")
	for _, test := range []struct {
		why   string
		spoil func(*scene)
		want  string
	}{
		{"all is well", func(*scene) {}, ""},
		{"stopped", func(s *scene) { s.Server.Outputs["power"] = "stopped" }, "power wrong: Start it"},
		{"a pool's takes no start", func(s *scene) { s.Server.Outputs["power"], s.Server.Parent = "stopped", "fleet" }, "power wrong: Start it with a hard reboot"},
		{"no address", func(s *scene) { s.server.PublicIP = false }, "address wrong: Add a public address"},
		{"a part's spec is its parent's", func(s *scene) { s.server.PublicIP, s.Server.Parent = false, "desk" }, "address wrong: Edit desk"},
		{"the router's link is lost", func(s *scene) { s.Objects[1].Damage = models.DamageLost }, "router wrong: Repair net"},
		{"the rule is lost", func(s *scene) { s.Objects[0].Damage = models.DamageLost }, "rules wrong: Repair ssh"},
		{"all traffic", func(s *scene) { *s.rule = infra.Rule{Direction: spec.Ingress, CIDR: spec.Anywhere} }, ""},
		{"another port", func(s *scene) { s.rule.FirstPort, s.rule.LastPort = 23, 80 }, allow},
		{"udp", func(s *scene) { s.rule.Protocol = "udp" }, allow},
		{"outwards", func(s *scene) { s.rule.Direction = spec.Egress }, allow},
		{"IPv6 only", func(s *scene) { s.rule.CIDR = "::/0" }, allow},
		{"another range", func(s *scene) { s.rule.CIDR = "198.51.100.0/24" }, allow},
		{"a shared group is not opened", func(s *scene) { s.rule.Protocol, s.Shared = "udp", []string{"ssh"} }, "rules wrong: Allow SSH from 203.0.113.7 in a new group"},
		{"a private address proves nothing", func(s *scene) { s.From.Address = private }, "rules unsure"},
		{"unless it is given", func(s *scene) { s.From = reach.Origin{Address: private, Given: true} }, "rules wrong: Allow SSH from 192.168.1.5 in ssh"},
		{"or anyone may", func(s *scene) { s.From.Address, s.rule.CIDR = private, spec.Anywhere }, ""},
		{"no key", func(s *scene) { s.server.SSHKey = "" }, "key wrong: Edit vm"},
		{"someone else's key", func(s *scene) { s.Keys = s.Keys[:1] }, "key unsure"},
		{"no metadata", func(s *scene) { s.Log.Text += "cc_final_message.py[WARNING]: Used fallback datasource" }, "cloud_init wrong: Reboot it"},
		{"a panic", func(s *scene) { s.Log.Text = "Kernel panic - not syncing" }, "cloud_init wrong"},
		{"a panic of an earlier boot", func(s *scene) { s.Log.Text = "Kernel panic - not syncing\n" + goodBoot }, ""},
		{"still starting", func(s *scene) { s.Log.Text += "Linux version 6.1\nCloud-init v. 22.4 running 'init'" }, "cloud_init unsure"},
	} {
		s := newScene()
		test.spoil(s)
		var got []string
		for _, check := range reach.Diagnose(s.Evidence) {
			if check.Verdict != reach.Fine {
				got = append(got, check.Name+" "+string(check.Verdict))
			}
			if check.Fix != nil {
				got = append(got, check.Fix.Summary)
			}
		}
		if got := strings.Join(got, ": "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}
