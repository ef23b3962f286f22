package openstack

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
)

// novaPage is the most that Nova lists at once, by default.
const novaPage = 1000

// A server group has nothing but a name, which holds its marker.
var serverGroupDriver = driver{
	service: infra.Compute,
	find: func(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
		listed, err := listGroups(ctx, r)
		for _, group := range listed {
			if group.Name == o.markedName() {
				found = append(found, group.seen())
			}
		}
		return found, err
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		policy := "soft-anti-affinity"
		if paramsOf[infra.ServerGroup](o).Strict {
			policy = "anti-affinity"
		}
		body := fields{"name": o.markedName(), "policies": []string{policy}}
		group, err := exchange[novaGroup](ctx, r, infra.Compute, http.MethodPost, "os-server-groups", "server_group", body)
		return group.seen(), err
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return gone, r.call(ctx, infra.Compute, http.MethodDelete, "os-server-groups/"+o.ID, nil, nil)
	},
	read: func(ctx context.Context, b *reading, o Object) (_ infra.Seen, err error) {
		group, listed := b.groups[o.ID]
		if !listed {
			group, err = exchange[novaGroup](ctx, b.Region, infra.Compute, http.MethodGet, "os-server-groups/"+o.ID, "server_group", nil)
		}
		return group.seen(), err
	},
	marked: markedGroups,
}

type novaGroup struct {
	ID        string   `json:"id"`
	Name      string   `json:"name"`
	ProjectID string   `json:"project_id"`
	Members   []string `json:"members"`
}

func (g novaGroup) seen() infra.Seen {
	return infra.Seen{ID: g.ID, Phase: infra.Ready, Used: len(g.Members) > 0}
}

// listGroups returns the project's. Nova cannot filter them, and pages them by offset with no link.
func listGroups(ctx context.Context, r *Region) (groups []novaGroup, err error) {
	query := url.Values{}
	if r.standsIn() {
		query.Set("all_projects", "True")
	}
	for offset := 0; ; {
		listed, err := list[novaGroup](ctx, r, infra.Compute, "os-server-groups", "server_groups", query)
		for _, group := range listed {
			if group.ProjectID == r.ProjectID {
				groups = append(groups, group)
			}
		}
		if offset += len(listed); err != nil || len(listed) < novaPage {
			return groups, err
		}
		query.Set("offset", strconv.Itoa(offset))
	}
}

func markedGroups(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	err = listOnce(b, &b.groups, func(g novaGroup) string { return g.ID }, func() ([]novaGroup, error) { return listGroups(ctx, b.Region) })
	for _, group := range b.groups {
		if name, marker, ok := infra.CutMarker(group.Name); ok {
			marked = append(marked, infra.Marked{ID: group.ID, Name: name, Marker: marker})
		}
	}
	return marked, err
}
