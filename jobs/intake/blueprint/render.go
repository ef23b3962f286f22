package blueprint

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Rendering is what an environment is made of.
type Rendering struct {
	Parts    []*Part
	Formulas map[string]models.Formula
}

// renderer fills in one blueprint for one environment.
type renderer struct {
	*Blueprint
	environment string
	plan        *Plan
	values      map[string]any
	overrides   []override
}

// Render works out the parts of the named environment, and makes its spec canonical. It returns nil
// if it has reported a fault in that spec. The parts' own specs are yet to be validated.
func (b *Blueprint) Render(name string, e *spec.Environment, report spec.Report) *Rendering {
	sound := true
	refuse := func(field, format string, args ...any) {
		sound = false
		report(field, format, args...)
	}
	r := renderer{Blueprint: b, environment: name, plan: b.Plan(e.Plan), overrides: b.admit(e.Overrides, refuse)}
	if r.plan == nil {
		report("plan", "%s has no plan %q%s", b.Name, infra.Clip(e.Plan), infra.Suggest(e.Plan, namesOf(b.Plans, func(p Plan) string { return p.Name })))
		return nil
	}
	e.Plan, e.Version, e.Parameters = r.plan.Name, b.Version, coerceAll(e.Parameters, b.schema)
	if r.values = b.resolve(r.plan, e.Parameters, refuse); !sound {
		return nil
	}
	return r.render()
}

func (r *renderer) render() *Rendering {
	rendering := &Rendering{Formulas: map[string]models.Formula{}}
	for _, resource := range r.Resources {
		if r.includes(resource) {
			rendering.Parts = append(rendering.Parts, r.part(resource))
		}
	}
	for _, output := range r.Outputs {
		if formula := r.formula(output.text); formula != nil {
			rendering.Formulas[output.Name] = formula
		}
	}
	return rendering
}

func (r *renderer) includes(resource Resource) bool {
	return resource.when == "" || r.values[resource.when] == true
}

func (r *renderer) part(resource Resource) *Part {
	part := &Part{Key: resource.Name, Name: PartName(r.environment, resource.Name), origins: map[string]string{}}
	if resource.Identity != "" {
		part.Identity = PartName(r.environment, resource.Identity)
	}
	if resource.when != "" {
		part.origins["kind"] = r.originOf(resource.when) // to leave it out may be the remedy
	}
	body := r.substitute(resource.body, "", part)
	for _, o := range r.overrides {
		if o.path[0] == resource.Name {
			o.apply(body, part)
		}
	}
	part.decode(clone(body), resource.Kind)
	// A name that a parameter gives is of one of the team's resources, and any other of a sibling.
	links := part.Spec.Links()
	if origin := spec.OriginOf(part.Spec); r.Resource(origin.Name) != nil && origin.Accepts(r.Resource(origin.Name).Kind) {
		links = append(links, origin)
	}
	for _, link := range links {
		at := "spec." + link.Field
		name, n := strings.TrimSpace(link.Name), nodeAt(body, at)
		sibling := cmp.Or(r.Resource(name), r.Resource(strings.TrimPrefix(name, PartName(r.environment, ""))))
		switch origin := part.origin(at); {
		case sibling == nil || n == nil || origin != "" && !strings.HasPrefix(origin, "overrides."):
		case r.includes(*sibling):
			n.Text = PartName(r.environment, sibling.Name)
		default:
			n.Shape = datafile.Null
		}
	}
	part.decode(body, resource.Kind)
	return part
}

// substitute returns a copy of a node with its references filled in. What they bring is not looked
// at again, so no value can add a field or a reference.
func (r *renderer) substitute(n *datafile.Node, at string, part *Part) *datafile.Node {
	filled := &datafile.Node{Shape: n.Shape, Line: n.Line}
	for _, item := range n.Items {
		if item = r.substitute(item, fmt.Sprintf("%s[%d]", at, len(filled.Items)), part); item.Shape != datafile.Null {
			filled.Items = append(filled.Items, item)
		}
	}
	for _, f := range n.Fields {
		f.Value = r.substitute(f.Value, strings.TrimPrefix(at+"."+f.Key, "."), part)
		filled.Fields = append(filled.Fields, f)
	}
	for _, p := range split(n.Text) {
		if filled.Text += r.textOf(p); p.scope == parametersScope {
			part.origins[at] = r.originOf(p.name)
		}
	}
	if ref, whole := wholeReference(n.Text); whole && ref.scope == parametersScope {
		filled = datafile.NodeOf(r.values[ref.name], n.Line)
		if filled.Shape == datafile.Null && strings.HasSuffix(at, "]") {
			delete(part.origins, at) // the next item takes its place
		}
	}
	return filled
}

func (r *renderer) textOf(p piece) string {
	switch {
	case p.scope == parametersScope && r.values[p.name] != nil:
		return fmt.Sprint(r.values[p.name])
	case p.scope == environmentScope:
		return r.environment
	case p.scope == resourcesScope:
		return PartName(r.environment, p.name)
	default:
		return p.text
	}
}

// originOf is the field of the environment's spec that decides a parameter.
func (r *renderer) originOf(parameter string) string {
	if _, fixed := r.plan.Fixed[parameter]; fixed {
		return "plan"
	}
	return "parameters." + parameter
}

// formula is nil for an output of a resource that is left out, or of a parameter that has no value.
func (r *renderer) formula(text string) (formula models.Formula) {
	for _, p := range split(text) {
		switch {
		case p.scope == resourcesScope && !r.includes(*r.Resource(p.name)), p.scope == parametersScope && r.values[p.name] == nil:
			return nil
		case p.scope == resourcesScope && p.field != "name":
			formula = append(formula, models.Term{Part: p.name, Output: p.field})
		default:
			formula = append(formula, models.Term{Text: r.textOf(p)})
		}
	}
	return formula
}

// nodeAt follows a location such as "spec.rules[0].from". It is nil if that leads nowhere.
func nodeAt(n *datafile.Node, location string) *datafile.Node {
	for step := range strings.FieldsFuncSeq(location, func(r rune) bool { return r == '.' || r == '[' }) {
		var i int
		if _, err := fmt.Sscanf(step, "%d]", &i); err == nil && n != nil && i < len(n.Items) {
			n = n.Items[i]
		} else {
			n = n.Get(step)
		}
	}
	return n
}
