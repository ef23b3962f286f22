package api

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// enums holds the values of the types that list theirs in code.
var enums = map[reflect.Type][]any{
	reflect.TypeFor[models.RequestState]():  enumOf(models.RequestStates),
	reflect.TypeFor[models.ResourceState](): enumOf(models.ResourceStates),
	reflect.TypeFor[models.Reason]():        enumOf(models.Reasons),
	reflect.TypeFor[models.Action]():        enumOf(models.Actions),
	reflect.TypeFor[models.Role]():          enumOf(models.Roles),
}

func enumOf[T ~string](values []T) []any {
	return viewsOf(values, func(value T) any { return string(value) })
}

// schemaName gives generated clients names such as Request, RequestList and NetworkSpec.
func schemaName(t reflect.Type, hint string) string {
	name := strings.TrimSuffix(huma.DefaultSchemaNamer(t, hint), "View")
	if item, ok := strings.CutPrefix(name, "List"); ok {
		return item + "List"
	}
	if t.Implements(reflect.TypeFor[spec.Spec]()) {
		return name + "Spec"
	}
	return name
}

// refineSchemas says what huma cannot tell from struct tags.
func refineSchemas(registry huma.Registry) {
	var specs, byKind []*huma.Schema
	for _, kind := range spec.Kinds() {
		schema := registry.Schema(reflect.TypeOf(spec.New(kind)), true, "")
		specs = append(specs, schema)
		byKind = append(byKind, &huma.Schema{Title: string(kind), Properties: map[string]*huma.Schema{
			"kind": {Enum: []any{string(kind)}}, "spec": schema,
		}})
	}
	for name, schema := range registry.Map() {
		t := registry.TypeFromRef("#/components/schemas/" + name)
		for _, field := range reflect.VisibleFields(t) {
			refineField(schema, field)
		}
		if schema.Properties["spec"] == nil {
			continue
		}
		schema.Properties["kind"].Enum, schema.Properties["spec"].AnyOf, schema.AnyOf = enumOf(spec.Kinds()), specs, byKind
		for _, field := range orderfile.ReadOnly {
			if schema.Properties[field] == nil {
				schema.Properties[field] = &huma.Schema{ReadOnly: true, Description: "Ignored"}
			}
		}
	}
}

func refineField(schema *huma.Schema, field reflect.StructField) {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	switch property := schema.Properties[name]; {
	case property == nil:
	case property.Type == huma.TypeArray:
		property.Nullable = false
	case property.Ref != "" && field.Type.Kind() == reflect.Pointer && slices.Contains(schema.Required, name):
		schema.Properties[name] = &huma.Schema{AnyOf: []*huma.Schema{property, {Type: "null"}}}
	case enums[field.Type] != nil && property.Enum == nil:
		property.Enum = enums[field.Type]
	}
}

// letAnswersGrow allows further fields in each schema that no body holds, so that a client that was
// generated from this release takes the answers of a later one.
func letAnswersGrow(document *huma.OpenAPI) {
	registry, inBody := document.Components.Schemas, map[*huma.Schema]bool{}
	var mark func(*huma.Schema)
	mark = func(schema *huma.Schema) {
		if schema == nil || inBody[schema] {
			return
		}
		inBody[schema] = true
		values, _ := schema.AdditionalProperties.(*huma.Schema)
		inside := []*huma.Schema{registry.SchemaFromRef(schema.Ref), schema.Items, values}
		for _, inner := range slices.Concat(inside, schema.AnyOf, slices.Collect(maps.Values(schema.Properties))) {
			mark(inner)
		}
	}
	for _, path := range document.Paths {
		for _, op := range []*huma.Operation{path.Post, path.Put, path.Patch} {
			if op != nil && op.RequestBody != nil {
				mark(op.RequestBody.Content[jsonType].Schema)
			}
		}
	}
	for _, schema := range registry.Map() {
		if !inBody[schema] {
			schema.AdditionalProperties = nil
		}
	}
}
