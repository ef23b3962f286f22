package blueprint

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
)

const schemaURL = "blueprint:///parameters"

var parameterName = regexp.MustCompile(`^[A-Za-z][\w-]{0,62}$`)

// Parameter is one property of the schema, as a form needs it.
type Parameter struct {
	Name, Title, Description string
	// Type is that of JSON Schema, or "" if it may have several.
	Type string
	// Format tells a form what to offer: flavor, image, zone, ssh-key, multiline, or one of JSON Schema's.
	Format   string
	Required bool
	// Secret is set by writeOnly. Only user_data may hold it.
	Secret bool
	// Default is nil if the schema has none. A plan may have its own.
	Default          any
	Enum, Examples   []any
	Minimum, Maximum json.Number
}

// readSchema always leaves a schema: after a mistake, one that takes anything.
func (r *reader) readSchema(n *datafile.Node) {
	r.Schema, r.schema = map[string]any{"type": "object", "additionalProperties": false}, new(jsonschema.Schema)
	if n == nil {
		return
	}
	written, _ := r.Value(n, "parameters").(map[string]any)
	if written["type"] != "object" || n.Get("properties") == nil {
		r.Faults.Add("parameters", "must be a JSON Schema with `type: object`, and each parameter under `properties`")
		return
	}
	r.Schema = written
	r.Schema["additionalProperties"] = false
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{}) // no $ref leads to a file or a host
	compiler.AssertFormat()
	err := compiler.AddResource(schemaURL, r.Schema)
	var compiled *jsonschema.Schema
	if err == nil {
		compiled, err = compiler.Compile(schemaURL)
	}
	if err != nil {
		r.explainSchema(err)
	} else {
		r.schema = compiled
	}
	for _, f := range n.Get("properties").Fields {
		if !parameterName.MatchString(f.Key) {
			r.Faults.Add("parameters.properties."+f.Key, "must be named with letters, digits, _ and -, starting with a letter")
		}
		r.Parameters = append(r.Parameters, r.describe(f))
	}
}

func (r *reader) explainSchema(err error) {
	if invalid, ok := errors.AsType[*jsonschema.SchemaValidationError](err); ok {
		explain(invalid.Err, "parameters", r.Faults.Add)
	} else if _, ok := errors.AsType[*jsonschema.LoadURLError](err); ok {
		r.Faults.Add("parameters", "has a $ref or a $schema that leads outside the file, where nothing is read")
	} else {
		r.Faults.Add("parameters", "is not a valid JSON Schema: %s", strings.ReplaceAll(err.Error(), schemaURL, ""))
	}
}

func (r *reader) describe(f datafile.Field) Parameter {
	p := Parameter{Name: f.Key, Required: slices.Contains(r.schema.Required, f.Key)}
	// The compiler drops a format that it does not know.
	if format := f.Value.Get("format"); format != nil {
		p.Format = format.Text
	}
	own := r.schema.Properties[f.Key]
	p.Secret = holdsSecret(own, map[*jsonschema.Schema]bool{})
	for _, s := range chain(own) {
		p.Title, p.Description = cmp.Or(p.Title, s.Title), cmp.Or(p.Description, oneLine(s.Description))
		p.Minimum, p.Maximum = cmp.Or(p.Minimum, number(s.Minimum)), cmp.Or(p.Maximum, number(s.Maximum))
		if types := typesOf(s); len(types) == 1 {
			p.Type = types[0]
		}
		if s.Default != nil && p.Default == nil {
			p.Default = coerce(*s.Default, own)
		}
		if s.Enum != nil && p.Enum == nil {
			p.Enum = s.Enum.Values
		}
		p.Examples = append(p.Examples, s.Examples...)
	}
	p.Title = cmp.Or(p.Title, strings.ReplaceAll(f.Key, "_", " "))
	return p
}

// holdsSecret reports whether a schema, which may be nil, has writeOnly on its value or on any of that.
func holdsSecret(s *jsonschema.Schema, seen map[*jsonschema.Schema]bool) bool {
	if s == nil || seen[s] {
		return false
	}
	seen[s] = true
	others, _ := s.AdditionalProperties.(*jsonschema.Schema)
	inner := slices.Concat([]*jsonschema.Schema{s.Ref, others, schemaOfItems(s)}, s.AllOf, s.AnyOf, s.OneOf, slices.Collect(maps.Values(s.Properties)))
	return s.WriteOnly || slices.ContainsFunc(inner, func(s *jsonschema.Schema) bool { return holdsSecret(s, seen) })
}

// chain lists a schema, which may be nil, and those that its $ref leads through.
func chain(s *jsonschema.Schema) (all []*jsonschema.Schema) {
	for ; s != nil && !slices.Contains(all, s); s = s.Ref {
		all = append(all, s)
	}
	return all
}

func typesOf(s *jsonschema.Schema) []string {
	if s.Types == nil {
		return nil
	}
	return s.Types.ToStrings()
}

func number(r *big.Rat) json.Number {
	if r == nil {
		return ""
	}
	digits, _ := r.FloatPrec()
	return json.Number(r.FloatString(digits))
}
