package blueprint

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/spec"
)

// override is a value for one field. Its path starts with the resource, and goes on into its spec.
type override struct {
	path  []string
	value any
}

// Overridden returns an environment's overrides by the paths that Overrides lists, or paths inside
// those, whether they were written nested or with dots.
func (b *Blueprint) Overridden(given spec.Values) spec.Values {
	flat := spec.Values{}
	for _, o := range b.admit(given, func(string, string, ...any) {}) {
		flat[strings.Join(o.path, ".")] = o.value
	}
	return flat
}

// admit returns the overrides that the blueprint allows, and reports the rest.
func (b *Blueprint) admit(given spec.Values, report spec.Report) (allowed []override) {
	var walk func(prefix string, fields map[string]any)
	walk = func(prefix string, fields map[string]any) {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			path := prefix + key
			inner, nested := fields[key].(map[string]any)
			switch {
			case fields[key] == nil:
			case slices.ContainsFunc(b.Overrides, func(listed string) bool { return within(path, listed) }):
				allowed = append(allowed, override{strings.Split(path, "."), fields[key]})
			case nested && slices.ContainsFunc(b.Overrides, func(listed string) bool { return within(listed, path) }):
				walk(path+".", inner)
			case len(b.Overrides) == 0:
				report("overrides."+quotable(path), "cannot be set: %s allows no overrides", b.Name)
			default:
				report("overrides."+quotable(path), "cannot be set: %s allows only %s", b.Name, strings.Join(b.Overrides, ", "))
			}
		}
	}
	walk("", given)
	return allowed
}

func within(path, outer string) bool { return strings.HasPrefix(path+".", outer+".") }

// apply sets the field. A mapping is merged with the one that is there, and anything else replaces it.
func (o override) apply(body *datafile.Node, part *Part) {
	value := o.value
	for _, key := range slices.Backward(o.path[1:]) {
		value = map[string]any{key: value}
	}
	merge(body, datafile.NodeOf(map[string]any{"spec": value}, body.Line))
	at := "spec." + strings.Join(o.path[1:], ".")
	if _, merged := o.value.(map[string]any); !merged {
		maps.DeleteFunc(part.origins, func(location, _ string) bool { return strings.HasPrefix(location, at+"[") })
	}
	part.origins[at] = "overrides." + strings.Join(o.path, ".")
}

func merge(into, from *datafile.Node) {
	if into.Shape != datafile.Mapping || from.Shape != datafile.Mapping {
		*into = *from
		return
	}
	for _, f := range from.Fields {
		if there := into.Get(f.Key); there != nil {
			merge(there, f.Value)
		} else {
			into.Fields = append(into.Fields, f)
		}
	}
}
