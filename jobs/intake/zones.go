package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// placeInZones makes objects that must share a zone meet in one. If any of them has a zone, those
// not yet made are sent there; if none has, they follow the first. What is deferred follows its consumers.
func (p *planner) placeInZones() error {
	for _, e := range p.entries {
		p.resetPlaces(e)
	}
	pioneer := p.pioneer()
	for _, e := range p.entries {
		if e.deleting {
			continue
		}
		bounds := p.boundsOf(e)
		if e.replica() && e != pioneer {
			bounds = nil
		}
		// Backwards, so that a server settles the zone before its boot volume looks for one.
		for _, object := range slices.Backward(e.declared) {
			n := p.graph.nodes[infra.NewRef(e.Name, object.Key)]
			if object.Key != string(e.kind()) {
				p.place(n, nil)
				continue
			}
			p.place(n, bounds.candidates(e.zones))
			bounds.check(p, e, p.zoneOf(n.row))
		}
	}
	return p.faults.Err()
}

// resetPlaces has the objects that are yet to be made look for their place afresh, unless their resource is bound.
func (p *planner) resetPlaces(e *entry) {
	for _, object := range e.declared {
		n := p.graph.nodes[infra.NewRef(e.Name, object.Key)]
		switch row := n.row; {
		case row.State != models.ObjectPending:
		case e.stored != nil && e.stored.Placement != nil:
			row.Zone, row.Zones = e.stored.Placement.Zone, nil
		case e.unbound && object.Key == string(e.kind()):
			p.followConsumers(e, n)
		case row.PlacedBy != "" || row.Zones != nil:
			row.Zone, row.Zones, row.PlacedBy = "", nil, ""
		}
	}
}

// place finds the zone of a node and of those beside it. If nothing else decides, the candidates do.
func (p *planner) place(n *node, candidates []string) {
	group := []*models.Object{n.row}
	for _, ref := range n.Beside {
		if p.deferralOf(ref.Resource()) == nil {
			group = append(group, p.graph.rowOf(ref))
		}
	}
	var zone string
	switch anchor := p.anchorOf(n, group); {
	case anchor != nil:
		zone = p.zoneOf(anchor)
	case p.zoneOf(n.row) != "" || n.row.State != models.ObjectPending:
	case len(candidates) > 0 && len(group) == 1:
		n.row.Zones = candidates
	case len(candidates) > 0:
		zone = candidates[0] // its disks are made first, so there is no trying another
	case len(group) > 1:
		n.placers = group[1:2]
	}
	for _, row := range group {
		if p.graph.nodes[row.Ref] != nil && row.State == models.ObjectPending && p.zoneOf(row) == "" {
			row.Zone = zone
		}
	}
}

// anchorOf returns the first of a group that has a zone, and reports any other that has another.
func (p *planner) anchorOf(n *node, group []*models.Object) (anchor *models.Object) {
	inventory := p.clouds.Named(n.entry.Cloud).Inventory(n.entry.Region)
	// Cinder's zones need not be Nova's, and only a name that both have says anything of the other.
	common := func(zone string) bool {
		return zone != "" && (!inventory.Knows(infra.Compute) || !inventory.Knows(infra.Storage) ||
			slices.Contains(inventory.Zones, zone) && slices.Contains(inventory.VolumeZones, zone))
	}
	for _, row := range group {
		switch zone := p.zoneOf(row); {
		case !common(zone):
		case anchor == nil:
			anchor = row
		case zone != p.zoneOf(anchor) && !p.options.CrossZoneVolumes && n.entry.newGeneration() && !n.entry.importing() && !p.joined(n, row):
			p.faults.Add(n.entry.location("spec.zone"), "%s is in %s and %s is in %s, and a volume attaches only in its own zone",
				anchor.Title(), p.zoneOf(anchor), row.Title(), zone)
		}
	}
	return anchor
}

// joined reports whether a server has a volume already. Their zones may differ even so: Nova is free to
// move a server that asked for none, when it resizes, unshelves or evacuates it.
func (p *planner) joined(server *node, volume *models.Object) bool {
	attachment := p.graph.nodes[infra.NewRef(server.entry.Name, "attachment:"+volume.Ref.Resource())]
	return server.row.State != models.ObjectPending && volume.State != models.ObjectPending &&
		(attachment == nil || attachment.row.State != models.ObjectPending)
}

// zoneOf is where an object is or, failing that, where it is to go.
func (p *planner) zoneOf(row *models.Object) string {
	return cmp.Or(row.Facts.Zone, infra.ZoneOf(row.Params), row.Zone)
}
