package simcloud

import (
	"maps"
	"slices"
	"strconv"
)

// maxPage is the longest page that Nova, Cinder and Glance give.
const maxPage = 1000

// A pager cuts one page from a list, as a call's limit and marker ask.
type pager[T row] struct {
	size, max int
	order     func(a, b T) int
	marker    func(id string) (T, error) // finds the row that a page starts after
	keep      func(T) bool               // nil keeps all
}

// page sorts rows in place. As in OpenStack, a full page has a next one, which may be empty.
func (p pager[T]) page(c *call, rows []T) (page []T, full bool, err error) {
	size := p.size
	if c.query.Has("limit") {
		limit, err := strconv.Atoi(c.query.Get("limit"))
		if err != nil || limit < 0 {
			return nil, false, badRequest("Limit must be an integer 0 or greater and not '%s'", c.query.Get("limit"))
		}
		if limit > 0 {
			size = min(limit, p.max)
		}
	}
	if id := c.query.Get("marker"); id != "" {
		marker, err := p.marker(id)
		if err != nil {
			return nil, false, err
		}
		rows = slices.DeleteFunc(rows, func(r T) bool { return p.order(r, marker) <= 0 })
	}
	slices.SortFunc(rows, p.order)
	for _, r := range rows {
		if p.keep != nil && !p.keep(r) {
			continue
		}
		if page = append(page, r); len(page) == size {
			return page, true, nil
		}
	}
	return page, false, nil
}

// answer is a page in the form that Nova and Cinder share.
func (p pager[T]) answer(c *call, plural string, rows []T, view func(T) object) (any, error) {
	page, full, err := p.page(c, rows)
	if err != nil {
		return nil, err
	}
	body := object{plural: mapped(page, view)}
	if full {
		body[plural+"_links"] = []object{link("next", c.origin+c.URL.Path+c.queryAfter(page[len(page)-1]))}
	}
	return body, nil
}

// queryAfter is the query string of the page that follows a row.
func (c *call) queryAfter(last row) string {
	query := maps.Clone(c.query)
	query.Del("page_reverse")
	query.Set("marker", last.key())
	return "?" + query.Encode()
}

// find returns the row with a key from a short, fixed list.
func find[T row](rows []T, key string) (T, bool) {
	for _, r := range rows {
		if r.key() == key {
			return r, true
		}
	}
	var none T
	return none, false
}
