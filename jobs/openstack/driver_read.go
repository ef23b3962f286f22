package openstack

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// Nova's clock may be behind ours. A server that the list misses even so is read by itself.
const clockSlack = time.Minute

// Observe tells what was seen of objects, in their order. However often it is called, it makes each list call once.
type Observe func(context.Context, []Object) ([]infra.Seen, error)

// Watch is for observing that many objects of one watcher, whose last calls were sent since then.
func (r *Region) Watch(objects int, since time.Time) Observe {
	return (&reading{Region: r, many: objects > 1, since: since}).observe
}

// SweptBy lists the types that a sweep of the service covers.
func SweptBy(service infra.Service) (types []infra.Type) {
	for _, t := range slices.Sorted(maps.Keys(drivers)) {
		if cmp.Or(drivers[t].watcher, drivers[t].service) == service {
			types = append(types, t)
		}
	}
	return types
}

// Sweep is Watch for objects at rest, of the types that are SweptBy the service. From the same list
// calls, it also returns all in the project that bears a marker.
func (r *Region) Sweep(ctx context.Context, service infra.Service, inventory *infra.Inventory) (Observe, []infra.Marked, error) {
	batch := &reading{Region: r, many: true}
	if inventory == nil || !inventory.Routers {
		batch.neutron = map[collection]map[string]neutronObject{routers: {}, floatingIPs: {}}
	}
	var marked []infra.Marked
	for _, t := range SweptBy(service) {
		if drivers[t].marked == nil {
			continue
		}
		found, err := drivers[t].marked(ctx, batch)
		if err != nil {
			return nil, nil, err
		}
		for _, m := range found {
			m.Type, m.Name = t, tidy(m.Name)
			marked = append(marked, m)
		}
	}
	slices.SortStableFunc(marked, func(a, b infra.Marked) int { return cmp.Compare(a.ID, b.ID) })
	return batch.observe, marked, nil
}

// reading shares lists among the objects of one Watch or Sweep. It never takes absence from a list
// for deletion, since lists skip what they cannot reach: what a list lacks is read by itself.
type reading struct {
	*Region
	many bool
	// since, unless zero, limits Nova's list to the servers that have changed.
	since    time.Time
	servers  map[string]novaServer
	keypairs map[string]string
	volumes  map[string]cinderVolume
	groups   map[string]novaGroup
	neutron  map[collection]map[string]neutronObject
	// byPath holds the indexes of listAt.
	byPath map[string]any

	containers map[string]container
	instances  map[string]troveInstance
}

func (b *reading) observe(ctx context.Context, objects []Object) ([]infra.Seen, error) {
	seen := make([]infra.Seen, len(objects))
	for i, o := range objects {
		var err error
		if seen[i], err = drivers[o.Params.Type()].read(ctx, b, o); is(err, NotFound) {
			seen[i] = gone
		} else if err != nil {
			return nil, err
		}
	}
	return seen, nil
}

// listOnce fills an index from a list call, unless that has been done or the reading is of one object.
func listOnce[T any](b *reading, index *map[string]T, id func(T) string, list func() ([]T, error)) error {
	if !b.many || *index != nil {
		return nil
	}
	items, err := list()
	if err != nil {
		return listFailed(err)
	}
	*index = make(map[string]T, len(items))
	for _, item := range items {
		(*index)[id(item)] = item
	}
	return nil
}

// listAt is listOnce for the list at a path.
func listAt[T any](b *reading, path string, id func(T) string, list func() ([]T, error)) (map[string]T, error) {
	if b.byPath == nil {
		b.byPath = map[string]any{}
	}
	index, _ := b.byPath[path].(map[string]T)
	err := listOnce(b, &index, id, list)
	b.byPath[path] = index
	return index, err
}
