package jobs

import (
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// scene is a resource with all that decisions about its objects depend on.
type scene struct {
	neighbourhood
	resource *models.Resource
	own      []*models.Object
	halted   map[string]bool
	paused   bool
}

func loadScene(db models.Reader, resourceID string) (*scene, error) {
	own, err := db.ActiveObjects(resourceID)
	if err != nil {
		return nil, err
	}
	s := &scene{own: own, halted: map[string]bool{}}
	if s.neighbourhood, err = loadNeighbourhood(db, own); err != nil {
		return nil, err
	}
	ids := []string{resourceID}
	for _, o := range s.objects {
		if _, listed := s.halted[o.ResourceID]; !listed && o.ResourceID != resourceID {
			s.halted[o.ResourceID], ids = false, append(ids, o.ResourceID)
		}
	}
	resources, err := db.ResourcesByID(ids)
	for _, resource := range resources {
		if resource.ID == resourceID {
			s.resource = resource
		} else {
			s.halted[resource.ID] = resource.State == models.ResourceFailed
		}
	}
	if err == nil {
		s.paused, err = db.Paused(s.resource.Cloud)
	}
	return s, err
}

func (s *scene) situation(o *models.Object, now time.Time) situation {
	at := situation{now: now, active: s.resource.State.Busy(), paused: s.paused, halted: s.halted}
	for _, edge := range s.from[o.ID] {
		target := s.objects[edge.TargetID]
		switch {
		case edge.Stale || edge.Kind == models.EdgeRelieves || edge.Kind == models.EdgeGuards || edge.Kind == models.EdgePlacedBy:
		case edge.Kind == models.EdgeAfter && s.leftOut(target):
		case edge.Kind == models.EdgeFrom && (o.ReadyAt != nil || !target.Wanted):
		case edge.Kind == models.EdgeAmong:
			at.rivals = s.rivals(o, target.ID)
		case edge.Kind == models.EdgePartOf:
			at.whole = target
			fallthrough
		default:
			// What stands, and has only failed to change, can be built on as it is.
			if !s.halted[target.ResourceID] || !target.Wanted || !target.Serves() {
				at.needs = append(at.needs, target)
			}
		}
	}
	if placer := s.placer(o); placer != nil {
		at.placers = append(at.placers, placer)
	}
	for _, edge := range s.to[o.ID] {
		holder := s.objects[edge.ObjectID]
		if holder.MayExist() && (edge.Kind == models.EdgeNeeds || edge.Kind == models.EdgeGuards && !holder.Wanted) ||
			edge.Kind == models.EdgeRelieves && !edge.Stale && holder.Wanted && !holder.Settled() ||
			edge.Kind == models.EdgeFrom && s.drawsOn(holder, edge) {
			at.holders = append(at.holders, holder)
		}
	}
	for _, other := range s.own {
		if other.Ref == o.Ref && other != o {
			at.predecessors = append(at.predecessors, other)
		}
	}
	return at
}

// drawsOn reports whether an object still needs what it is made from.
func (s *scene) drawsOn(o *models.Object, edge models.Edge) bool {
	return infra.Clings(o.Params) && o.MayExist() || !edge.Stale && o.Wanted && o.ReadyAt == nil && !s.halted[o.ResourceID]
}

// among returns the ID of the object that this is one of many for, or "".
func (s *scene) among(o *models.Object) string {
	for _, edge := range s.from[o.ID] {
		if edge.Kind == models.EdgeAmong && !edge.Stale {
			return edge.TargetID
		}
	}
	return ""
}

// rivals returns the others for the same target that are being made or changed.
func (s *scene) rivals(o *models.Object, targetID string) (busy []*models.Object) {
	for _, other := range s.own {
		atWork := other.JobID != nil || other.WatchedBy != ""
		if atWork && other != o && other.Wanted && s.among(other) == targetID {
			busy = append(busy, other)
		}
	}
	return busy
}

// leftOut reports whether the rest of the resource goes on without an object.
func (s *scene) leftOut(o *models.Object) bool { return o.GaveUp() && s.among(o) != "" }

// canGoOn reports whether any object has more to do than to wait for another of the same resource.
func (s *scene) canGoOn(now time.Time) bool {
	return slices.ContainsFunc(s.own, func(o *models.Object) bool {
		if o.Settled() || o.Failure != nil {
			return false
		}
		m := decide(o, s.situation(o, now))
		return o.JobID != nil || m.action != await || m.other.ResourceID != o.ResourceID
	})
}
