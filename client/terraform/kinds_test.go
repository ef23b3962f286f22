package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestEveryKindIsAppliedImportedAndDestroyed(t *testing.T) {
	w := newWorkspace(t)
	file, err := os.ReadFile("testdata/every_kind.tf")
	must(t, err)
	config := string(file)
	for _, kind := range spec.Kinds() {
		if !strings.Contains(config, `"slipway_`+string(kind)+`"`) {
			t.Errorf("testdata/every_kind.tf has no %s", kind)
		}
	}
	w.write(config).tofu(done, "apply").lacks("hush-hush", "would be refused")
	reads := w.credentialReads()
	w.tofu(done, "plan").has("No changes.")
	if more := w.credentialReads() - reads; reads == 0 || more > 0 {
		t.Errorf("the apply read %d credentials, and the plan %d more", reads, more)
	}

	state := w.state()
	for name, held := range state {
		got := held.Attributes
		var want map[string]string
		if issued, err := w.team.Credentials(t.Context(), name); err == nil {
			want = issued.Fields
		}
		if diff := cmp.Diff(want, got.Credentials); diff != "" {
			t.Errorf("the credentials of %s (-want +got):\n%s", name, diff)
		}
		for key, want := range w.resource(name).Outputs {
			if !cmp.Equal(got.Outputs[key], want) {
				t.Errorf("%s has the output %s = %v, not %v", name, key, got.Outputs[key], want)
			}
		}
	}

	var imports strings.Builder
	blocks := regexp.MustCompile(`resource "(\w+)" "(\w+)"`).FindAllStringSubmatch(config, -1)
	for _, block := range blocks {
		fmt.Fprintf(&imports, "import {\n to = %s.%s\n id = %[2]q\n}\n", block[1], block[2])
	}
	other := w.elsewhere().write(config + imports.String())
	other.tofu(done, "apply").has(fmt.Sprintf("%d imported, 0 added, 0 changed", len(blocks))).
		lacks("hush-hush", state["db"].Attributes.Credentials["password"])
	if diff := cmp.Diff(state, other.state()); diff != "" {
		t.Errorf("the imported state differs (-applied +imported):\n%s", diff)
	}

	// What an import has spelt out must not outlive the field that it followed from.
	w.byHand("{action: rotate, resources: [{name: ci}]}")
	other.write(config, "port    = 80", "port = 8443", `"m1.tiny"
    image     = "debian-12"`, `"m1.tiny"
    image = "ubuntu-24.04"`).tofu(done, "apply").has("0 added, 2 changed", "loses what is on its disk")
	other.wantSpec("www", `{"targets":["fleet"],"port":8443,"target_port":8443,"protocol":"https","public":{"source_ranges":["198.51.100.7/32"]}}`)
	const secret = "application_credential_secret"
	if now := other.state()["ci"].Attributes.Credentials[secret]; now == "" || now == state["ci"].Attributes.Credentials[secret] {
		t.Error("the state does not have the rotated credential")
	}

	other.tofu(done, "destroy")
	other.wantEmpty()
}

func (w *workspace) credentialReads() (reads int) {
	w.t.Helper()
	for event, err := range portal.Events(w.t.Context(), client.EventFilter{Team: w.team.Name()}) {
		if must(w.t, err); event.Type == "credentials.read" {
			reads++
		}
	}
	return reads
}

func TestFaultsAreToldInThePlanAtTheirAttributes(t *testing.T) {
	w := newWorkspace(t)
	w.write(`
resource "slipway_security_group" "open" {
  name  = "Open"
  rules = [
    { ports = 22 },
    { ports = "90-80" },
    { ports = 443, from = "" },
  ]
}`).tofu(failed, "validate").has(
		`name = "Open" name: "Open" is not a valid name`, `rules[1].ports: "90-80" runs backwards`, `rules[2].from: is empty`)

	// The network is still to be made, and the portal checks the server all the same.
	w.write(`
resource "slipway_network" "net" {
  name = "net"
  cidr = "10.0.0.0/24"
}
resource "slipway_server" "web" {
  name    = "web"
  flavor  = "m1.smal"
  image   = "debian-12"
  network = slipway_network.net.name
}`).tofu(failed, "plan").has(`flavor = "m1.smal" flavor:`, `did you mean "m1.small"`)
}
