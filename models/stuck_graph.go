package models

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// waiter is the little of a waiting object's row that it takes to find a cause.
type waiter struct {
	id, resourceID, cloud, region string
	kind                          infra.Type
	watchedBy                     infra.Service
	wanted, calling               bool
	wait                          Wait

	awaits []*waiter
	// root is what it waits for in the end. It is nil if that is no cloud's doing.
	root     *waiter
	followed bool
}

// waitGraph is the objects that requests wait for, and what those wait for in turn.
type waitGraph struct {
	byID      map[string]*waiter
	byRequest map[string][]*waiter
	// worst is, for each resource, the gravest of the objects that wait for a cloud.
	worst map[string]*waiter
}

// obstacles are the waits that can make a request stuck. Any other is expected.
var obstacles = []Reason{ReasonDependency, ReasonCloud, ReasonBackoff, ReasonBlocked, ReasonQuota, ReasonPaused, ReasonCredentials}

// waitGraph scans its rows itself, as there may be tens of thousands.
func (r Reader) waitGraph() (*waitGraph, error) {
	rows, err := r.db.Raw(`
		SELECT request_id, id, objects.resource_id, cloud, region, type, watched_by, wanted, job_id IS NOT NULL, wait_reason, wait_since,
			CASE WHEN wait_reason = ? THEN wait_detail ELSE '' END
		FROM steps JOIN objects ON id = object_id WHERE outcome = '' AND wait_reason IN ?`, ReasonQuota, obstacles).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	g := &waitGraph{map[string]*waiter{}, map[string][]*waiter{}, map[string]*waiter{}}
	for rows.Next() {
		var requestID string
		w := new(waiter)
		if err := rows.Scan(&requestID, &w.id, &w.resourceID, &w.cloud, &w.region, &w.kind, &w.watchedBy,
			&w.wanted, &w.calling, &w.wait.Reason, &w.wait.Since, &w.wait.Detail); err != nil {
			return nil, err
		}
		w = cmp.Or(g.byID[w.id], w) // requests may share an object
		g.byID[w.id], g.byRequest[requestID] = w, append(g.byRequest[requestID], w)
		if w.wait.Reason != ReasonDependency {
			g.worst[w.resourceID] = graver(g.worst[w.resourceID], w)
		}
	}
	if err := rows.Err(); err != nil {
		return nil, err
	}
	if err := g.addDeeds(r); err != nil {
		return nil, err
	}
	for _, waiters := range g.byRequest {
		if !slices.ContainsFunc(waiters, func(w *waiter) bool { return w.wait.Reason != ReasonDependency }) {
			return g, g.link(r)
		}
	}
	return g, nil // no request is behind another, so the edges are not needed
}

// addDeeds adds a waiter for each deed, which has no object.
func (g *waitGraph) addDeeds(r Reader) error {
	requests, err := all[*Request](r.db.Where("finished_at IS NULL AND deed IS NOT NULL"))
	for _, request := range requests {
		if d := request.Deed; d.Waiting.Reason != "" {
			g.byRequest[request.ID] = []*waiter{{
				resourceID: d.ResourceID, cloud: d.Cloud, region: d.Region, kind: new(infra.Server).Type(), wanted: true, calling: request.JobID != nil, wait: d.Waiting,
			}}
		}
	}
	return err
}

func (g *waitGraph) link(r Reader) error {
	rows, err := r.db.Raw(`
		SELECT edges.object_id, target_id, kind FROM steps JOIN edges ON edges.object_id = steps.object_id WHERE outcome = ''`).Rows()
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var edge Edge
		if err := rows.Scan(&edge.ObjectID, &edge.TargetID, &edge.Kind); err != nil {
			return err
		}
		// Making follows the edges. Deleting goes against them, except that a part waits for its whole.
		switch from, to := g.byID[edge.ObjectID], g.byID[edge.TargetID]; {
		case from == nil || to == nil:
		case !to.wanted && (edge.Kind == EdgeNeeds || edge.Kind == EdgeGuards && !from.wanted || edge.Kind == EdgeRelieves && from.wanted):
			to.awaits = append(to.awaits, from)
		case edge.Kind == EdgeGuards || edge.Kind == EdgeRelieves || edge.Kind == EdgeAmong:
		case from.wanted || edge.Kind == EdgePartOf:
			from.awaits = append(from.awaits, to)
		}
	}
	return rows.Err()
}

// rootOf returns the object that holds a request up, or nil if it waits for none. It is `behind`
// another request if all of its own objects only wait their turn.
func (g *waitGraph) rootOf(requestID string) (root *waiter, behind bool) {
	var own, foreign *waiter
	for _, w := range g.byRequest[requestID] {
		own = graver(own, w)
	}
	if own == nil || own.wait.Reason != ReasonDependency {
		return own, false
	}
	for _, w := range g.byRequest[requestID] {
		foreign = graver(foreign, g.follow(w))
	}
	return cmp.Or(foreign, own), foreign != nil
}

func (g *waitGraph) follow(w *waiter) *waiter {
	if w.wait.Reason != ReasonDependency {
		return w
	}
	if !w.followed {
		w.followed = true
		for _, other := range w.awaits {
			w.root = graver(w.root, g.follow(other))
		}
		w.root = cmp.Or(w.root, g.worst[w.resourceID]) // no edge leads to the object that it replaces
	}
	return w.root
}

// graver is Wait.Worse, for objects that may be nil. A tie always goes the same way.
func graver(a, b *waiter) *waiter {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	if cmp.Or(cmp.Compare(b.wait.rank(), a.wait.rank()), a.wait.Since.Compare(b.wait.Since), cmp.Compare(a.id, b.id)) > 0 {
		return b
	}
	return a
}

// worrying reports whether the wait is worth showing before any request is stuck on it.
func (w *waiter) worrying(now time.Time) bool {
	return w.wait.Troubled() || w.wait.Reason == ReasonCloud && w.calling && now.Sub(w.wait.Since) >= hangsAfter
}

func (w *waiter) cause(m Monitor, clouds Clouds) CauseKey {
	key := CauseKey{Reason: w.wait.Reason, Cloud: w.cloud}
	if key.Reason == ReasonPaused || key.Reason == ReasonCredentials || key.Reason == ReasonDependency {
		return key // these are the same for every service
	}
	key.Region, key.Service = w.region, cmp.Or(w.watchedBy, m.ServiceOf(w.kind))
	if cloud := clouds.Named(w.cloud); cloud != nil && key.Region == "" {
		key.Region = cloud.DefaultRegion()
	}
	key.VLAN = w.wait.ForVLAN()
	key.Occupied = key.Reason == ReasonBlocked && !w.wanted && (w.kind == new(infra.ProjectAccess).Type() || w.kind == new(infra.Project).Type())
	return key
}
