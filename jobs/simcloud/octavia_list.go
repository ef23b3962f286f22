package simcloud

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// list shows an admin every project.
func (k lbCollection[T]) list(c *call) (any, error) {
	filters := maps.Clone(c.query)
	for name := range c.query {
		if slices.Contains([]string{"fields", "limit", "marker", "tags", "tags-any"}, name) {
			delete(filters, name)
		} else if !slices.Contains(k.filters, name) &&
			!slices.Contains([]string{"id", "name", "project_id", "provisioning_status", "operating_status"}, name) {
			return nil, badRequest("One or more arguments are either duplicate or invalid")
		}
	}
	inScope, err := k.scope(c)
	if err != nil {
		return nil, err
	}
	if !c.reaches(cmp.Or(filters.Get("project_id"), c.project)) {
		return nil, errPolicy
	}
	page, full, err := pager[T]{
		size: maxPage, max: maxPage, order: oldestPart[T],
		marker: func(id string) (T, error) {
			r, ok := k.table.get(id)
			if !ok {
				return r, badRequest("Supplied pagination marker '%s' is not valid.", id)
			}
			return r, nil
		},
		keep: func(r T) bool {
			return c.reaches(r.part().Project) && inScope(r) && r.part().tagged(c) && passes(k.filterable(r), filters)
		},
	}.page(c, k.table.all())
	links := []object{}
	if full {
		// As in Octavia, the link forgets the filters.
		links = append(links, link("next", fmt.Sprintf("%s%s?limit=%d&marker=%s", c.origin, c.URL.Path, len(page), page[len(page)-1].key())))
	}
	views := mapped(page, func(r T) object { return selectFields(c, k.view(r)) })
	return object{k.noun + "s": views, k.noun + "s_links": links}, err
}

// filterable is a view with the fields that only filters know.
func (k lbCollection[T]) filterable(r T) object {
	view := k.view(r)
	view["loadbalancer_id"], view["load_balancer_id"] = r.part().Balancer, r.part().Balancer
	if m, ok := any(r).(*monitor); ok {
		view["pool_id"] = m.Pool
	}
	return view
}

func oldestPart[T lbRow](a, b T) int {
	return cmp.Or(a.part().Created.Compare(b.part().Created), byKey(a, b))
}

// tagged reports whether a part has all of a call's tags, and one of its tags-any.
func (p *lbPart) tagged(c *call) bool {
	asked := func(name string) []string { return strings.Split(strings.Join(c.query[name], ","), ",") }
	has := func(tag string) bool { return slices.Contains(p.Tags, tag) }
	return (!c.query.Has("tags") || !slices.ContainsFunc(asked("tags"), func(tag string) bool { return !has(tag) })) &&
		(!c.query.Has("tags-any") || slices.ContainsFunc(asked("tags-any"), has))
}
