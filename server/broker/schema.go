package broker

import (
	"encoding/json"
	"maps"
	"regexp"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
)

// Parameters that are the broker's own.
const (
	allowReplaceParameter = "allow_replace"
	forParameter          = "for"
)

const (
	maxSchemaBytes = 64_000
	draft4         = "http://json-schema.org/draft-04/schema#"
)

// These are searched for in a schema's JSON. A parameter that has such a name only costs it its place in the catalog.
var (
	laterKeyword = regexp.MustCompile(`"(const|contains|if|propertyNames|prefixItems|dependent\w+|unevaluated\w+|\$id|\$anchor|\$dynamic\w+)":`)
	externalRef  = regexp.MustCompile(`"\$ref":"[^#]`)
)

type object = map[string]any

type schemas struct {
	Instance struct {
		Create input `json:"create,omitzero"`
		Update input `json:"update,omitzero"`
	} `json:"service_instance"`
	Binding struct {
		Create input `json:"create,omitzero"`
	} `json:"service_binding,omitzero"`
}

type input struct {
	Parameters object `json:"parameters"`
}

func schemasOf(b *blueprint.Blueprint, p *blueprint.Plan) (s schemas) {
	create, required := planSchema(b, p)
	if len(required) > 0 {
		create["required"] = required
	}
	update, _ := planSchema(b, p)
	update["properties"].(object)[allowReplaceParameter] = object{
		"type": "boolean", "title": "Allow replacement", "description": "Let this update destroy data or an address. It is not stored.",
	}
	s.Instance.Create, s.Instance.Update = publish(create), publish(update)
	if len(b.Bind) > 0 {
		var choices []any
		for _, key := range b.Bind {
			choices = append(choices, key)
		}
		s.Binding.Create = publish(object{"type": "object", "additionalProperties": false, "properties": object{forParameter: object{
			"type": "string", "enum": choices, "description": "What the credential opens. Unless set, the first of these that the instance has.",
		}}})
	}
	return s
}

// planSchema is the blueprint's schema as the plan leaves it, and apart from that what it still requires.
func planSchema(b *blueprint.Blueprint, p *blueprint.Plan) (schema object, required []any) {
	written, _ := b.Schema["properties"].(object)
	properties := object{}
	for _, parameter := range b.Parameters {
		preset, fixed := p.Preset(parameter)
		if fixed {
			continue
		}
		property := object{}
		if own, ok := written[parameter.Name].(object); ok {
			maps.Copy(property, own)
		}
		// A platform shows its catalog to all its users.
		if delete(property, "default"); preset != nil && !parameter.Secret {
			property["default"] = preset
		}
		if properties[parameter.Name] = property; parameter.Required && preset == nil {
			required = append(required, parameter.Name)
		}
	}
	schema = maps.Clone(b.Schema)
	schema["properties"] = properties
	delete(schema, "required")
	return schema, required
}

// publish declares the schema as draft 4, the only one that all platforms know. One that needs a later
// draft, or that a catalog may not hold, is left out: Cloud Foundry would refuse all the catalog for it.
func publish(schema object) input {
	schema["$schema"] = draft4
	text, err := json.Marshal(schema)
	if err != nil || len(text) > maxSchemaBytes || laterKeyword.Match(text) || externalRef.Match(text) || !compiles(schema) {
		return input{}
	}
	return input{schema}
}

func compiles(schema object) bool {
	const url = "broker:///parameters"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	err := compiler.AddResource(url, schema)
	if err == nil {
		_, err = compiler.Compile(url)
	}
	return err == nil
}
