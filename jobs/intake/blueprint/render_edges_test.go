package blueprint_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models/spec"
)

// renderEdited edits the sound blueprint with pairs of old and new texts.
func renderEdited(t *testing.T, parameters spec.Values, edits ...string) (r *blueprint.Rendering, faults string) {
	t.Helper()
	b, err := blueprint.Read("lab", []byte(strings.NewReplacer(edits...).Replace(sound)))
	if err != nil {
		t.Fatal(err)
	}
	parameters["image"] = "x"
	r = b.Render("my", &spec.Environment{Parameters: parameters}, func(field, format string, args ...any) {
		faults += field + ": " + fmt.Sprintf(format, args...)
	})
	return r, faults
}

func TestWhatIsMissingLeavesNoHalfOutputAndNoLink(t *testing.T) {
	r, _ := renderEdited(t, spec.Values{"disk": false}, "ssh ${", "ssh ${parameters.note}@${", "[data]", `["${resources.data.name}"]`)
	same(t, 0, len(r.Formulas))
	same(t, []string(nil), r.Parts[1].Spec.(*spec.Server).Volumes)
}

func TestANumberMayHaveAnExponent(t *testing.T) {
	r, _ := renderEdited(t, spec.Values{"gb": json.Number("1.2e+2")})
	same(t, &spec.Volume{SizeGB: 120}, r.Parts[1].Spec)
	_, faults := renderEdited(t, spec.Values{"gb": json.Number("1e9999999")}, "type: integer", "type: number")
	same(t, "parameters.gb: must be a number", faults)
}
