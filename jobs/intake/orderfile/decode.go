package orderfile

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

// decoder fills Go values from nodes. It goes on after a fault, so as to find them all.
type decoder struct {
	faults models.Faults
	lines  lines
	// nulls has the location of each field that is given as null.
	nulls []string
}

// targets holds where each key of a mapping goes. A key with the zero Value is passed over.
type targets map[string]reflect.Value

func newDecoder() decoder { return decoder{lines: lines{}} }

// fieldsOf returns the fields of structs by their JSON names.
func fieldsOf(structs ...any) targets {
	found := targets{}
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

func (d *decoder) decode(n *node, at string, target reflect.Value) {
	if n.shape == null {
		return
	}
	if later, ok := target.Addr().Interface().(**node); ok {
		*later = n
		return
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		d.decode(n, at, target.Elem())
	case reflect.Struct:
		d.checkClosed(n, at, target.Addr().Interface())
		d.fill(n, at, fieldsOf(target.Addr().Interface()))
		d.checkBlanks(n, at, target.Addr().Interface())
	case reflect.Map:
		d.decodeMap(n, at, target)
	case reflect.Slice:
		d.decodeSlice(n, at, target)
	default:
		if err := setScalar(n, target); err != nil {
			d.faults.Add(at, "%v", err)
		}
	}
}

// fill sends each field of a mapping to its target.
func (d *decoder) fill(n *node, at string, known targets) {
	d.eachField(n, at, func(f field, at string) {
		if target, ok := known[f.key]; target.IsValid() {
			d.decode(f.value, at, target)
		} else if !ok && !d.faults.Covers(at) {
			names := slices.DeleteFunc(slices.Sorted(maps.Keys(known)), func(name string) bool { return !known[name].IsValid() })
			d.faults.Add(at, "is not a known field%s", infra.Suggest(f.key, names))
		}
	})
}

// checkClosed answers a key that an allow-list lacks with the whole list, where fill would guess at a typo.
func (d *decoder) checkClosed(n *node, at string, target any) {
	closed, ok := target.(interface{ Closed() string })
	if !ok {
		return
	}
	known := fieldsOf(target)
	for _, f := range n.fields {
		if key := tidy(f.key); !known[key].IsValid() {
			d.lines[locationOf(at, key)] = f.line
			d.faults.Add(locationOf(at, key), "is not allowed in %s, which may hold only %s", closed.Closed(), strings.Join(slices.Sorted(maps.Keys(known)), ", "))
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
func (d *decoder) checkBlanks(n *node, at string, filled any) {
	wary, ok := filled.(interface{ CheckBlank(field string) error })
	for _, f := range n.fields {
		if ok && (f.value.shape == null || strings.TrimSpace(f.value.text) == "") {
			if err := wary.CheckBlank(f.key); err != nil {
				d.faults.Add(join(at, f.key), "%v", err)
			}
		}
	}
}

func (d *decoder) decodeMap(n *node, at string, target reflect.Value) {
	target.Set(reflect.MakeMap(target.Type()))
	d.eachField(n, at, func(f field, at string) {
		if f.value.shape != null {
			value := reflect.New(target.Type().Elem()).Elem()
			d.decode(f.value, at, value)
			target.SetMapIndex(reflect.ValueOf(f.key).Convert(target.Type().Key()), value)
		}
	})
}

func (d *decoder) decodeSlice(n *node, at string, target reflect.Value) {
	if d.overlong(len(n.items), at) {
		return
	}
	for i, item := range d.itemsOf(n, at) {
		at := fmt.Sprintf("%s[%d]", at, i)
		d.lines[at] = item.line
		target.Set(reflect.Append(target, reflect.Zero(target.Type().Elem())))
		d.decode(item, at, target.Index(i))
	}
}

// itemsOf returns a list's items, apart from empty ones.
func (d *decoder) itemsOf(n *node, at string) []*node {
	d.expect(n, at, list)
	return slices.DeleteFunc(n.items, func(item *node) bool { return item.shape == null })
}

// eachField notes where a mapping's fields are, and visits each key once.
func (d *decoder) eachField(n *node, at string, visit func(f field, at string)) {
	d.expect(n, at, mapping)
	if d.overlong(len(n.fields), at) {
		return
	}
	first := map[string]int{}
	for _, f := range n.fields {
		f.key = tidy(f.key)
		location := locationOf(at, f.key)
		if !d.faults.Covers(location) {
			d.lines[location] = f.line
		}
		if line, twice := first[f.key]; twice {
			d.faults.Add(location, "is given twice, first on line %d", line)
			continue
		}
		if first[f.key] = f.line; f.value.shape == null {
			d.nulls = append(d.nulls, location)
		}
		visit(f, location)
	}
}

func (d *decoder) expect(n *node, at string, want shape) {
	if n.shape != want {
		d.faults.Add(at, "must be %v, not %v", want, n.shape)
	}
}

func (d *decoder) overlong(entries int, at string) bool {
	if entries > maxEntries {
		d.faults.Add(cmp.Or(at, wholeFile), "has %d entries, far more than it takes", entries)
	}
	return entries > maxEntries
}
