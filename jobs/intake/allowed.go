package intake

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkAllowLists holds what an entry newly asks for against what its team may use. What the team
// has already may stay, be healed, be repaired and be rolled back to.
func (p *planner) checkAllowLists(e *entry) {
	if len(p.team.Allowed) == 0 || e.replica() || e.resource.Cloud == nil || p.order.Action == models.ActionRollback {
		return
	}
	if e.stored == nil && p.allows(e, "cloud", models.AllowedClouds, e.Cloud) {
		if e.Region == "" && len(p.team.Allowed[models.AllowedRegions]) > 0 {
			p.faults.Add(e.location("region"), "the cloud's regions have not been read yet; try again in a moment")
		}
		p.allows(e, "region", models.AllowedRegions, e.Region)
	}
	was := e.resource.Was
	switch s := e.Spec.(type) {
	case *spec.Server:
		p.checkMachine(e, "spec.", s, specOr[spec.Server](was))
	case *spec.Pool:
		had := specOr[spec.Pool](was)
		if s.Size(spec.MaxReplicas) > had.Size(spec.MaxReplicas) {
			had = new(spec.Pool) // more servers are new servers
		}
		p.checkMachine(e, "spec.server.", &s.Server, &had.Server)
	case *spec.Database:
		p.checkMachine(e, "spec.", &spec.Server{Flavor: s.Flavor}, &spec.Server{Flavor: specOr[spec.Database](was).Flavor})
	case *spec.Volume:
		p.checkMachine(e, "spec.", &spec.Server{Image: s.Image}, &spec.Server{Image: specOr[spec.Volume](was).Image})
	case *spec.Image:
		if s.URL != specOr[spec.Image](was).URL && len(p.team.Allowed[models.AllowedImages]) > 0 {
			p.faults.Add(e.location("spec.url"), "the team may use only some of the cloud's images, and so cannot bring its own; an admin of the portal can change that")
		}
	}
}

func specOr[S any](s spec.Spec) *S {
	if typed, ok := any(s).(*S); ok {
		return typed
	}
	return new(S)
}

func (p *planner) checkMachine(e *entry, prefix string, now, was *spec.Server) {
	inventory := e.resource.Inventory
	if inventory == nil {
		inventory = new(infra.Inventory) // the lists are then held to the very words
	}
	if flavor, _ := inventory.Flavor(now.Flavor); now.Flavor != was.Flavor {
		p.allows(e, prefix+"flavor", models.AllowedFlavors, now.Flavor, flavor.Name, flavor.ID)
	}
	// The team's own snapshots and images come of what it was allowed.
	if image, _ := inventory.Image(now.Image); now.Image != was.Image && now.Image != "" && e.resource.Origin == nil {
		p.allows(e, prefix+"image", models.AllowedImages, now.Image, image.Name, image.ID)
	}
}

// allows reports a fault unless the list has one of the names, of which the first is the one asked for.
func (p *planner) allows(e *entry, field, list string, names ...string) bool {
	allowed := p.team.Allowed.Has(list, names...)
	if !allowed {
		p.faults.Add(e.location(field), "%q is not among the %s that the team may use: %s", infra.Clip(names[0]), list, models.Enumerate(p.team.Allowed[list], 10))
	}
	return allowed
}
