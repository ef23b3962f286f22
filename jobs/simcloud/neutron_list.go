package simcloud

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

const neutronPage = 100

var (
	listOptions     = []string{"fields", "limit", "marker", "page_reverse", "sort_key", "sort_dir"}
	standardFilters = []string{"id", "description", "project_id", "tenant_id", "revision_number", "tags"}
)

func (k collection[T]) list(c *call) (any, error) {
	filters := maps.Clone(c.query)
	maps.DeleteFunc(filters, func(name string, _ []string) bool { return slices.Contains(listOptions, name) })
	known := slices.Concat(standardFilters, k.indexed, k.filters, k.adminOnly)
	for name := range filters {
		if !slices.Contains(known, name) {
			return nil, badRequest("['%s'] is invalid attribute for filtering", name)
		}
	}
	if k.beforeList != nil {
		k.beforeList(c)
	}
	p := pager[T]{
		size: neutronPage, max: neutronPage, order: byKey[T],
		marker: func(id string) (T, error) { return k.find(c, id) },
		keep:   func(r T) bool { return k.visible(c, r) && (len(filters) == 0 || passes(k.view(r), filters)) },
	}
	backwards := strings.EqualFold(c.query.Get("page_reverse"), "true")
	if backwards {
		p.order = func(a, b T) int { return byKey(b, a) }
	}
	page, full, err := p.page(c, k.candidates(filters))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(page, byKey)

	plural := k.table.name + "s"
	body := object{plural: mapped(page, func(r T) object { return selectFields(c, k.shown(c, r)) })}
	var links []object
	if len(page) > 0 && (full || backwards) {
		links = append(links, link("next", c.origin+c.URL.Path+c.queryAfter(page[len(page)-1])))
	}
	if len(page) > 0 && (full || !backwards) {
		links = append(links, link("previous", c.origin+c.URL.Path+c.queryAfter(page[0])+"&page_reverse=True"))
	}
	if links != nil {
		body[plural+"_links"] = links
	}
	return body, nil
}

// candidates narrows a search by the first filter that has an index.
func (k collection[T]) candidates(filters url.Values) []T {
	for _, field := range slices.Concat([]string{"id", "description"}, k.indexed, []string{"project_id"}) {
		if !filters.Has(field) {
			continue
		}
		found := map[string]T{}
		for _, value := range filters[field] {
			maps.Copy(found, k.table.index[term{field, value}])
		}
		return slices.Collect(maps.Values(found))
	}
	return k.table.all()
}

// passes reports whether a view has, for each filter, one of its values.
func passes(view object, filters url.Values) bool {
	for field, values := range filters {
		if !slices.ContainsFunc(values, func(want string) bool { return holds(view[field], want) }) {
			return false
		}
	}
	return true
}

func holds(value any, want string) bool {
	switch value := value.(type) {
	case nil:
		return false
	case bool:
		b, err := strconv.ParseBool(want)
		return err == nil && b == value
	case []string:
		return slices.Contains(value, want)
	case []object: // as in fixed_ips=subnet_id=…
		field, want, _ := strings.Cut(want, "=")
		return slices.ContainsFunc(value, func(o object) bool { return holds(o[field], want) })
	default:
		return fmt.Sprint(value) == want
	}
}

func selectFields(c *call, view object) object {
	if fields := c.query["fields"]; fields != nil {
		maps.DeleteFunc(view, func(name string, _ any) bool { return !slices.Contains(fields, name) })
	}
	return view
}
