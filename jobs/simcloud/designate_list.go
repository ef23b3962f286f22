package simcloud

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// dnsPage filters views, which are in order, and cuts a page from them.
func dnsPage(c *call, plural string, views []object, filters ...string) (any, error) {
	size := 20
	if c.query.Has("limit") {
		limit, _ := strconv.Atoi(c.query.Get("limit"))
		if size = min(limit, maxPage); size < 1 {
			return nil, badRequest("limit should be an integer between 1 and %d", maxPage).as("invalid_limit")
		}
	}
	for name := range c.query {
		if name != "limit" && name != "marker" && !slices.Contains(filters, name) {
			return nil, badRequest("Invalid filters %s", name).as("bad_request")
		}
	}
	after := slices.IndexFunc(views, func(view object) bool { return view["id"] == c.query.Get("marker") })
	if after < 0 && c.query.Has("marker") {
		return nil, badRequest("Marker %s could not be found", c.query.Get("marker")).as("marker_not_found")
	}
	page, total := []object{}, 0
	for i, view := range views {
		if slices.ContainsFunc(filters, func(name string) bool { return c.query.Has(name) && !resembles(view, name, c.query.Get(name)) }) {
			continue
		}
		if total++; i > after && len(page) < size {
			page = append(page, view)
		}
	}
	links := object{"self": c.origin + c.URL.RequestURI()}
	if len(page) == size {
		c.query.Set("marker", page[size-1]["id"].(string))
		links["next"] = c.origin + c.URL.Path + "?" + c.query.Encode()
	}
	return object{plural: page, "links": links, "metadata": object{"total_count": total}}, nil
}

// resembles ignores case, and takes * for any text.
func resembles(view object, field, pattern string) bool {
	like, err := regexp.Compile("(?is)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$")
	if err != nil {
		return false
	}
	if field == "data" {
		return slices.ContainsFunc(view["records"].([]string), like.MatchString)
	}
	if text, ok := view[field].(string); ok {
		return like.MatchString(text)
	}
	return holds(view[field], pattern)
}
