package web

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/models/spec"
)

const parameterPrefix = "parameters."

// The formats that have controls of their own.
const (
	formatFlavor    = "flavor"
	formatImage     = "image"
	formatZone      = "zone"
	formatSSHKey    = "ssh-key"
	formatMultiline = "multiline"
)

// touched is in a parameter's mark once its value is the person's own.
const touched = "own"

func parameterField(p blueprint.Parameter) string { return parameterPrefix + p.Name }

// markField is hidden. It holds a digest of what the form put into the control, until that is changed.
func markField(p blueprint.Parameter) string { return "suggested." + p.Name }

// followPlan gives each parameter that the person has not touched what the chosen plan has for it.
func (e *editor) followPlan() {
	given := storedSpec[spec.Environment](e).Parameters
	for _, p := range e.blueprint.Parameters {
		field, mark := parameterField(p), markField(p)
		unseen := !e.Has(mark) && !e.Has(field)
		if e.isSwitch(p) {
			e.Set(field, e.or(field, "false"))
		}
		switch {
		case e.picksKey(p):
			if e.Set(mark, touched); unseen && (e.stored != nil || given[p.Name] != nil) {
				e.Set(savedField(field), parameterText(p, given[p.Name]))
			}
			e.suggestKey(field)
		case unseen && given[p.Name] != nil:
			e.Set(field, parameterText(p, given[p.Name]))
			e.Set(mark, touched)
		case unseen || e.Get(mark) == spec.Hash(plainLines(e.Get(field))):
			e.Set(field, e.suggestion(p))
			e.Set(mark, spec.Hash(e.Get(field)))
		default:
			e.Set(mark, touched)
		}
	}
}

// suggestion is the plan's preset, or something that the cloud has where that will not do.
func (e *editor) suggestion(p blueprint.Parameter) string {
	preset, fixed := e.chosenPlan().Preset(p)
	text := parameterText(p, preset)
	switch wanting := e.lacks(p, text) || text == "" && p.Required; {
	case preset == nil && e.isSwitch(p):
		return "false"
	case fixed || text != "" && text == e.formerPreset(p):
		return text
	case !wanting:
		return text
	case len(p.Enum) > 0:
		return parameterText(p, p.Enum[0])
	case p.Format == formatImage && len(e.offer.Images) > 0:
		return e.machine(p).imageChoices()[0].value
	case p.Format == formatFlavor && len(e.offer.Flavors) > 0:
		return e.machine(p).modestFlavor()
	case p.Format == formatZone && len(e.offer.Zones) > 0:
		return e.offer.Zones[0]
	default:
		return text
	}
}

// formerPreset is what the stored environment has been built with, unless it was given another.
func (e *editor) formerPreset(p blueprint.Parameter) string {
	if e.former == nil || e.former.Parameter(p.Name) == nil {
		return ""
	}
	preset, _ := e.former.Plan(storedSpec[spec.Environment](e).Plan).Preset(*e.former.Parameter(p.Name))
	return parameterText(p, preset)
}

// presetImages lists the images that the blueprint's plans and the environment's parameters name, if it is one.
func (e *editor) presetImages() (names []string) {
	if e.blueprint == nil {
		return nil
	}
	for _, p := range e.blueprint.Parameters {
		if p.Format != formatImage {
			continue
		}
		for _, plan := range e.blueprint.Plans {
			preset, _ := plan.Preset(p)
			names = append(names, parameterText(p, preset))
		}
		if r := cmp.Or(e.stored, e.model); r != nil {
			names = append(names, parameterText(p, r.Spec.(*spec.Environment).Parameters[p.Name]))
		}
	}
	return names
}

// lacks reports whether the cloud is known not to have what a parameter would name.
func (e *editor) lacks(p blueprint.Parameter, name string) bool {
	_, noImage := e.offer.Image(name)
	_, noFlavor := e.offer.Flavor(name)
	return name != "" && len(p.Enum) == 0 && (p.Format == formatImage && len(e.offer.Images) > 0 && noImage != nil ||
		p.Format == formatFlavor && len(e.offer.Flavors) > 0 && noFlavor != nil ||
		p.Format == formatZone && len(e.offer.Zones) > 0 && !slices.Contains(e.offer.Zones, name))
}

// machine is a server's form with a parameter's value in it, for its cards. Only a blueprint's first
// size is taken to go with its first image.
func (e *editor) machine(p blueprint.Parameter) *editor {
	values := url.Values{p.Format: e.Values[parameterField(p)]}
	if p.Name == e.firstOf(formatFlavor) {
		values[formatImage] = e.Values[parameterPrefix+e.firstOf(formatImage)]
	}
	return &editor{form: newForm(values), surroundings: e.surroundings, recipe: e.recipe, stored: e.stored}
}

// firstOf names the first parameter with a format, if there is one.
func (e *editor) firstOf(format string) string {
	for _, p := range e.blueprint.Parameters {
		if p.Format == format {
			return p.Name
		}
	}
	return ""
}

// isSwitch is false for a truth value that may also be left unset.
func (e *editor) isSwitch(p blueprint.Parameter) bool {
	return p.Type == "boolean" && (p.Required || !slices.ContainsFunc(e.blueprint.Plans, func(plan blueprint.Plan) bool {
		preset, _ := plan.Preset(p)
		return preset == nil
	}))
}

// picksKey reports whether a parameter is an SSH key that the blueprint leaves wholly to the person.
func (e *editor) picksKey(p blueprint.Parameter) bool {
	return p.Format == formatSSHKey && p.Enum == nil && !slices.ContainsFunc(e.blueprint.Plans, func(plan blueprint.Plan) bool {
		preset, fixed := plan.Preset(p)
		return fixed || parameterText(p, preset) != ""
	})
}

// readParameters leaves out what the plan has anyway, so that it goes on following the plan.
func (e *editor) readParameters(d *draft) spec.Values {
	stored, values := storedSpec[spec.Environment](e).Parameters, spec.Values{}
	for _, p := range e.blueprint.Parameters {
		field, had := parameterField(p), stored[p.Name]
		d.valueFields = append(d.valueFields, field)
		preset, fixed := e.chosenPlan().Preset(p)
		text := plainLines(e.Get(field))
		if e.picksKey(p) {
			text = plainLines(e.readKey(d, field))
		}
		switch {
		case fixed && spec.Hash(had) != spec.Hash(preset):
		case had != nil && (fixed || text == parameterText(p, had)):
			values[p.Name] = had
		case text == parameterText(p, preset):
		default:
			if value := e.parameterValue(d, p, text); value != nil {
				values[p.Name] = value
			}
		}
		e.forgetPrivateKey(field, p.Format == formatSSHKey)
	}
	return values
}

// parameterValue leaves a number or a truth value as text, for intake to read as the schema says.
func (e *editor) parameterValue(d *draft, p blueprint.Parameter, text string) any {
	if i := slices.IndexFunc(p.Enum, func(value any) bool { return parameterText(p, value) == text }); i >= 0 {
		return p.Enum[i]
	}
	switch {
	case isData(p):
		return e.data(d, parameterField(p))
	case strings.TrimSpace(text) == "" && (p.Type != "string" || len(p.Enum) > 0):
		return nil
	default:
		return text
	}
}

// isData reports whether a parameter is written as YAML or JSON.
func isData(p blueprint.Parameter) bool {
	return p.Type == "" || p.Type == "array" || p.Type == "object"
}

func parameterText(p blueprint.Parameter, value any) string {
	if text, ok := value.(string); ok && !isData(p) {
		return plainLines(text)
	}
	return dataText(value)
}
