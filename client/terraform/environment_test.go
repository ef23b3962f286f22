package main

import "testing"

func TestAnEnvironmentShowsOnlyTheParametersThatAreWrittenInTheOpen(t *testing.T) {
	w := newWorkspace(t)
	const desk = `
resource "slipway_environment" "desk" {
  name                 = "desk"
  blueprint            = "workstation"
  parameters           = { image = "debian-12", data_gb = "3" }
  sensitive_parameters = { user_data = "hush-hush" }
  overrides            = { net = { dns = tolist(["192.0.2.53"]) } }
}`
	w.write(desk).tofu(done, "apply").has(`data_gb = "3"`).lacks("hush-hush")
	if address := w.state()["desk"].Attributes.Outputs["address"]; address == nil || address != w.resource("desk").Outputs["address"] {
		t.Errorf("the state has the address %v", address)
	}
	// The portal has filled in a plan and a version, and made a number of the "3".
	w.tofu(done, "plan")

	w.byHand(`resources: [{name: desk, kind: environment, spec: {blueprint: workstation,
		parameters: {image: debian-12, data_gb: 4, user_data: hush-hush, ssh_from: 203.0.113.9}}}]`)
	w.tofu(failed, "plan").has("desk would destroy data", "losing all its data")
	w.write(desk, `"3"`, "5").tofu(done, "apply").has("data_gb = 4 -> 5", "0 added, 1 changed").lacks("hush-hush", "203.0.113.9", "version =")
	w.wantSpec("desk-ssh", `{"rules":[{"protocol":"tcp","ports":"22","from":"0.0.0.0/0","direction":"ingress"}]}`)

	other := w.elsewhere().write(desk, `"3"`, "5")
	other.tofu(done, "import", "slipway_environment.desk", "desk")
	before := w.resource("desk").ETag
	if other.tofu(done, "apply").lacks("hush-hush"); w.resource("desk").ETag != before {
		t.Error("the apply that follows an import has changed it")
	}
	other.tofu(done, "plan")
	other.tofu(done, "destroy")
	other.wantEmpty()
}
