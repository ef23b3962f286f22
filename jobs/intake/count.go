package intake

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// MaxCount is the most resources that one item may stand for.
const MaxCount = 100

// Numbered names the nth of an item's resources, from 1.
func Numbered(name string, n int) string { return name + "-" + strconv.Itoa(n) }

// locatedAt is where the faults of an order's ith item go.
func (item *Item) locatedAt(i int) string { return cmp.Or(item.written, itemLocation(i)) }

// multiply puts, in the place of each item with a count, the resources that it stands for. Their
// faults are located at that item.
func (o *Order) multiply() error {
	counts, names := map[string]int{}, map[string]bool{}
	for _, item := range o.Items {
		counts[item.Name], names[item.Name] = item.Count, item.Count == 0
	}
	var all []Item
	for i, item := range o.Items {
		if item.written = itemLocation(i); item.Count == 0 {
			all = append(all, item)
			continue
		}
		o.checkCount(item, counts, names)
		for n := 1; n <= item.Count && len(o.Faults) == 0; n++ {
			one, err := item.nth(n, counts)
			if err != nil {
				return err
			}
			all = append(all, one)
		}
		if len(all) > MaxItems {
			return models.Errorf(models.CodeTooLarge, "With its counts, the request has more than %d resources, which is the most. Split it.", MaxItems)
		}
	}
	if len(o.Faults) > 0 && slices.ContainsFunc(o.Items, func(item Item) bool { return item.Count != 0 }) {
		return o.Faults.Err() // with some left out, the planner would find faults that are none
	}
	o.Items = all
	return nil
}

func (o *Order) checkCount(item Item, counts map[string]int, uncounted map[string]bool) {
	last := Numbered(item.Name, item.Count)
	switch over := len(last) - spec.MaxNameLength; {
	case item.Count < 1 || item.Count > MaxCount:
		o.Faults.Add(item.written+".count", "must be between 1 and %d, not %d", MaxCount, item.Count)
		return
	case item.Import != "":
		o.Faults.Add(item.written+".count", "does not go with import, which adopts one object")
	case over > 0:
		o.Faults.Add(item.written+".name", "with %q at its end it is %d characters long, and the most is %d; shorten it by %d",
			Numbered("", item.Count), len(last), spec.MaxNameLength, over)
	}
	for n := 1; n <= item.Count; n++ {
		if uncounted[Numbered(item.Name, n)] {
			o.Faults.Add(item.written+".name", "with its count it stands for %s, which is also the name of another resource of the request", Numbered(item.Name, n))
		}
	}
	if item.Spec == nil || o.Action != models.ActionApply {
		return
	}
	if server, ok := item.Spec.(*spec.Server); ok && item.Count > 1 {
		const one = "can be only one server's; leave it out, or make them one at a time"
		if server.FixedIP != "" {
			o.Faults.Add(item.written+".spec.fixed_ip", one)
		}
		if i := slices.IndexFunc(server.ExtraNetworks, func(nic spec.Interface) bool { return nic.FixedIP != "" }); i >= 0 {
			o.Faults.Add(fmt.Sprintf("%s.spec.extra_networks[%d].fixed_ip", item.written, i), "a fixed address "+one)
		}
	}
	for _, link := range item.Spec.Links() {
		if link.Exclusive && item.Count > 1 && counts[link.Name] != item.Count {
			o.Faults.Add(item.written+".spec."+link.Field, "%s cannot be shared by %d; each needs a new one of its own, made with the same count", link.Name, item.Count)
		}
	}
}

// nth is the item's nth resource. Where it names another item with the same count, it gets that one's nth.
func (item *Item) nth(n int, counts map[string]int) (Item, error) {
	one := *item
	one.Name, one.Count = Numbered(item.Name, n), 0
	if counts[item.Identity] == item.Count {
		one.Identity = Numbered(item.Identity, n)
	}
	if item.Spec == nil {
		return one, nil
	}
	var fields any
	if err := recode(item.Spec, &fields); err != nil {
		return one, err
	}
	for _, link := range item.Spec.Links() {
		if counts[link.Name] == item.Count {
			path := strings.FieldsFunc(link.Field, func(r rune) bool { return strings.ContainsRune(".[]", r) })
			fields = withValue(fields, path, Numbered(link.Name, n))
		}
	}
	one.Spec = spec.New(item.Spec.Kind())
	return one, recode(fields, one.Spec)
}

func recode(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	return decoder.Decode(to)
}

// withValue sets what is at a path of keys and indexes in decoded JSON.
func withValue(data any, path []string, value string) any {
	if len(path) == 0 {
		return value
	}
	switch data := data.(type) {
	case map[string]any:
		data[path[0]] = withValue(data[path[0]], path[1:], value)
	case []any:
		if i, err := strconv.Atoi(path[0]); err == nil && i < len(data) {
			data[i] = withValue(data[i], path[1:], value)
		}
	}
	return data
}
