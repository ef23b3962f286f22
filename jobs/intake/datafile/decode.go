package datafile

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// Any other key may be a secret that has slipped out of its place, and is not repeated.
var quotableKey = regexp.MustCompile(`^[\pL\pM\pN_./-]{1,40}$`)

// Decoder fills Go values from nodes. It goes on after a fault, so as to find them all.
type Decoder struct {
	Faults models.Faults
	Lines  Lines
	// Nulls has the location of each field that is given as null.
	Nulls []string
}

// Targets holds where each key of a mapping goes. A key with the zero Value is passed over.
type Targets map[string]reflect.Value

// NewDecoder returns one that has read nothing.
func NewDecoder() Decoder { return Decoder{Lines: Lines{}} }

// FieldsOf returns the fields of structs by their JSON names.
func FieldsOf(structs ...any) Targets {
	found := Targets{}
	for _, pointer := range structs {
		value := reflect.ValueOf(pointer).Elem()
		for _, f := range reflect.VisibleFields(value.Type()) {
			if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" && name != "-" {
				found[name] = value.FieldByIndex(f.Index)
			}
		}
	}
	return found
}

// Decode reads the node, which is at that location, into target. A *Node takes it as it is.
func (d *Decoder) Decode(n *Node, at string, target reflect.Value) {
	if n.Shape == Null {
		return
	}
	if later, ok := target.Addr().Interface().(**Node); ok {
		*later = n
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.Decode(n, at, target.Elem())
	case reflect.Struct:
		d.checkClosed(n, at, target.Addr().Interface())
		d.Fill(n, at, FieldsOf(target.Addr().Interface()))
		d.checkBlanks(n, at, target.Addr().Interface())
	case reflect.Map:
		d.decodeMap(n, at, target)
	case reflect.Interface:
		target.Set(reflect.ValueOf(d.Value(n, at)))
	case reflect.Slice:
		d.decodeSlice(n, at, target)
	default:
		if err := setScalar(n, target); err != nil {
			d.Faults.Add(at, "%v", err)
		}
	}
}

// Fill sends each field of a mapping to its target.
func (d *Decoder) Fill(n *Node, at string, known Targets) {
	d.EachField(n, at, func(f Field, at string) {
		if target, ok := known[f.Key]; target.IsValid() {
			d.Decode(f.Value, at, target)
		} else if !ok && !d.Faults.Covers(at) {
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return !known[name].IsValid() })
			d.Faults.Add(at, "is not a known field%s", infra.Suggest(f.Key, names))
		}
	})
}

// checkClosed answers a key that an allow-list lacks with the whole list, where Fill would guess at a typo.
func (d *Decoder) checkClosed(n *Node, at string, target any) {
	closed, ok := target.(interface{ Closed() string })
	if !ok {
		return
	}
	known := FieldsOf(target)
	for _, f := range n.Fields {
		if key := Tidy(f.Key); !known[key].IsValid() {
			d.Lines[locationOf(at, key)] = f.Line
			d.Faults.Add(locationOf(at, key), "is not allowed in %s, which may hold only %s", closed.Closed(), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
		}
	}
}

func locationOf(at, key string) string {
	if !quotableKey.MatchString(key) {
		key = "?"
	}
	return join(at, key)
}

// checkBlanks lets a struct refuse a field that is given and empty, where that must not pass for absent.
func (d *Decoder) checkBlanks(n *Node, at string, filled any) {
	wary, ok := filled.(interface{ CheckBlank(field string) error })
	for _, f := range n.Fields {
		if ok && (f.Value.Shape == Null || strings.TrimSpace(f.Value.Text) == "") {
			if err := wary.CheckBlank(f.Key); err != nil {
				d.Faults.Add(join(at, f.Key), "%v", err)
			}
		}
	}
}

func (d *Decoder) decodeMap(n *Node, at string, target reflect.Value) {
	target.Set(reflect.MakeMap(target.Type()))
	d.EachField(n, at, func(f Field, at string) {
		if f.Value.Shape != Null {
			value := reflect.New(target.Type().Elem()).Elem()
			d.Decode(f.Value, at, value)
			target.SetMapIndex(reflect.ValueOf(f.Key).Convert(target.Type().Key()), value)
		}
	})
}

func (d *Decoder) decodeSlice(n *Node, at string, target reflect.Value) {
	if d.overlong(len(n.Items), at) {
		return
	}
	for i, item := range d.ItemsOf(n, at) {
		at := fmt.Sprintf("%s[%d]", at, i)
		d.Lines[at] = item.Line
		target.Set(reflect.Append(target, reflect.Zero(target.Type().Elem())))
		d.Decode(item, at, target.Index(i))
	}
}

// ItemsOf returns a list's items, apart from empty ones.
func (d *Decoder) ItemsOf(n *Node, at string) []*Node {
	d.expect(n, at, List)
	return slices.DeleteFunc(n.Items, func(item *Node) bool { return item.Shape == Null })
}

// EachField notes where a mapping's fields are, and visits each key once.
func (d *Decoder) EachField(n *Node, at string, visit func(f Field, at string)) {
	d.expect(n, at, Mapping)
	if d.overlong(len(n.Fields), at) {
		return
	}
	first := map[string]int{}
	for _, f := range n.Fields {
		f.Key = Tidy(f.Key)
		location := locationOf(at, f.Key)
		if !d.Faults.Covers(location) {
			d.Lines[location] = f.Line
		}
		if line, twice := first[f.Key]; twice {
			d.Faults.Add(location, "is given twice, first on line %d", line)
			continue
		}
		if first[f.Key] = f.Line; f.Value.Shape == Null {
			d.Nulls = append(d.Nulls, location)
		}
		visit(f, location)
	}
}

func (d *Decoder) expect(n *Node, at string, want Shape) {
	if n.Shape != want {
		d.Faults.Add(at, "must be %v, not %v", want, n.Shape)
	}
}

func (d *Decoder) overlong(entries int, at string) bool {
	if entries > maxEntries {
		d.Faults.Add(cmp.Or(at, WholeFile), "has %d entries, far more than it takes", entries)
	}
	return entries > maxEntries
}
