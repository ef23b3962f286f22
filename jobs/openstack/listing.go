package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

// listingType is a sort of entry in Keystone's catalog. Nothing about one is unique. Each is ready
// once its call returns, and carries its marker as its description.
type listingType struct {
	noun string
	// settings is all of it, and filter the one of them that Keystone can search by.
	settings func(Object) fields
	filter   string
}

type listing map[string]any

func (l listing) text(name string) string { return octaviaObject(l).text(name) }

func (l listing) seenAs(wanted fields) infra.Seen {
	seen := infra.Seen{ID: l.text("id"), Phase: infra.Ready}
	for name, value := range wanted {
		seen.Differs = seen.Differs || l[name] != value
	}
	return seen
}

func (t listingType) driver(create func(context.Context, *Region, Object) (infra.Seen, error)) driver {
	return driver{
		service: infra.Identity, find: t.find, create: create, read: t.read, marked: t.marked,
		update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
			return t.save(ctx, r, o, http.MethodPatch, "/"+o.ID)
		},
		delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
			return entities(t.noun).delete(ctx, r, o.ID)
		},
	}
}

func (t listingType) wanted(o Object) fields {
	settings := t.settings(o).set("description", o.Marker)
	settings["enabled"] = true
	return settings
}

func (t listingType) list(ctx context.Context, r *Region, query url.Values) ([]listing, error) {
	return list[listing](ctx, r, infra.Identity, t.noun+"s", t.noun+"s", query)
}

func (t listingType) find(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
	listed, err := t.list(ctx, r, url.Values{t.filter: {canonical(t.settings(o)[t.filter])}})
	for _, l := range listed {
		if l.text("description") == o.Marker {
			found = append(found, l.seenAs(t.wanted(o)))
		}
	}
	return found, err
}

func (t listingType) create(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	return t.save(ctx, r, o, http.MethodPost, "")
}

func (t listingType) save(ctx context.Context, r *Region, o Object, method, id string) (infra.Seen, error) {
	l, err := exchange[listing](ctx, r, infra.Identity, method, t.noun+"s"+id, t.noun, t.wanted(o))
	return l.seenAs(nil), err
}

func (t listingType) all(ctx context.Context, b *reading) (map[string]listing, error) {
	return listAt(b, t.noun+"s", func(l listing) string { return l.text("id") }, func() ([]listing, error) { return t.list(ctx, b.Region, nil) })
}

func (t listingType) read(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	index, err := t.all(ctx, b)
	l, listed := index[o.ID]
	if !listed && err == nil {
		l, err = exchange[listing](ctx, b.Region, infra.Identity, http.MethodGet, t.noun+"s/"+o.ID, t.noun, nil)
	}
	return l.seenAs(t.wanted(o)), err
}

func (t listingType) marked(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	if b.ProjectID != b.portal {
		return nil, nil // they are in no project, and the portal's sweep lists them
	}
	index, err := t.all(ctx, b)
	for id, l := range index {
		if infra.IsMarker(l.text("description")) {
			marked = append(marked, infra.Marked{ID: id, Name: cmp.Or(l.text("name"), l.text("url")), Marker: l.text("description")})
		}
	}
	return marked, optional(err)
}
