package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// environmentForm is built from a blueprint alone.
type environmentForm struct{}

// recipe is an environment's share of the editor.
type recipe struct {
	// blueprint is the version that the form is of, and former the one that the stored environment has.
	blueprint, former *blueprint.Blueprint
}

func (environmentForm) purpose() string {
	return "Resources that are made, changed and deleted as one, from a blueprint of the catalog."
}

func (environmentForm) service() infra.Service { return infra.Identity }

func (environmentForm) suggest(e *editor) { e.Set("plan", e.chosenPlan().Name) }

func (environmentForm) fill(e *editor) {
	e.Set("plan", storedSpec[spec.Environment](e).Plan)
	e.Set("plan", e.chosenPlan().Name) // an upgrade may have dropped it
	for path, value := range e.storedOverrides() {
		e.Set(overrideField(path), dataText(value))
	}
}

func (environmentForm) read(e *editor, d *draft) error {
	e.followPlan()
	d.items[0].Spec = &spec.Environment{
		Blueprint: e.blueprint.Name, Version: e.blueprint.Version, Plan: e.Get("plan"),
		Parameters: e.readParameters(d), Overrides: e.readOverrides(d),
	}
	return nil
}

// chooseBlueprint is for an environment's form: an edit keeps to the version that it has.
func (e *editor) chooseBlueprint(v *visit, in *intake.Intake, upgrade bool) (err error) {
	name := v.Query("blueprint")
	if e.stored != nil {
		stored := storedSpec[spec.Environment](e)
		if e.former, err = in.BlueprintOf(v.db, &stored); err != nil {
			return err
		}
		if e.blueprint = e.former; upgrade && in.Upgrade(&stored) != "" {
			e.blueprint = in.Catalog()[stored.Blueprint]
		}
		return nil
	}
	if e.blueprint = in.Catalog()[name]; e.blueprint == nil {
		return models.Errorf(models.CodeNotFound, "The catalog has no blueprint called %q.", infra.Clip(name))
	}
	e.route = blueprintRoute(v.team.Name, name)
	return nil
}

func (r recipe) upgrading() bool { return r.former != nil && r.former != r.blueprint }

// housed reports whether what is made is a project, or brings its own.
func (e *editor) housed() bool {
	return e.kind == spec.KindIdentity || e.blueprint != nil && e.blueprint.Housed()
}

// refuseOtherVersion stops a form that showed another version than it would now apply. Sent again, it goes through.
func (e *editor) refuseOtherVersion() error {
	if e.blueprint == nil || e.Get("version") == e.blueprint.Version {
		return nil
	}
	e.Set("version", e.blueprint.Version)
	return models.Errorf(models.CodeConflict, "The blueprint has changed since you opened this page, so nothing was stored. Read the plan again.")
}

func (e *editor) chosenPlan() *blueprint.Plan {
	return cmp.Or(e.blueprint.Plan(e.Get("plan")), e.blueprint.Plan(""))
}

func planTitle(plan *blueprint.Plan) string { return cmp.Or(plan.Title, plan.Name) }

func (e *editor) planChoices() (cards []choice) {
	for _, plan := range e.blueprint.Plans {
		card := choice{value: plan.Name, title: planTitle(&plan)}
		if plan.Description != card.title {
			card.figures = []string{plan.Description}
		}
		cards = append(cards, card)
	}
	return cards
}

// outlineParts adds what the plan's list says of each part.
func (e *editor) outlineParts(wanted spec.Environment) {
	unheard := func(string, string, ...any) {} // intake tells of the faults
	if rendering := e.blueprint.Render(e.name(), &wanted, unheard); rendering != nil {
		for _, part := range rendering.Parts {
			part.Spec.Validate(unheard)
			e.outlines[part.Name] = dotted(capital(noun(part.Spec.Kind())), outline(part.Spec))
		}
	}
}

// leftBehind names what the environment has been given, and the version that it is upgraded to does not take.
func (e *editor) leftBehind() (names []string) {
	stored := storedSpec[spec.Environment](e)
	if e.blueprint.Plan(stored.Plan) == nil {
		names = append(names, "the plan "+stored.Plan)
	}
	for name := range stored.Parameters {
		if e.blueprint.Parameter(name) == nil {
			names = append(names, "the parameter "+name)
		}
	}
	kept := e.storedOverrides()
	for path := range e.former.Overridden(stored.Overrides) {
		if kept[path] == nil {
			names = append(names, "the override "+path)
		}
	}
	slices.Sort(names)
	return names
}

// faultInValue lays a fault at the control whose value it is in, and says where in that value.
func (d *draft) faultInValue(fault models.Fault) (_ models.Fault, found bool) {
	at, field := strings.TrimPrefix(fault.Location, ownItem+"spec."), ""
	for _, candidate := range d.valueFields {
		if rest, ok := strings.CutPrefix(at+".", candidate); ok && strings.ContainsAny(rest[:min(1, len(rest))], ".[") && len(candidate) > len(field) {
			field = candidate
		}
	}
	if field != "" && field != at {
		fault.Message = sentence(at[strings.LastIndex(field, ".")+1:], fault.Message)
	}
	return models.Fault{Location: field, Message: fault.Message}, field != ""
}

// labelOf names a field in the plan's list of faults.
func (e *editor) labelOf(field string) string {
	if name, ok := strings.CutPrefix(field, parameterPrefix); ok && e.blueprint != nil && e.blueprint.Parameter(name) != nil {
		return capital(e.blueprint.Parameter(name).Title)
	}
	if path, ok := strings.CutPrefix(field, overrideField("")); ok {
		return path
	}
	return fieldLabel(field)
}
