package openstack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// list returns the items under key on every page of path, or an error: never a part of them.
func list[T any](ctx context.Context, r *Region, service infra.Service, path, key string, query url.Values) ([]T, error) {
	path, own, _ := strings.Cut(path, "?")
	next := strings.Trim(own+"&"+query.Encode(), "&")
	all := []T{}
	for asked := map[string]bool{}; !asked[next]; {
		asked[next] = true
		var p page
		if err := r.call(ctx, service, http.MethodGet, strings.TrimSuffix(path+"?"+next, "?"), nil, &p); err != nil {
			if e := *Classify(err); len(asked) > 1 && (e.Class == NotFound || e.Class == Refused) {
				e.Class = Unavailable // The item that this page starts after was deleted meanwhile.
				return nil, &e
			}
			return nil, err
		}
		var items []T
		if err := json.Unmarshal(p[key], &items); err != nil || items == nil {
			return nil, brokenList(service, key, "is missing from its reply, or unreadable")
		}
		all = append(all, items...)

		link, err := p.next(key)
		if err != nil {
			return nil, brokenList(service, key, "has an unreadable link to its next page")
		}
		if link == nil {
			return all, nil
		}
		// Behind a proxy, the link often names the wrong host, scheme or path.
		next = link.RawQuery
	}
	return nil, brokenList(service, key, "leads back to a page already read")
}

func brokenList(service infra.Service, key, how string) *Error {
	return &Error{Class: Unknown, Service: service, Message: fmt.Sprintf("%s's list of %s %s", service.Product(), key, how)}
}

type page map[string]json.RawMessage

// next returns the link to the next page, or nil on the last.
func (p page) next(key string) (*url.URL, error) {
	var target string
	if raw, ok := p["next"]; ok { // Glance
		if err := json.Unmarshal(raw, &target); err != nil {
			return nil, err
		}
	}
	// Cinder pages volume_types by volume_type_links.
	for _, name := range []string{key + "_links", strings.TrimSuffix(key, "s") + "_links"} {
		if raw, ok := p[name]; ok {
			var links []link
			if err := json.Unmarshal(raw, &links); err != nil {
				return nil, err
			}
			target = href(links, "next")
		}
	}
	if raw, ok := p["links"]; ok && target == "" {
		var named struct{ Next string } // Keystone and Designate
		var links []link                // Trove
		if json.Unmarshal(raw, &named) != nil {
			if err := json.Unmarshal(raw, &links); err != nil {
				return nil, err
			}
		}
		target = cmp.Or(named.Next, href(links, "next"))
	}
	if target == "" {
		return nil, nil //nolint:nilnil // The last page has no link.
	}
	return url.Parse(target)
}

type link struct {
	Rel  string `json:"rel"`
	Href string `json:"href"`
}

func href(links []link, rel string) string {
	for _, l := range links {
		if l.Rel == rel {
			return l.Href
		}
	}
	return ""
}
