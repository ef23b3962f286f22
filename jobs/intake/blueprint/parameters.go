package blueprint

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Preset returns the value that a parameter has in a plan unless it is given, or nil, and whether
// the plan fixes it.
func (p *Plan) Preset(parameter Parameter) (value any, fixed bool) {
	if value, fixed = p.Fixed[parameter.Name]; fixed {
		return value, true
	}
	if value, ok := p.Defaults[parameter.Name]; ok {
		return value, false
	}
	return parameter.Default, false
}

// resolve returns the value of each parameter that has one.
func (b *Blueprint) resolve(plan *Plan, given spec.Values, report spec.Report) map[string]any {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if b.Parameter(name) == nil {
			report("parameters."+quotable(name), "is not a parameter of %s%s", b.Name, infra.Suggest(name, b.parameterNames()))
		}
	}
	values := map[string]any{}
	for _, parameter := range b.Parameters {
		value, fixed := plan.Preset(parameter)
		if own, ok := given[parameter.Name]; ok && !fixed {
			value = own
		} else if ok && spec.Hash(own) != spec.Hash(value) {
			report("parameters."+parameter.Name, "is fixed by the plan %s: leave it out, or choose another plan", plan.Name)
		}
		if value != nil && (value != "" || !parameter.Required) {
			values[parameter.Name] = value
		}
	}
	explain(b.schema.Validate(values), "parameters", report)
	return values
}

// quotable hides a key that may be a secret which has slipped out of its place.
func quotable(key string) string {
	if slices.ContainsFunc(strings.Split(key, "."), func(word string) bool { return !parameterName.MatchString(word) }) {
		return "?"
	}
	return key
}

// coerceAll is nil if no value is left.
func coerceAll(values spec.Values, schema *jsonschema.Schema) spec.Values {
	if coerced, _ := coerce(map[string]any(values), schema).(map[string]any); len(coerced) > 0 {
		return coerced
	}
	return nil
}

// coerce reads a value as its schema wants it, however it was quoted, as a form and YAML need. What
// cannot be read so is left for the schema to refuse. The schema may be nil.
func coerce(value any, schema *jsonschema.Schema) any {
	var types []string
	for _, s := range chain(schema) {
		types = append(types, typesOf(s)...)
	}
	wants := func(name string) bool { return slices.Contains(types, name) }
	switch value := value.(type) {
	case map[string]any:
		fields := map[string]any{}
		for key, field := range value {
			if field = coerce(field, schemaOfField(schema, key)); field != nil {
				fields[key] = field
			}
		}
		return fields
	case []any:
		items := []any{}
		for _, item := range value {
			if item = coerce(item, schemaOfItems(schema)); item != nil {
				items = append(items, item)
			}
		}
		return items
	case nil:
		return nil
	}
	value = withoutExponent(value)
	_, quoted := value.(string)
	_, isBool := value.(bool)
	text := strings.TrimSpace(fmt.Sprint(value))
	switch truth, isTruth := datafile.Truth(text); {
	case len(types) == 0 || quoted && wants("string") || isBool && wants("boolean"):
		return value
	case text == "":
		return nil
	case (wants("integer") || wants("number")) && datafile.IsNumber(text):
		return json.Number(strings.TrimSuffix(text, ".0")) // programs write 10.0 for 10
	case wants("boolean") && isTruth:
		return truth
	case wants("string"):
		return text
	default:
		return value
	}
}

// withoutExponent writes out a number such as 1e+06, as programs send them. One that is too long for
// that becomes text, since the validator cannot take every number.
func withoutExponent(value any) any {
	given, ok := value.(json.Number)
	if !ok || datafile.IsNumber(given.String()) {
		return value
	}
	near, err := given.Float64()
	if plain := strconv.FormatFloat(near, 'f', -1, 64); err == nil && datafile.IsNumber(plain) {
		return json.Number(plain)
	}
	return given.String()
}

func schemaOfField(schema *jsonschema.Schema, key string) *jsonschema.Schema {
	for _, s := range chain(schema) {
		if own := s.Properties[key]; own != nil {
			return own
		}
		if others, ok := s.AdditionalProperties.(*jsonschema.Schema); ok {
			return others
		}
	}
	return nil
}

func schemaOfItems(schema *jsonschema.Schema) *jsonschema.Schema {
	for _, s := range chain(schema) {
		if items, ok := s.Items.(*jsonschema.Schema); ok {
			return items
		}
		if s.Items2020 != nil {
			return s.Items2020
		}
	}
	return nil
}
