package blueprint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// check finds the mistakes that an environment would otherwise meet.
func (r *reader) check() {
	r.checkHeading("title", r.Title, 100)
	r.checkHeading("description", r.Description, 1000)
	if len(r.Resources) == 0 || len(r.Resources) > maxResources {
		r.Faults.Add("resources", "must list from 1 to %d resources", maxResources)
	}
	if before := len(r.Faults); !r.muddled {
		r.checkKeywords(r.Schema, "parameters")
		r.checkPresets()
		r.muddled = len(r.Faults) > before
	}
	r.checkReferences()
	r.checkOverrides()
	for i, name := range r.Bind {
		r.checkSibling(fmt.Sprintf("bind[%d]", i), name, spec.KindIdentity, spec.KindDatabase, spec.KindBucket)
	}
	for _, resource := range r.Resources {
		if resource.Identity != "" && resource.Kind == spec.KindIdentity {
			r.Faults.Add(resource.at+".identity", "an identity is a project of its own, and cannot be in another's")
		} else if resource.Identity != "" {
			r.checkSibling(resource.at+".identity", resource.Identity, spec.KindIdentity)
		}
	}
	if !r.muddled {
		r.rehearse()
	}
}

func (r *reader) checkHeading(field, text string, most int) {
	if text == "" {
		r.Faults.Add(field, "is required")
	} else if err := spec.CheckText(text, most); err != nil {
		r.Faults.Add(field, "%v", err)
	}
}

func (r *reader) checkSibling(at, name string, kinds ...spec.Kind) {
	if sibling := r.Resource(name); sibling == nil {
		r.Faults.Add(at, "the blueprint has no resource %q%s", infra.Clip(name), infra.Suggest(name, r.resourceNames()))
	} else if !slices.Contains(kinds, sibling.Kind) && spec.New(sibling.Kind) != nil {
		r.Faults.Add(at, "%s is %s, not %s", name, sibling.Kind.WithArticle(), strings.Join(namesOf(kinds, spec.Kind.WithArticle), " or "))
	}
}

// checkPresets holds the defaults and the plans against the schema.
func (r *reader) checkPresets() {
	check := func(at, name string, value any) {
		if r.Parameter(name) == nil {
			r.Faults.Add(at, "is not a parameter%s", infra.Suggest(name, r.parameterNames()))
		} else if schema := r.schema.Properties[name]; schema != nil && value != nil {
			explain(schema.Validate(value), at, r.Faults.Add)
		}
	}
	for _, p := range r.Parameters {
		check("parameters.properties."+p.Name+".default", p.Name, p.Default)
	}
	for i, name := range r.schema.Required {
		check(fmt.Sprintf("parameters.required[%d]", i), name, nil)
	}
	for _, plan := range r.Plans {
		for _, name := range slices.Sorted(maps.Keys(plan.Fixed)) {
			check("plans."+plan.Name+".fixed."+name, name, plan.Fixed[name])
		}
		for _, name := range slices.Sorted(maps.Keys(plan.Defaults)) {
			at := "plans." + plan.Name + ".defaults." + name
			if check(at, name, plan.Defaults[name]); plan.Fixed[name] != nil {
				r.Faults.Add(at, "is also fixed, so a default has no use")
			}
		}
	}
}

func (r *reader) checkOverrides() {
	for i, path := range r.Overrides {
		at, steps := fmt.Sprintf("overrides[%d]", i), strings.Split(path, ".")
		if r.checkSibling(at, steps[0], spec.Kinds()...); len(steps) < 2 {
			r.Faults.Add(at, "must name a resource and a field of its spec, as in app.server.zone")
		}
		if r.Faults.Covers(at) || spec.New(r.Resource(steps[0]).Kind) == nil {
			continue
		}
		holder := reflect.TypeOf(spec.New(r.Resource(steps[0]).Kind))
		for n, step := range steps[1:] {
			if holder.Kind() == reflect.Pointer {
				holder = holder.Elem()
			}
			if holder.Kind() == reflect.Map && n == len(steps)-2 {
				break
			}
			var fields datafile.Targets
			if holder.Kind() == reflect.Struct {
				fields = datafile.FieldsOf(reflect.New(holder).Interface())
			}
			if !fields[step].IsValid() {
				r.Faults.Add(at, "%s has no field %q%s", strings.Join(steps[:n+1], "."), infra.Clip(step), infra.Suggest(step, slices.Sorted(maps.Keys(fields))))
				break
			}
			holder = fields[step].Type()
		}
	}
}
