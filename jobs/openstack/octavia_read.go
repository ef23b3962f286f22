package openstack

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// octaviaObject is an object of any type, as Octavia shows it.
type octaviaObject map[string]any

var (
	octaviaPhases = map[string]infra.Phase{"ACTIVE": infra.Ready, "ERROR": infra.Broken, "DELETED": infra.Gone}
	// octaviaBusy is the 409 of a balancer that is at work on another change, as against that of a duplicate.
	octaviaBusy = regexp.MustCompile(`Invalid state PENDING_|Load Balancer (\S+) is immutable`)
)

func (v octaviaObject) text(name string) string {
	text, _ := v[name].(string)
	return text
}

func (v octaviaObject) marker() string {
	tags, _ := v["tags"].([]any)
	for _, tag := range tags {
		if text, _ := tag.(string); infra.IsMarker(text) {
			return text
		}
	}
	return ""
}

// The operating status is no part of it: it tells of the servers, and some clouds never report any.
func (v octaviaObject) seen(pool string, wanted fields) infra.Seen {
	seen := infra.Seen{ID: v.text("id"), Phase: octaviaPhases[v.text("provisioning_status")], Facts: infra.Facts{
		Address: v.text("vip_address") + v.text("address"), PortID: v.text("vip_port_id"), Provider: v.text("provider"), Parent: pool,
	}}
	if seen.Phase == infra.Broken {
		seen.Fault = "its status is ERROR, for a reason that only Octavia's log has"
	}
	for name, value := range wanted {
		seen.Differs = seen.Differs || canonical(value) != canonical(v[name])
	}
	return seen
}

// canonical spells a setting alike, as it is sent and as it is read back: a list in any order, a
// persistence by its type, and all that is empty as "".
func canonical(value any) string {
	var items []string
	switch value := value.(type) {
	case nil:
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case map[string]any:
		return canonical(value["type"])
	case []string:
		items = slices.Clone(value)
	case []any:
		for _, item := range value {
			items = append(items, canonical(item))
		}
	default:
		return fmt.Sprint(value)
	}
	slices.Sort(items)
	return strings.Join(items, "\n")
}

func (t octaviaType) all(ctx context.Context, b *reading, pool string) (map[string]octaviaObject, error) {
	return listAt(b, t.path(pool), func(v octaviaObject) string { return v.text("id") }, func() ([]octaviaObject, error) {
		return t.list(ctx, b.Region, pool, url.Values{})
	})
}

func (t octaviaType) read(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	pool := t.poolOf(o)
	index, err := t.all(ctx, b, pool)
	v, listed := index[o.ID]
	if !listed && err == nil {
		v, err = exchange[octaviaObject](ctx, b.Region, infra.Balancers, http.MethodGet, t.path(pool)+"/"+o.ID, t.noun, nil)
	}
	return v.seen(pool, t.wanted(o)), err
}

// marked forgives a project that may not use Octavia, and so has nothing there.
func (t octaviaType) marked(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	parents := []infra.Marked{{}}
	if t.pool != nil {
		parents, err = balancerPools.marked(ctx, b)
	}
	for _, pool := range parents {
		var index map[string]octaviaObject
		if index, err = t.all(ctx, b, pool.ID); err != nil {
			break
		}
		for id, v := range index {
			if v.marker() != "" {
				marked = append(marked, infra.Marked{ID: id, Name: v.text("name"), Marker: v.marker(), Facts: infra.Facts{Parent: pool.ID}})
			}
		}
	}
	return marked, optional(err)
}

// unlessBroken tells a balancer that is busy from one in ERROR, whose parts get the same 409 for good.
func (r *Region) unlessBroken(ctx context.Context, err error) error {
	if !is(err, Busy) {
		return err
	}
	if id := octaviaBusy.FindStringSubmatch(Classify(err).Message); len(id) > 1 && id[1] != "" {
		v, _ := exchange[octaviaObject](ctx, r, infra.Balancers, http.MethodGet, "lbaas/loadbalancers/"+url.PathEscape(id[1]), "loadbalancer", nil)
		if v.seen("", nil).Phase == infra.Broken {
			stuck := *Classify(err)
			stuck.Class, stuck.Message = Conflict, stuck.Message+" It is in ERROR: repair or delete the endpoint."
			return &stuck
		}
	}
	return err
}
