package e2e

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func (p *portal) download(name, format string) string {
	p.tb.Helper()
	answer, text := p.ask(http.MethodGet, "/api/v1/teams/default/resources/"+name+"/credentials?format="+format, "")
	if answer.StatusCode != http.StatusOK {
		p.tb.Fatalf("%s: %s", answer.Status, text)
	}
	path := filepath.Join(p.tb.TempDir(), format)
	must(p.tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// shell runs a script that uses the openstack command, which comes with the lab.
func shell(tb testing.TB, script string, env ...string) (output string, err error) {
	tb.Helper()
	cmd := exec.CommandContext(tb.Context(), "bash", "-ec", script)
	cmd.Dir, cmd.Env = tb.TempDir(), slices.Concat(env, []string{"PATH=/usr/bin:/bin", "HOME=" + tb.TempDir()})
	text, err := cmd.CombinedOutput()
	return string(text), err
}

func TestAnIdentityWithAVLANAndAServerComesAndGoes(t *testing.T) {
	asOperator(t, func(t *testing.T, c *cloud) {
		p := startPortal(t, c, "--vlan-range", "physnet1:300-309", "--identity-quota", "volume_gb=7,public_ips=2")
		p.succeed(p.apply(`resources:
- {name: lab, kind: identity, spec: {roles: [member, load-balancer_member], quota: {vcpus: 3}}}
- {name: app, kind: credential, spec: {for: lab}}
- {name: lan, kind: network, identity: lab, spec: {cidr: 10.9.0.0/24, physical: true}}
- {name: vm, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: lan, public_ip: true}}
- {name: outside, kind: network, spec: {cidr: 10.8.0.0/24, routed: false}}
- {name: theirs, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: outside}}`))
		lab, lan := p.resource("lab").Outputs, p.resource("lan").Outputs
		project := lab["project_id"]
		network := c.get("network", "/networks/"+lan["network_id"], "network")
		if network["project_id"] != project || fmt.Sprint(network["provider:segmentation_id"]) != lan["vlan"] {
			t.Errorf("the network is %v, and its outputs are %v", network, lan)
		}
		quotas := func() string {
			return fmt.Sprint(c.get("volumev3", "/os-quota-sets/"+project, "quota_set")["gigabytes"], c.get("network", "/quotas/"+project, "quota")["floatingip"])
		}
		if cores := c.get("compute", "/os-quota-sets/"+project, "quota_set")["cores"]; cores != 3.0 || quotas() != "7 2" {
			t.Errorf("quotas = %v %s", cores, quotas())
		}
		signInUntilRevoked(t, p, project)
		if c.admin != nil {
			useCredentials(t, p)
		}

		p.succeed(p.deleteAll())
		left := census{
			"projects": len(c.list("identity", "/projects", "projects", lab["project_id"])),
			"users":    len(c.list("identity", "/users", "users", lab["user_id"])),
			"groups":   len(c.list("compute", "/os-server-groups?all_projects=True", "server_groups", lab["server_group_id"])),
			"servers":  len(c.list("compute", "/servers/detail?all_tenants=1", "servers", project)),
		}
		// Unfiltered, since to name the project would make its default group again.
		for _, noun := range []string{"networks", "routers", "ports", "floatingips", "security_groups"} {
			left[noun] = len(c.list("network", "/"+strings.ReplaceAll(noun, "_", "-"), noun, project))
		}
		for noun, count := range left {
			if count > 0 {
				t.Errorf("%d %s are left", count, noun)
			}
		}
		if strings.HasPrefix(quotas(), "7 ") || strings.HasSuffix(quotas(), " 2") {
			t.Errorf("quotas are left: %s", quotas())
		}
	})
}

func signInUntilRevoked(t *testing.T, p *portal, project string) {
	t.Helper()
	authURL, id, secret := p.secretOf("app", "auth_url"), p.secretOf("app", "application_credential_id"), p.secretOf("app", "application_credential_secret")
	if answer, reply := signInWithCredential(t, authURL, id, secret); answer.StatusCode != http.StatusCreated || !strings.Contains(reply, project) {
		t.Errorf("the credential's sign-in got %s %s", answer.Status, reply)
	}
	p.remove("app")
	if answer, _ := signInWithCredential(t, authURL, id, secret); answer.StatusCode != http.StatusNotFound {
		t.Errorf("once deleted, the credential's sign-in got %s", answer.Status)
	}
}

// useCredentials works in the project with both downloads, and is blocked by what it makes there.
func useCredentials(t *testing.T, p *portal) {
	t.Helper()
	clouds := []string{"OS_CLIENT_CONFIG_FILE=" + p.download("lab", "clouds.yaml"), "OS_CLOUD=lab"}
	if names, err := shell(t, "openstack server list -f value -c Name", clouds...); err != nil || names != "vm\n" {
		t.Errorf("with clouds.yaml: %v: %s", err, names)
	}
	if output, err := shell(t, "openstack network show "+p.resource("outside").Outputs["network_id"], clouds...); err == nil {
		t.Errorf("it sees another project's network: %s", output)
	}
	openrc := "source " + p.download("lab", "openrc") + "; openstack "
	if output, err := shell(t, openrc+"container create notes", "OS_PROJECT_NAME=stale"); err != nil {
		t.Fatalf("with the openrc: %v: %s", err, output)
	}
	var blocked request
	p.api(http.MethodDelete, "/teams/default/resources/lab?cascade=true", "", &blocked)
	eventually(t, "the delete is blocked", func() bool {
		wait := p.reread(blocked).Waiting
		return wait.Reason == "blocked" && strings.HasSuffix(wait.Detail, ": the container notes.")
	})
	if output, err := shell(t, openrc+"container delete notes"); err != nil {
		t.Fatalf("while the delete is blocked: %v: %s", err, output)
	}
}

func TestTwentyPhysicalNetworksGetTwentyVLANs(t *testing.T) {
	asOperator(t, func(t *testing.T, c *cloud) {
		if c.admin != nil {
			c.call(http.MethodPut, "network", "/quotas/"+c.project, object{"quota": object{"network": 30, "subnet": 30}}, nil)
			t.Cleanup(func() { c.call(http.MethodDelete, "network", "/quotas/"+c.project, nil, nil) })
		}
		var foreign struct{ Network struct{ ID string } }
		c.call(http.MethodPost, "network", "/networks", object{"network": object{
			"provider:network_type": "vlan", "provider:physical_network": "physnet1", "provider:segmentation_id": 402,
		}}, &foreign)
		t.Cleanup(func() { c.call(http.MethodDelete, "network", "/networks/"+foreign.Network.ID, nil, nil) })

		p := startPortal(t, c, "--vlan-range", "physnet1:400-420", "--resend-after", "5s")
		var requests []request
		for i := range 20 {
			requests = append(requests, p.apply(fmt.Sprintf("{name: lan-%d, kind: network, spec: {cidr: 10.0.0.0/24, physical: true, routed: false}}", i)))
		}
		for _, r := range []request{requests[1], requests[12]} {
			eventually(t, "there is progress", func() bool { return p.reread(r).Progress.Done > 0 })
			p.signal(syscall.SIGKILL)
			p.start(t)
		}
		vlans := map[string]bool{"402": true}
		for i, r := range requests {
			p.succeed(r)
			outputs := p.resource(fmt.Sprint("lan-", i)).Outputs
			has := fmt.Sprint(c.get("network", "/networks/"+outputs["network_id"], "network")["provider:segmentation_id"])
			if has != outputs["vlan"] || vlans[has] {
				t.Errorf("lan-%d says VLAN %s and has %s, beside %v", i, outputs["vlan"], has, vlans)
			}
			vlans[has] = true
		}
		c.wantCensus(census{"networks": 21, "subnets": 20})
		p.succeed(p.deleteAll())
		c.wantCensus(census{"networks": 1})
	})
}
