package form

import (
	"maps"
	"reflect"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/slipway-portal/slipway/client"
)

// Refresh brings a state up to date. The state stood for `was`, as the portal had it then, and only
// what differs from that in `now` is rewritten.
func (f *Form) Refresh(state Values, was, now client.Definition) Values {
	before, after, fresh := f.meaning(was, state), f.meaning(now, state), maps.Clone(state)
	for name, t := range f.types {
		fresh[name] = respell(t, state[name], before[name], after[name])
	}
	// A default may follow a field that has changed, as target_port does port, while the value has stayed.
	meant, means := f.meaningOf(state), f.meaningOf(fresh)
	for name, t := range f.types {
		if reflect.DeepEqual(meant[name], before[name]) && !reflect.DeepEqual(means[name], after[name]) {
			fresh[name] = Typed(t, after[name])
		}
	}
	return fresh
}

func respell(t tftypes.Type, spelt tftypes.Value, was, now any) tftypes.Value {
	if reflect.DeepEqual(was, now) {
		return spelt
	}
	if spelt.IsNull() || now == nil {
		return Typed(t, now)
	}
	switch t := t.(type) {
	case tftypes.Object:
		values := ValuesOf(spelt)
		for name, attribute := range t.AttributeTypes {
			values[name] = respell(attribute, values[name], objectOf(was)[name], objectOf(now)[name])
		}
		return values.Object(t)
	case tftypes.List:
		items, old := itemsOf(Typed(t, now)), itemsOf(spelt)
		for i := range min(len(items), len(old)) {
			items[i] = respell(t.ElementType, old[i], itemOf(was, i), itemOf(now, i))
		}
		return tftypes.NewValue(t, items)
	default:
		return Typed(t, now)
	}
}

// Import fills a state that has no spelling to follow. It writes false, [] and {} where those mean
// the same as null, because [Form.Plan] can keep a value that is there, and must add one that is not.
func (f *Form) Import(state Values, now client.Definition) Values {
	fresh := f.Refresh(state, client.Definition{}, now)
	meant := f.Define(fresh)
	for name, t := range f.types {
		if !fresh[name].IsNull() {
			continue
		}
		tried := maps.Clone(fresh)
		switch t.(type) {
		case tftypes.List, tftypes.Map:
			tried[name] = Typed(t, []any{})
		default:
			if t.Is(tftypes.Bool) {
				tried[name] = Typed(t, false)
			}
		}
		if f.Same(f.Define(tried), meant) {
			fresh = tried
		}
	}
	return fresh
}
