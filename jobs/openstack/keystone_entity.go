package openstack

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// entities is a sort of thing in Keystone, by its singular noun. Each has a name that is unique in
// its domain, which is that of the portal's project, and carries its marker as its description.
type entities string

const projects, users entities = "project", "user"

type entity struct {
	ID          string `json:"id"`
	Name        string `json:"name"`
	Description string `json:"description"`
	Enabled     *bool  `json:"enabled"`
}

func (e entity) seen() infra.Seen {
	if e.Enabled != nil && !*e.Enabled {
		return infra.Seen{ID: e.ID, Phase: infra.Broken, Facts: infra.Facts{Status: infra.Disabled}, Fault: "it is disabled"}
	}
	return infra.Seen{ID: e.ID, Phase: infra.Ready}
}

func (k entities) get(ctx context.Context, r *Region, id string) (entity, error) {
	return exchange[entity](ctx, r, infra.Identity, http.MethodGet, string(k)+"s/"+id, string(k), nil)
}

// uniqueName fits Keystone's 64 characters. The end of a marker is random.
func uniqueName(o Object) string {
	const most, random = 64, 12
	return strings.TrimRight(o.Name[:min(len(o.Name), most-random-1)], "-") + "-" + o.Marker[len(o.Marker)-random:]
}

func (k entities) list(ctx context.Context, r *Region, query url.Values) ([]entity, error) {
	s, err := r.session(ctx)
	if err != nil {
		return nil, err
	}
	query.Set("domain_id", s.domain)
	return list[entity](ctx, r, infra.Identity, string(k)+"s", string(k)+"s", query)
}

func (k entities) find(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	listed, err := k.list(ctx, r, url.Values{"name": {uniqueName(o)}})
	return bearing(listed, o.Marker), err
}

func bearing(listed []entity, marker string) (found []infra.Seen) {
	for _, e := range listed {
		if e.Description == marker {
			found = append(found, e.seen())
		}
	}
	return found
}

func (k entities) create(ctx context.Context, r *Region, o Object, body fields) (infra.Seen, error) {
	s, err := r.session(ctx)
	if err != nil {
		return infra.Seen{}, err
	}
	body.set("name", uniqueName(o)).set("description", o.Marker).set("domain_id", s.domain)
	made, err := exchange[entity](ctx, r, infra.Identity, http.MethodPost, string(k)+"s", string(k), body)
	return made.seen(), err
}

func (k entities) all(ctx context.Context, b *reading) (map[string]entity, error) {
	return listAt(b, string(k)+"s", func(e entity) string { return e.ID }, func() ([]entity, error) { return k.list(ctx, b.Region, url.Values{}) })
}

func (k entities) read(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	index, err := k.all(ctx, b)
	e, listed := index[o.ID]
	if !listed && err == nil {
		e, err = k.get(ctx, b.Region, o.ID)
	}
	return e.seen(), err
}

func (k entities) marked(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	if b.ProjectID != b.portal {
		return nil, nil // they are in no project, and the portal's sweep lists them
	}
	index, err := k.all(ctx, b)
	for _, e := range index {
		if infra.IsMarker(e.Description) {
			marked = append(marked, infra.Marked{ID: e.ID, Name: e.Name, Marker: e.Description})
		}
	}
	return marked, err
}

func (k entities) delete(ctx context.Context, r *Region, id string) (infra.Seen, error) {
	return gone, r.call(ctx, infra.Identity, http.MethodDelete, string(k)+"s/"+id, nil, nil)
}
