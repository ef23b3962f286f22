package blueprint_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const sound = `title: Lab
description: A server to try things on.
parameters:
  type: object
  required: [image]
  properties:
    image: {type: string}
    note: {type: string, maxLength: 200}
    gb: {type: integer, minimum: 1, default: 5}
    disk: {type: boolean, default: true}
    groups: {type: array, items: {type: string}}
    token: {type: string, pattern: "^t-", writeOnly: true}
plans:
  small: {defaults: {gb: 2}}
  tiny: {fixed: {gb: 1}}
resources:
  - name: net
    kind: network
    spec: {cidr: 10.0.0.0/24}
  - name: data
    kind: volume
    when: ${parameters.disk}
    spec:
      size_gb: ${parameters.gb}
  - name: vm
    kind: server
    description: ${parameters.note}
    spec:
      flavor: m1.small
      image: ${parameters.image}
      network: net
      security_groups: ${parameters.groups}
      volumes: [data]
      user_data: echo ${HOME} ${environment.name} ${parameters.token} $${parameters.token}
outputs:
  ssh: ssh ${resources.vm.private_ip}
  volume: ${resources.data.volume_id}
overrides: [vm.zone, net.dns]
`

func same(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func render(t *testing.T, e *spec.Environment) (*blueprint.Rendering, []string) {
	t.Helper()
	b, err := blueprint.Read("lab", []byte(sound))
	if err != nil {
		t.Fatal(err)
	}
	var faults []string
	report := func(field, format string, args ...any) {
		faults = append(faults, field+": "+fmt.Sprintf(format, args...))
	}
	e.Blueprint = "lab"
	e.Validate(report)
	return b.Render("my", e, report), faults
}

func TestRenderFillsInAndLinks(t *testing.T) {
	e := &spec.Environment{
		Parameters: spec.Values{"image": json.Number("24.10"), "groups": []string{"net"}, "token": "t-1", "disk": "yes"},
		Overrides:  spec.Values{"vm.zone": "a", "net": map[string]any{"dns": []string{"9.9.9.9"}}},
	}
	r, faults := render(t, e)
	same(t, []string(nil), faults)
	same(t, "small", e.Plan)
	same(t, spec.Values{"image": "24.10", "groups": []any{"net"}, "token": "t-1", "disk": true}, e.Parameters)
	same(t, &spec.Network{CIDR: "10.0.0.0/24", DNS: []string{"9.9.9.9"}}, r.Parts[0].Spec)
	same(t, &spec.Volume{SizeGB: 2}, r.Parts[1].Spec)
	same(t, &spec.Server{
		Flavor: "m1.small", Image: "24.10", Network: "my-net", Volumes: []string{"my-data"}, Zone: "a",
		SecurityGroups: []string{"net"}, // a parameter names the team's
		UserData:       "echo ${HOME} my t-1 ${parameters.token}",
	}, r.Parts[2].Spec)
	same(t, models.Formula{{Text: "ssh "}, {Part: "vm", Output: "private_ip"}}, r.Formulas["ssh"])
}

func TestAResourceThatIsLeftOutTakesItsLinksAndOutputsAlong(t *testing.T) {
	r, _ := render(t, &spec.Environment{Parameters: spec.Values{"image": "x", "disk": false}})
	same(t, 2, len(r.Parts))
	same(t, []string(nil), r.Parts[1].Spec.(*spec.Server).Volumes)
	same(t, 1, len(r.Formulas))
}

func TestAParameterStaysAValue(t *testing.T) {
	for _, text := range []string{"x\n      public_ip: true", `", public_ip: true, zone: "`, "${parameters.token}", "*alias", "{a: b}", "null", "- 1"} {
		r, faults := render(t, &spec.Environment{Parameters: spec.Values{"image": text, "note": text, "token": "t-secret"}})
		same(t, []string(nil), faults)
		server := r.Parts[2].Spec.(*spec.Server)
		same(t, []any{text, text, false, ""}, []any{server.Image, r.Parts[2].Description, server.PublicIP, server.Zone})
	}
}

func TestRenderNamesEachFaultAndQuotesNoValue(t *testing.T) {
	r, faults := render(t, &spec.Environment{
		Parameters: spec.Values{"imag": "x", "gb": 0, "disk": "perhaps", "token": "hunter2", "groups": []any{"a", []string{}}, "pass word": ""},
		Overrides:  spec.Values{"vm": map[string]any{"flavor": "huge"}, "net": "x"},
	})
	if r != nil {
		t.Error("it was rendered")
	}
	same(t, `overrides.net: cannot be set: lab allows only vm.zone, net.dns
overrides.vm.flavor: cannot be set: lab allows only vm.zone, net.dns
parameters.imag: is not a parameter of lab; did you mean "image"?
parameters.?: is not a parameter of lab; the choices are image, note, gb, disk, groups, token
parameters.image: is required
parameters.disk: must be true or false
parameters.gb: must be at least 1
parameters.groups[1]: must be text
parameters.token: must match ^t-`, strings.Join(faults, "\n"))
}

func TestAPlanKeepsWhatItFixes(t *testing.T) {
	_, faults := render(t, &spec.Environment{Plan: "tiny", Parameters: spec.Values{"image": "x", "gb": 9}})
	same(t, []string{"parameters.gb: is fixed by the plan tiny: leave it out, or choose another plan"}, faults)
	r, _ := render(t, &spec.Environment{Plan: "tiny", Parameters: spec.Values{"image": "x", "gb": "1"}})
	same(t, &spec.Volume{SizeGB: 1}, r.Parts[1].Spec)
	same(t, "plan", r.Parts[1].Blame(models.Fault{Location: "spec.size_gb"}).Location)
	_, faults = render(t, &spec.Environment{Plan: "tin"})
	same(t, []string{`plan: lab has no plan "tin"; did you mean "tiny"?`}, faults)
}
