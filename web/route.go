package web

import (
	"net/url"
	"strings"
)

// The names of teams and resources are DNS labels, and need no escaping in a route.

func teamRoute(team string, rest ...string) string {
	return strings.Join(append([]string{"/teams", team}, rest...), "/")
}

func resourceRoute(team, name string) string { return teamRoute(team, "resources", name) }

func requestRoute(id string) string { return "/requests/" + id }

// withQuery returns the route with one parameter changed, or dropped if the value is empty. Any
// change but that of the cursor starts a list again from its first page.
func withQuery(route, key, value string) string {
	path, rawQuery, _ := strings.Cut(route, "?")
	query, _ := url.ParseQuery(rawQuery)
	query.Del("cursor")
	query.Del(key)
	if value != "" {
		query.Set(key, value)
	}
	return strings.TrimSuffix(path+"?"+query.Encode(), "?")
}
