package jobs

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// placer returns the object whose place another is to take: the first of its placers to be ready
// in a zone that it may go to, or else one to wait for. It is nil if there is none, or the place has been taken.
func (s *scene) placer(o *models.Object) (best *models.Object) {
	rank := func(other *models.Object) int {
		switch {
		case other.Settled() && len(o.Zones) > 0 && !slices.Contains(o.Zones, other.Facts.Zone):
			return 3
		case other.Settled():
			return 0
		case !s.halted[other.ResourceID]:
			return 1
		default:
			return 2
		}
	}
	for _, edge := range s.from[o.ID] {
		other := s.objects[edge.TargetID]
		if edge.Kind != models.EdgePlacedBy || edge.Stale || o.PlacedBy != "" {
			continue
		}
		if best == nil || rank(other) < rank(best) || rank(other) == 0 && other.ReadyAt != nil && best.ReadyAt != nil && other.ReadyAt.Before(*best.ReadyAt) {
			best = other
		}
	}
	return best
}

// place says where an object that is about to be made goes: with its placer, which is read only
// once, or else to the next of its zones. Since a service is regional, one that is built on another
// resource's object of the same service goes to the region that that was given: a key, to its container's.
func (s *scene) place(o *models.Object) {
	for _, edge := range s.from[o.ID] {
		need := s.objects[edge.TargetID]
		if edge.Kind.Bears() && !edge.Stale && need.ResourceID != o.ResourceID && openstack.ServiceOf(need.Type) == openstack.ServiceOf(o.Type) {
			o.Region = need.Region
		}
	}
	switch placer := s.placer(o); {
	case placer != nil:
		o.Zone, o.Region, o.PlacedBy = placer.Facts.Zone, cmp.Or(placer.Region, o.Region), placer.Ref.Resource()
	case o.PlacedBy == "" && len(o.Zones) > 0:
		o.Zone = o.Zones[o.Discards%len(o.Zones)]
	}
}

// misplaced refuses a zone that could not be known when the request was accepted.
func misplaced(o *models.Object) error {
	if len(o.Zones) == 0 || slices.Contains(o.Zones, o.Zone) {
		return nil
	}
	return &openstack.Error{Class: openstack.Refused, Message: fmt.Sprintf(
		"it is allowed only in %s, and %s has landed in %s", models.Enumerate(o.Zones, len(o.Zones)), o.PlacedBy, o.Zone)}
}

// notePlacement binds a resource that waited for a consumer, once it has first been ready.
func (p *pass) notePlacement(resource *models.Resource, o *models.Object) {
	d := spec.DeferralOf(resource.Spec)
	if d == nil || resource.Placement != nil || o.Key() != string(resource.Kind) || !o.Wanted || !o.MayExist() || o.ReadyAt == nil {
		return
	}
	resource.Placement, resource.Region = &models.Placement{Consumer: o.PlacedBy, Region: o.Region, At: p.tx.Now}, o.Region
	if !d.ByRegion {
		resource.Placement.Zone = cmp.Or(o.Facts.Zone, o.Zone)
	}
	if o.PlacedBy != "" {
		p.tx.Emit(models.Event{
			Type: "resource.bound", TeamID: resource.TeamID, RequestID: resource.LastRequestID, Resource: resource.Name, State: string(resource.State),
			Message: fmt.Sprintf("%s goes to %s, for its first consumer %s", resource.Name, cmp.Or(resource.Placement.Zone, o.Region), o.PlacedBy),
		})
	}
}
