package provider

import (
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/client/terraform/form"
	"github.com/slipway-portal/slipway/models/spec"
)

// impact is what an update would touch.
type impact struct {
	// boundless is set if that cannot be told beforehand.
	boundless bool
	// objects has the keys of those that would be made or deleted.
	objects []string
	fields  []string
}

func (i impact) reaches(kind spec.Kind, output string) bool {
	source, listed := traitsOf[kind].sources[output]
	if i.boundless || !listed {
		return i.boundless || len(i.objects)+len(i.fields) > 0
	}
	return slices.ContainsFunc(source.fields, func(field string) bool { return slices.Contains(i.fields, field) }) ||
		slices.ContainsFunc(source.objects, func(key string) bool {
			return slices.ContainsFunc(i.objects, func(touched string) bool { return strings.HasPrefix(touched+":", key+":") })
		})
}

func (i impact) reachesAny(kind spec.Kind) bool {
	return slices.ContainsFunc(spec.OutputsOf(kind), func(output string) bool { return i.reaches(kind, output) })
}

// unsettle makes unknown the outputs that the update may change, and no others: an unknown value
// spreads to all that is built from it.
func (m *managed) unsettle(planned form.Values, i impact) {
	planned["state"] = form.Unknown(tftypes.String)
	for _, name := range []string{"credentials", "upgrade"} {
		if value, has := planned[name]; has && i.reaches(m.kind, name) {
			planned[name] = form.Unknown(value.Type())
		}
	}
	t := planned["outputs"].Type()
	if _, named := t.(tftypes.Object); !named || planned["outputs"].IsNull() {
		if i.reaches(m.kind, "") {
			planned["outputs"] = form.Unknown(t)
		}
		return
	}
	outputs := form.ValuesOf(planned["outputs"])
	for name, value := range outputs {
		if i.reaches(m.kind, name) {
			outputs[name] = form.Unknown(value.Type())
		}
	}
	planned["outputs"] = outputs.Object(t)
}
