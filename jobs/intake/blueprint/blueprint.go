// Package blueprint reads blueprints, and works out the resources of an environment from one.
//
// It is pure: it knows nothing of teams or clouds, and stores nothing. See docs/blueprints.md.
package blueprint

import (
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/spec"
)

// Blueprint is one version of a recipe for environments. It is shared, and never changed.
type Blueprint struct {
	Name string
	// Version is a digest of all but its title and description, however the file is laid out.
	Version            string
	Title, Description string
	// Schema is the JSON Schema of its parameters, and Parameters its properties, in the file's order.
	Schema     map[string]any
	Parameters []Parameter
	// Plans has at least one, and the first is the default.
	Plans     []Plan
	Resources []Resource
	// Outputs is in the file's order.
	Outputs []Output
	// Overrides lists the fields that an environment may set, such as "app.server.zone".
	Overrides []string
	// Bind names the resources that a broker's binding may be for. The first is the default.
	Bind []string
	// Source is the file as it was read.
	Source []byte

	schema *jsonschema.Schema
}

// Plan is a named set of parameters.
type Plan struct {
	Name        string `json:"-"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Defaults take the place of the schema's, and Fixed cannot be set by an environment.
	Defaults spec.Values `json:"defaults"`
	Fixed    spec.Values `json:"fixed"`
}

// Resource is the template of one part of an environment.
type Resource struct {
	Name string
	Kind spec.Kind
	// Identity names the resource whose project it is in, if not the environment's.
	Identity string

	// at is its location in the file.
	at string
	// when is the boolean parameter without which it is left out, if any.
	when string
	// body has its description, labels and spec, with their references still in them.
	body *datafile.Node
}

// Output is something that an environment tells of itself.
type Output struct{ Name, text string }

// Plan returns the named plan, the default for "", or nil.
func (b *Blueprint) Plan(name string) *Plan {
	if name == "" {
		return &b.Plans[0]
	}
	return find(b.Plans, func(p Plan) bool { return p.Name == name })
}

// Parameter returns the named parameter, or nil.
func (b *Blueprint) Parameter(name string) *Parameter {
	return find(b.Parameters, func(p Parameter) bool { return p.Name == name })
}

// Resource returns the named resource, or nil.
func (b *Blueprint) Resource(name string) *Resource {
	return find(b.Resources, func(r Resource) bool { return r.Name == name })
}

// Housed reports whether it brings its own identity for all that it makes.
func (b *Blueprint) Housed() bool {
	return !slices.ContainsFunc(b.Resources, func(r Resource) bool { return r.Kind != spec.KindIdentity && r.Identity == "" })
}

// PartName is the name, in its team, of a blueprint's resource in the named environment.
func PartName(environment, resource string) string { return environment + "-" + resource }

func (b *Blueprint) parameterNames() []string {
	return namesOf(b.Parameters, func(p Parameter) string { return p.Name })
}

func (b *Blueprint) resourceNames() []string {
	return namesOf(b.Resources, func(r Resource) string { return r.Name })
}

func find[T any](items []T, match func(T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return &items[i]
	}
	return nil
}

func namesOf[T any](items []T, name func(T) string) (names []string) {
	for _, item := range items {
		names = append(names, name(item))
	}
	return names
}
