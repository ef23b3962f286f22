package form

import (
	"encoding/json"
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Values are the attributes of a configuration, a plan or a state, by name.
type Values map[string]tftypes.Value

// ValuesOf returns a copy of the attributes of an object or a map. There are none if it is null or unknown.
func ValuesOf(object tftypes.Value) Values {
	var values map[string]tftypes.Value
	if !object.IsKnown() || object.IsNull() || object.As(&values) != nil {
		return Values{}
	}
	return maps.Clone(values)
}

// Object puts the values together.
func (v Values) Object(t tftypes.Type) tftypes.Value {
	return tftypes.NewValue(t, map[string]tftypes.Value(v))
}

// Text returns a string attribute, or "" if it is null or unknown.
func (v Values) Text(name string) string {
	text, _ := Plain(v[name]).(string)
	return text
}

// Unknown is a value that is known only after the apply.
func Unknown(t tftypes.Type) tftypes.Value { return tftypes.NewValue(t, tftypes.UnknownValue) }

func itemsOf(list tftypes.Value) (items []tftypes.Value) {
	if !list.IsKnown() || list.As(&items) != nil {
		return nil
	}
	return items
}

// Plain turns a value into JSON data. What is null or unknown is nil, and is left out of an object.
func Plain(value tftypes.Value) any {
	if value.Type() == nil || value.IsNull() || !value.IsKnown() {
		return nil
	}
	switch value.Type().(type) {
	case tftypes.Object, tftypes.Map:
		object := map[string]any{}
		for name, attribute := range ValuesOf(value) {
			if data := Plain(attribute); data != nil {
				object[name] = data
			}
		}
		return object
	case tftypes.List, tftypes.Set, tftypes.Tuple:
		list := []any{}
		for _, item := range itemsOf(value) {
			list = append(list, Plain(item))
		}
		return list
	}
	var text string
	var flag bool
	var number big.Float
	switch {
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return flag
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	default:
		return nil
	}
}

// Typed turns JSON data into a value of the type. What does not fit the type is null.
func Typed(t tftypes.Type, data any) tftypes.Value {
	if data == nil {
		return tftypes.NewValue(t, nil)
	}
	if t.Is(tftypes.DynamicPseudoType) {
		t = typeOf(data)
	}
	object, _ := data.(map[string]any)
	list, _ := data.([]any)
	values, items := Values{}, []tftypes.Value{}
	switch t := t.(type) {
	case tftypes.Object:
		for name, attribute := range t.AttributeTypes {
			values[name] = Typed(attribute, object[name])
		}
		return values.Object(t)
	case tftypes.Map:
		for key, entry := range object {
			values[key] = Typed(t.ElementType, entry)
		}
		return values.Object(t)
	case tftypes.List:
		for _, item := range list {
			items = append(items, Typed(t.ElementType, item))
		}
		return tftypes.NewValue(t, items)
	case tftypes.Tuple:
		for i, item := range list {
			items = append(items, Typed(t.ElementTypes[i], item))
		}
		return tftypes.NewValue(t, items)
	}
	if number, ok := data.(json.Number); ok {
		data, _, _ = big.ParseFloat(number.String(), 10, 512, big.ToNearestEven) // as Terraform reads a number
	}
	if tftypes.ValidateValue(t, data) != nil {
		data = nil
	}
	return tftypes.NewValue(t, data)
}

// typeOf is the type that the data would have as a literal in a configuration.
func typeOf(data any) tftypes.Type {
	switch data := data.(type) {
	case map[string]any:
		object := tftypes.Object{AttributeTypes: map[string]tftypes.Type{}}
		for name, attribute := range data {
			object.AttributeTypes[name] = typeOf(attribute)
		}
		return object
	case []any:
		tuple := tftypes.Tuple{ElementTypes: []tftypes.Type{}}
		for _, item := range data {
			tuple.ElementTypes = append(tuple.ElementTypes, typeOf(item))
		}
		return tuple
	case json.Number:
		return tftypes.Number
	case bool:
		return tftypes.Bool
	default:
		return tftypes.String
	}
}
