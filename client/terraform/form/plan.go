package form

import (
	"maps"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Plan returns the configuration, with the state's spelling wherever the two mean the same.
func (f *Form) Plan(config, state Values) Values {
	return f.plan(config, state, planner{unsure: len(f.Unknowns(config)) > 0})
}

// PlanKeeping is Plan, and also keeps all that the configuration leaves out. It is for when the
// portal has said that those are its own choices, such as the version of a blueprint.
func (f *Form) PlanKeeping(config, state Values) Values {
	return f.plan(config, state, planner{keepOmitted: true})
}

func (f *Form) plan(config, state Values, p planner) Values {
	wanted, had, planned := f.meaningOf(config), f.meaningOf(state), maps.Clone(config)
	for name, t := range f.types {
		p := p
		p.unsure = p.unsure && InSpec(name)
		planned[name] = p.plan(t, config[name], state[name], wanted[name], had[name])
	}
	return planned
}

type planner struct {
	// unsure is set while part of the spec is unknown, and with that the defaults that may follow from it.
	unsure      bool
	keepOmitted bool
}

// plan decides leaf by leaf. Terraform asks again during the apply, when all is known, and no leaf
// that was known before may then come out differently.
func (p planner) plan(t tftypes.Type, config, state tftypes.Value, wanted, had any) tftypes.Value {
	same := reflect.DeepEqual(wanted, had)
	switch {
	case !config.IsKnown() || state.IsNull():
		return config
	case config.IsNull() && had == nil: // the state has false or [], which is as good as null
		return state
	case config.IsNull() && p.unsure:
		return Unknown(t)
	case config.IsNull() && (same || p.keepOmitted):
		return state
	case config.IsNull():
		return config
	}
	if object, ok := t.(tftypes.Object); ok {
		values, old := ValuesOf(config), ValuesOf(state)
		for name, attribute := range object.AttributeTypes {
			values[name] = p.plan(attribute, values[name], old[name], objectOf(wanted)[name], objectOf(had)[name])
		}
		return values.Object(t)
	}
	if list, ok := t.(tftypes.List); ok && list.ElementType.Is(tftypes.Object{}) {
		items, old := slices.Clone(itemsOf(config)), itemsOf(state)
		for i := range min(len(items), len(old)) {
			if !items[i].IsNull() {
				items[i] = p.plan(list.ElementType, items[i], old[i], itemOf(wanted, i), itemOf(had, i))
			}
		}
		return tftypes.NewValue(t, items)
	}
	if same && config.IsFullyKnown() {
		return state
	}
	return config
}
