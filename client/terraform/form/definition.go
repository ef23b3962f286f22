package form

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/slipway-portal/slipway/client"
	"github.com/slipway-portal/slipway/models/spec"
)

// Define returns the kind, spec, description and labels that the values ask for, in canonical form.
// It passes over unknown values, and over faults: see [Form.Check].
func (f *Form) Define(values Values) client.Definition {
	s, _ := f.decode(values)
	s.Validate(func(string, string, ...any) {})
	definition, err := client.Define("", s)
	if err != nil {
		panic(fmt.Sprintf("form: a spec is not plain data: %v", err))
	}
	definition.Description = strings.Join(strings.Fields(values.Text("description")), " ")
	definition.Labels = map[string]string{}
	for key, value := range objectOf(Plain(values["labels"])) {
		definition.Labels[key], _ = value.(string)
	}
	return definition
}

// plain has the form's own attributes, as JSON data.
func (f *Form) plain(values Values) map[string]any {
	fields := map[string]any{}
	for name := range f.types {
		fields[name] = Plain(values[name])
	}
	return fields
}

func (f *Form) decode(values Values) (spec.Spec, error) {
	fields := f.plain(values)
	for _, name := range f.twinned {
		fields[name], _ = merge(objectOf(fields[name]), objectOf(fields[hidden+name]))
	}
	s := spec.New(f.kind)
	text, err := json.Marshal(fields)
	if err != nil {
		return s, err
	}
	return s, json.Unmarshal(text, s)
}

// meaning lays a definition out as JSON data, by attribute. A field with a twin is split as in `like`.
func (f *Form) meaning(definition client.Definition, like Values) map[string]any {
	var fields map[string]any
	decoder := json.NewDecoder(bytes.NewReader(definition.Spec))
	decoder.UseNumber()
	if decoder.Decode(&fields) != nil || fields == nil {
		fields = map[string]any{} // there is no definition yet
	}
	for _, name := range f.twinned {
		open, secret := split(objectOf(fields[name]), like[name])
		fields[name], fields[hidden+name] = orNil(open), orNil(secret)
	}
	labels := map[string]any{}
	for key, value := range definition.Labels {
		labels[key] = value
	}
	if fields["labels"] = orNil(labels); definition.Description != "" {
		fields["description"] = definition.Description
	}
	return fields
}

func (f *Form) meaningOf(values Values) map[string]any { return f.meaning(f.Define(values), values) }

// Same reports whether two definitions have the same spec, description and labels.
func (f *Form) Same(a, b client.Definition) bool {
	return reflect.DeepEqual(f.meaning(a, nil), f.meaning(b, nil))
}

// Changed names the attributes of the form that are not the same to the letter, or are not yet known.
func (f *Form) Changed(before, after Values) (names []string) {
	for name := range f.types {
		if !after[name].IsFullyKnown() || !reflect.DeepEqual(Plain(before[name]), Plain(after[name])) {
			names = append(names, name)
		}
	}
	return names
}

// Unknowns names the fields of the spec that are not yet wholly known.
func (f *Form) Unknowns(values Values) (names []string) {
	for name := range f.types {
		if InSpec(name) && !values[name].IsFullyKnown() {
			names = append(names, name)
		}
	}
	return names
}

// InSpec reports whether an attribute of a form is a field of the spec.
func InSpec(name string) bool { return name != "description" && name != "labels" }

func objectOf(data any) map[string]any {
	object, _ := data.(map[string]any)
	return object
}

func itemOf(data any, i int) any {
	if list, _ := data.([]any); i < len(list) {
		return list[i]
	}
	return nil
}

func orNil(object map[string]any) any {
	if len(object) == 0 {
		return nil
	}
	return object
}
