package openstack

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// octaviaType is a sort of Octavia object. They all behave alike: each carries its marker as a tag,
// takes time over every change, and can be changed only while its balancer is at rest.
type octaviaType struct {
	noun string
	// unique is as in driver.
	unique bool
	// pool is the pool whose path it is under, for a type that has none of its own.
	pool func(Object) string
	// fixed is what only a create can set. settings is what an update sets too, and a read compares.
	fixed, settings func(Object) fields
	deleteQuery     string
}

func (t octaviaType) driver() driver {
	return driver{
		service: infra.Balancers, watcher: infra.Balancers, unique: t.unique,
		find: t.find, create: t.create, update: t.update, delete: t.delete, read: t.read, marked: t.marked,
	}
}

func (t octaviaType) poolOf(o Object) string {
	if t.pool == nil {
		return ""
	}
	return cmp.Or(o.Facts.Parent, t.pool(o))
}

func (t octaviaType) path(pool string) string {
	if pool != "" {
		return "lbaas/pools/" + pool + "/" + t.noun + "s"
	}
	return "lbaas/" + t.noun + "s"
}

// wanted is all that is to be kept as it is.
func (t octaviaType) wanted(o Object) fields {
	settings := fields{}
	if t.settings != nil {
		settings = t.settings(o)
	}
	tags, _ := settings["tags"].([]string)
	settings["tags"], settings["admin_state_up"] = append([]string{o.Marker}, tags...), true
	return settings
}

func (t octaviaType) list(ctx context.Context, r *Region, pool string, query url.Values) ([]octaviaObject, error) {
	if pool == "" {
		query.Set("project_id", r.ProjectID)
	}
	listed, err := list[octaviaObject](ctx, r, infra.Balancers, t.path(pool), t.noun+"s", query)
	if pool != "" && is(err, NotFound) {
		return nil, nil // the pool is gone, and its members with it
	}
	// Only the first page is filtered.
	return slices.DeleteFunc(listed, func(v octaviaObject) bool { return v.text("project_id") != r.ProjectID }), err
}

func (t octaviaType) find(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
	pool := t.poolOf(o)
	if t.pool != nil && pool == "" {
		return nil, nil // its pool is being looked for too. The cloud will refuse a second one, and this is then found
	}
	listed, err := t.list(ctx, r, pool, url.Values{"tags": {o.Marker}})
	for _, v := range listed {
		if seen := v.seen(pool, t.wanted(o)); v.marker() == o.Marker && seen.Phase != infra.Gone {
			found = append(found, seen)
		}
	}
	return found, err
}

func (t octaviaType) create(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	body := t.fixed(o).set("name", o.Name)
	for name, value := range t.wanted(o) {
		if canonical(value) != "" { // some providers refuse what they lack, even if it is empty
			body[name] = value
		}
	}
	v, err := exchange[octaviaObject](ctx, r, infra.Balancers, http.MethodPost, t.path(t.poolOf(o)), t.noun, body)
	return v.seen(t.poolOf(o), nil), r.unlessBroken(ctx, err)
}

// The reply to an update still shows the old settings.
func (t octaviaType) update(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	if err := t.shedTags(ctx, r, o); err != nil {
		return o.busy(), r.unlessBroken(ctx, err)
	}
	_, err := exchange[octaviaObject](ctx, r, infra.Balancers, http.MethodPut, t.path(t.poolOf(o))+"/"+o.ID, t.noun, t.wanted(o))
	return o.busy(), r.unlessBroken(ctx, err)
}

// shedTags drops the old tags by a call of their own, if others are to come. Octavia adds before it
// drops, and fails at a tag that its database takes for one that is there, such as in another case.
func (t octaviaType) shedTags(ctx context.Context, r *Region, o Object) error {
	wanted, _ := t.wanted(o)["tags"].([]string)
	if len(wanted) == 1 {
		return nil // only the marker
	}
	path := t.path(t.poolOf(o)) + "/" + o.ID
	v, err := exchange[octaviaObject](ctx, r, infra.Balancers, http.MethodGet, path, t.noun, nil)
	if err != nil {
		return unsent(err)
	}
	had, _ := v["tags"].([]any)
	kept := slices.DeleteFunc(slices.Clone(wanted), func(tag string) bool { return tag != o.Marker && !slices.Contains(had, any(tag)) })
	if len(kept) == len(wanted) || !slices.ContainsFunc(had, func(tag any) bool { return !slices.Contains(wanted, fmt.Sprint(tag)) }) {
		return nil
	}
	if _, err := exchange[octaviaObject](ctx, r, infra.Balancers, http.MethodPut, path, t.noun, fields{"tags": kept}); err != nil {
		return err
	}
	return &Error{Class: Busy, Service: infra.Balancers, Message: "it is dropping its old tags"}
}

func (t octaviaType) delete(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	err := r.call(ctx, infra.Balancers, http.MethodDelete, t.path(t.poolOf(o))+"/"+o.ID+t.deleteQuery, nil, nil)
	return o.busy(), r.unlessBroken(ctx, err)
}
