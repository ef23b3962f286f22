package main

import (
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const shop = `
resource "slipway_network" "net" {
  name   = "net"
  cidr   = "10.1.0.0/24"
  routed = false
}
resource "slipway_security_group" "ssh" {
  name  = "ssh"
  rules = [{ ports = 22 }, { ports = 443 }]
}
resource "slipway_server" "web" {
  name            = "web"
  flavor          = "m1.tiny"
  image           = "debian-12"
  network         = slipway_network.net.name
  security_groups = [slipway_security_group.ssh.name]
  # server
}
resource "terraform_data" "dependant" {
  triggers_replace = [slipway_server.web.outputs.private_ip, slipway_network.net.outputs.network_id]
}
`

func TestAnUpdateTouchesOnlyWhatItMust(t *testing.T) {
	w := newWorkspace(t)
	w.write(shop).tofu(done, "apply")
	before := w.resource("web").Outputs

	// Each of these is valid only after another change of the same plan.
	grown := strings.NewReplacer(
		"routed = false", "", "rules = [{ ports = 22 }, { ports = 443 }]", "",
		"# server", "public_ip = true\n volumes = [slipway_volume.data.name]\n # server",
	).Replace(shop) + `
resource "slipway_volume" "data" {
  name    = "data"
  size_gb = 2
  zone    = "` + before["zone"].(string) + `"
}`
	w.write(grown).tofu(done, "apply").
		has("1 added, 3 changed, 0 destroyed", "+ public_ip = (known after apply)").lacks("server_id", "Warning: As things")
	w.wantSpec("net", `{"cidr":"10.1.0.0/24","routed":true}`)
	w.wantSpec("ssh", `{}`)
	if address := w.state()["web"].Attributes.Outputs["public_ip"]; address == nil || address != w.resource("web").Outputs["public_ip"] {
		t.Errorf("the state has the public address %v", address)
	}

	w.write(grown, "size_gb = 2", "size_gb = 1").tofu(failed, "plan").has("data would destroy data", "losing all its data", "allow_replace")

	// The server is rebuilt on the same network, and so keeps its addresses.
	w.write(grown, "debian-12", "ubuntu-24.04", "# server", "allow_replace = true").tofu(done, "apply").
		has("web destroys data", "all that is on its system disk", "0 added, 1 changed, 0 destroyed")
	if id := w.state()["web"].Attributes.Outputs["server_id"]; id == before["server_id"] || id != w.resource("web").Outputs["server_id"] {
		t.Errorf("the server's ID went from %v to %v", before["server_id"], id)
	}

	// A resize and a change of power are made in place, and leave the other outputs known.
	w.write(grown, "debian-12", "ubuntu-24.04", "m1.tiny", "m1.small", "# server", `power = "stopped"`).tofu(done, "apply").
		has(`~ power = "running" -> (known after apply)`, "0 added, 1 changed, 0 destroyed").lacks("server_id", "destroys data")
	if power := w.state()["web"].Attributes.Outputs["power"]; power != "stopped" {
		t.Errorf("the state has the power %v", power)
	}

	// The network's update rebuilds the server, whose new address reaches its dependant in the same apply.
	w.write(grown, "debian-12", "ubuntu-24.04", "m1.tiny", "m1.small", `"10.1.0.0/24"`, "\"10.2.0.0/24\"\n allow_replace = true").
		tofu(done, "apply").has("net destroys data", "1 added, 2 changed, 1 destroyed")
	w.tofu(done, "plan")
	w.tofu(done, "destroy")
	w.wantEmpty()
}

func TestAValueThatIsKnownLateKeepsThePlanConsistent(t *testing.T) {
	w := newWorkspace(t)
	w.byHand(`resources: [{name: ssh, kind: security_group, spec: {rules: [{ports: 22, from: 192.0.2.0/24}]}}]`)
	w.write(`
resource "terraform_data" "office" {
  input = "192.0.2.1/24"
}
resource "slipway_security_group" "ssh" {
  name  = "ssh"
  rules = [{ ports = "22-22", from = terraform_data.office.output }]
}
resource "slipway_security_group" "web" {
  name  = "web"
  rules = [{ ports = 80, from = terraform_data.office.output }]
}`)
	w.tofu(done, "import", "slipway_security_group.ssh", "ssh")
	w.tofu(done, "apply")
	w.tofu(done, "plan")
	if generation := w.resource("ssh").Generation; generation != 1 {
		t.Errorf("the imported group is at generation %d", generation)
	}
	w.tofu(done, "destroy")
}

const disks = `
resource "slipway_volume" "edited" {
  name    = "edited"
  size_gb = 1
}
resource "slipway_volume" "deleted" {
  name    = "deleted"
  size_gb = 1
}
resource "slipway_volume" "lost" {
  name    = "lost"
  size_gb = 1
}
resource "slipway_security_group" "ssh" {
  name  = "ssh"
  rules = [{ ports = 22 }, { ports = "80-80" }]
}`

func TestDriftIsShownAndPutRight(t *testing.T) {
	w := newWorkspace(t)
	w.write(disks).tofu(done, "apply")
	w.byHand(`resources:
- {name: edited, kind: volume, labels: {by: hand}, spec: {size_gb: 1}}
- {name: ssh, kind: security_group, spec: {rules: [{ports: 23}, {ports: 80}]}}`)
	w.byHand(`{action: delete, resources: [{name: deleted}]}`)
	lost := w.resource("lost").Outputs["volume_id"].(string)
	deleteVolume(t, lost)
	eventually(t, "the volume is missed", func() bool { return w.resource("lost").State == "degraded" })

	w.write(disks, "\"lost\"\n  size_gb = 1", "\"lost\"\n  size_gb = 2").tofu(changes, "plan", "-out", "saved").
		has(`- "by" = "hand"`, `~ ports = "23" -> "22"`, "lost is degraded", "made again, empty", "1 to add, 3 to change").lacks("protocol", "80-80\" ->")
	w.byHand(`resources: [{name: edited, kind: volume, labels: {by: another}, spec: {size_gb: 1}}]`)
	w.tofu(failed, "apply", "saved").has("Cannot update edited", "changed it since the plan")
	if by := w.resource("edited").Labels["by"]; by != "another" {
		t.Errorf("an edit that no plan had shown was overwritten: the label is %q", by)
	}
	if now := w.state()["lost"].Attributes; now.State != "ready" || now.Outputs["volume_id"] == lost {
		t.Errorf("the lost volume is now %+v", now)
	}
	w.wantSpec("lost", `{"size_gb":2}`)

	w.tofu(done, "apply").has("0 added, 1 changed")
	w.tofu(done, "plan")
	w.tofu(done, "destroy")
	w.wantEmpty()
}

func TestAFailureIsExplainedAndLeaksNothing(t *testing.T) {
	w := newWorkspace(t)
	// The portal does not read this quota, so huge runs into it. The other is held, and never starts.
	cloud.SetQuota(simcloud.Volume, "per_volume_gigabytes", 299)
	const config = `
resource "slipway_volume" "huge" {
  name    = "huge"
  size_gb = 300
  timeouts {
    create = "4s"
  }
}
resource "slipway_volume" "undone" {
  name       = "undone"
  size_gb    = 100000
  on_failure = "rollback"
  timeouts {
    create = "4s"
  }
}
resource "slipway_volume" "small" {
  name    = "small"
  size_gb = 1
}`
	w.write(config).tofu(failed, "apply").has("Cannot create huge", "Cannot create undone", "quota", ": timeout.")
	if state := w.state(); len(state) != 2 || state["huge"].Status != "tainted" || state["small"].Status != "" {
		t.Fatalf("the state has %+v", state)
	}

	heal := cloud.Inject(simcloud.Fault{
		Method: http.MethodPost, Path: w.resource("small").Outputs["volume_id"].(string) + "/action$",
		Status: http.StatusForbidden, Body: `{"forbidden": {"message": "Not today."}}`,
		Header: http.Header{"X-Openstack-Request-Id": {"req-1234"}},
	})
	w.write(config, "= 1\n", "= 2\n", "300", "1", "100000", "1", `create = "4s"`, "", `create = "4s"`, "")
	w.tofu(failed, "apply").has("huge is tainted", "Cannot update small", "Not today.", ": cloud_refused.", "req-1234")
	heal()
	w.tofu(done, "apply").has("small is failed", "0 added, 1 changed, 0 destroyed")

	// An update that was held to its end has changed nothing, and is still to be made.
	w.write(config, "= 1\n", "= 200000\n  timeouts {\n    update = \"1s\"\n  }\n", "300", "1", "100000", "1", `create = "4s"`, "", `create = "4s"`, "")
	w.tofu(failed, "apply").has("Cannot update small", "nothing was made or changed")
	w.tofu(failed, "apply").has("2 -> 200000")
	w.tofu(done, "destroy")
	w.wantEmpty()
}
