package blueprint

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const rehearsalName = "example"

// rehearse makes an environment of each plan, with each resource that can be left out both in and out.
func (r *reader) rehearse() {
	switches := slices.Compact(slices.Sorted(slices.Values(namesOf(r.Resources, func(r Resource) string { return r.when }))))
	for i := range r.Plans {
		plan := &r.Plans[i]
		values, guessed := map[string]any{}, map[string]bool{}
		for _, p := range r.Parameters {
			if values[p.Name], _ = plan.Preset(p); values[p.Name] == nil && p.Required {
				values[p.Name], guessed["parameters."+p.Name] = sample(p), len(p.Examples)+len(p.Enum) == 0
			}
		}
		r.rehearseWith(plan, values, guessed, "")
		for _, name := range switches {
			if name != "" && plan.Fixed[name] == nil {
				flipped := maps.Clone(values)
				flipped[name] = values[name] != true
				r.rehearseWith(plan, flipped, guessed, name)
			}
		}
	}
}

// rehearseWith does not mind a fault in a value that was only guessed.
func (r *reader) rehearseWith(plan *Plan, values map[string]any, guessed map[string]bool, flipped string) {
	stage := renderer{Blueprint: r.Blueprint, environment: rehearsalName, plan: plan, values: values}
	holders := map[string]string{}
	for _, resource := range r.Resources {
		if !stage.includes(resource) || spec.New(resource.Kind) == nil {
			continue
		}
		part := stage.part(resource)
		report := func(fault models.Fault) {
			at, origin := resource.at+"."+fault.Location, part.origin(fault.Location)
			switch name, given := strings.CutPrefix(origin, "parameters."); {
			case given && r.Parameter(name) == nil:
				return
			case given && values[name] == nil:
				fault.Message += " (the parameter " + name + " may be left out: require it, or give it a default)"
			case origin != "":
				fault.Message += " (as the plan " + plan.Name + " has it)"
			case flipped != "":
				fault.Message += " (when " + flipped + " is " + stage.textOf(piece{reference: reference{scope: parametersScope, name: flipped}}) + ")"
			}
			r.Lines[at] = cmp.Or(part.lines.Of(fault.Location), r.Lines[resource.at])
			r.Faults.Add(at, "%s", fault.Message)
		}
		var faults models.Faults
		spec.ValidateLabels(part.Labels, faults.Add)
		part.Spec.Validate(func(field, format string, args ...any) {
			if !guessed[part.origin("spec."+field)] {
				faults.Add("spec."+field, format, args...)
			}
		})
		for _, fault := range slices.Concat(part.Faults, faults) {
			report(fault)
		}
		if home := r.Resource(resource.Identity); home != nil && !stage.includes(*home) {
			report(models.Fault{Location: "identity", Message: home.Name + " is left out"})
		}
		r.checkLinks(resource, part, holders)
	}
}

// checkLinks notes in holders who has each resource that only one can have, such as a volume.
func (r *reader) checkLinks(resource Resource, part *Part, holders map[string]string) {
	for _, link := range part.Spec.Links() {
		if part.origin("spec."+link.Field) != "" || link.Name == "" {
			continue
		}
		at, name := resource.at+".spec."+link.Field, strings.TrimPrefix(link.Name, PartName(rehearsalName, ""))
		kinds := slices.DeleteFunc(spec.Kinds(), func(kind spec.Kind) bool { return !link.Accepts(kind) })
		switch r.checkSibling(at, name, kinds...); {
		case r.Faults.Covers(at):
		case projectOf(*r.Resource(name)) != projectOf(resource):
			r.Faults.Add(at, "%s is in %s, and %s is in %s: give both the same identity", name, projectOf(*r.Resource(name)), resource.Name, projectOf(resource))
		case link.Exclusive && holders[name] != "":
			r.Faults.Add(at, "%s already belongs to %s", name, holders[name])
		case link.Exclusive:
			holders[name] = resource.Name
		}
	}
}

func projectOf(resource Resource) string {
	switch {
	case resource.Kind == spec.KindIdentity:
		return "the project of " + resource.Name
	case resource.Identity != "":
		return "the project of " + resource.Identity
	default:
		return "the environment's project"
	}
}

// sample is a value for a parameter that an environment has to give.
func sample(p Parameter) any {
	if known := slices.Concat(p.Examples, p.Enum); len(known) > 0 {
		return known[0]
	}
	switch p.Type {
	case "boolean":
		return true
	case "array":
		return []any{}
	case "object":
		return map[string]any{}
	default:
		return cmp.Or(p.Minimum, json.Number("1"))
	}
}
