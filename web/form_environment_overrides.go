package web

import (
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/spec"
)

func overrideField(path string) string { return "overrides." + path }

func (e *editor) storedOverrides() spec.Values {
	return e.blueprint.Overridden(storedSpec[spec.Environment](e).Overrides)
}

// overridePaths has those that the blueprint lists, and any inside them that were given through the API.
func (e *editor) overridePaths() []string {
	paths := slices.Clone(e.blueprint.Overrides)
	for _, path := range slices.Sorted(maps.Keys(e.storedOverrides())) {
		if !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

// readOverrides returns the stored ones as they were written, nested or not, unless one has changed.
func (e *editor) readOverrides(d *draft) spec.Values {
	stored, values, changed := e.storedOverrides(), spec.Values{}, e.upgrading()
	for _, path := range e.overridePaths() {
		field, value := overrideField(path), stored[path]
		d.valueFields = append(d.valueFields, field)
		if plainLines(e.Get(field)) != dataText(value) {
			value, changed = e.data(d, field), true
		}
		if value != nil {
			values[path] = value
		}
		e.forgetPrivateKey(field, strings.HasSuffix(path, ".ssh_key"))
	}
	if !changed {
		return storedSpec[spec.Environment](e).Overrides
	}
	return values
}

func (e *editor) overridesSummary() string {
	set := slices.DeleteFunc(e.overridePaths(), func(path string) bool { return e.or(overrideField(path), "") == "" })
	if len(set) == 0 {
		return "None"
	}
	return strings.Join(set, ", ")
}
