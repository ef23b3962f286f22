package jobs

import (
	"fmt"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// neighbourhood is some objects with their edges, and the objects at the other ends.
type neighbourhood struct {
	objects  map[string]*models.Object
	from, to map[string][]models.Edge
}

func loadNeighbourhood(db models.Reader, objects []*models.Object) (neighbourhood, error) {
	n := neighbourhood{map[string]*models.Object{}, map[string][]models.Edge{}, map[string][]models.Edge{}}
	var ids, unwanted, others []string
	for _, o := range objects {
		n.objects[o.ID], ids = o, append(ids, o.ID)
		// A network may have thousands of dependants, which matter only once it is to go.
		if !o.Wanted {
			unwanted = append(unwanted, o.ID)
		}
	}
	from, err := db.EdgesFrom(ids)
	if err != nil {
		return n, err
	}
	to, err := db.EdgesTo(unwanted)
	if err != nil {
		return n, err
	}
	meet := func(id string) {
		if _, known := n.objects[id]; !known {
			n.objects[id], others = nil, append(others, id)
		}
	}
	for _, edge := range from {
		n.from[edge.ObjectID] = append(n.from[edge.ObjectID], edge)
		meet(edge.TargetID)
	}
	for _, edge := range to {
		n.to[edge.TargetID] = append(n.to[edge.TargetID], edge)
		meet(edge.ObjectID)
	}
	neighbours, err := db.ObjectsByID(others)
	for _, o := range neighbours {
		n.objects[o.ID] = o
	}
	return n, err
}

// rowsAtOnce bounds the rows of a roll that are in memory.
const rowsAtOnce = 250

func loadUnchanged(db models.Reader, roll models.Roll) ([]*models.Object, neighbourhood, error) {
	objects, err := db.Unchanged(roll)
	if err != nil {
		return nil, neighbourhood{}, err
	}
	around, err := loadNeighbourhood(db, objects)
	return objects, around, err
}

// brief is what a driver is told of an object.
func (n neighbourhood) brief(o *models.Object) openstack.Object {
	brief := openstack.Object{
		Params: o.Params, Name: o.Name, Marker: o.Marker, ID: o.CloudID, Facts: o.Facts, Zone: o.Zone, Import: o.Import,
		Peers: map[infra.Ref]infra.Seen{}, Secret: o.Secret, Contested: o.TwinsUntil != nil || o.Damage == models.DamageBroken,
	}
	if o.SentAt != nil {
		brief.SentAt = *o.SentAt
	}
	for _, edge := range n.from[o.ID] {
		if peer := n.objects[edge.TargetID]; !edge.Stale {
			brief.Peers[peer.Ref] = infra.Seen{ID: peer.CloudID, Facts: peer.Facts, Shared: peer.Shared}
			if edge.Kind == models.EdgeFrom {
				brief.Origin = peer.Ref
			}
		}
	}
	return brief
}

// checkProject refuses to work on an object, or beside it, from another project. From there it
// would look deleted.
func (n neighbourhood) checkProject(o *models.Object, region *openstack.Region) error {
	projects := []string{o.ProjectID}
	for _, edge := range n.from[o.ID] {
		if target := n.objects[edge.TargetID]; target.HomeID == o.HomeID {
			projects = append(projects, target.ProjectID)
		}
	}
	for _, project := range projects {
		if project != "" && project != region.ProjectID {
			return &openstack.Error{Class: openstack.Credentials, Message: fmt.Sprintf(
				"it belongs in the project %s, and the credentials of %s now lead to the project %s", project, o.Cloud, region.ProjectID)}
		}
	}
	return nil
}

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
