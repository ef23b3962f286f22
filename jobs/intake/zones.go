package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// placeInZones makes objects that must share a zone meet in one. If any of them has a zone, those
// not yet made are sent there; if none has, they follow the first.
func (p *planner) placeInZones() error {
	for _, e := range p.entries {
		// Backwards, so that a server settles the zone before its boot volume looks for one.
		for _, object := range slices.Backward(e.declared) {
			if len(object.Beside) > 0 {
				p.place(p.graph.nodes[infra.NewRef(e.Name, object.Key)])
			}
		}
	}
	return p.faults.Err()
}

func (p *planner) place(n *node) {
	inventory := p.clouds.Named(n.entry.Cloud).Inventory(n.entry.Region)
	// Cinder's zones need not be Nova's, and only a name that both have says anything of the other.
	common := func(zone string) bool {
		return zone != "" && (!inventory.Knows(infra.Compute) || !inventory.Knows(infra.Storage) ||
			slices.Contains(inventory.Zones, zone) && slices.Contains(inventory.VolumeZones, zone))
	}
	group := []*models.Object{n.row}
	for _, ref := range n.Beside {
		group = append(group, p.graph.rowOf(ref))
	}
	var anchor *models.Object
	for _, row := range group {
		switch zone := p.zoneOf(row); {
		case !common(zone):
		case anchor == nil:
			anchor = row
		case zone != p.zoneOf(anchor) && !p.options.CrossZoneVolumes && n.entry.newGeneration() && !n.entry.importing():
			p.faults.Add(n.entry.location("spec.zone"), "%s is in %s and %s is in %s, and a volume attaches only in its own zone",
				anchor.Title(), p.zoneOf(anchor), row.Title(), zone)
		}
	}
	if anchor == nil {
		if p.zoneOf(n.row) == "" && n.row.State == models.ObjectPending {
			n.placedBy = group[1]
		}
		return
	}
	for _, row := range group {
		if p.graph.nodes[row.Ref] != nil && row.State == models.ObjectPending && p.zoneOf(row) == "" {
			row.Zone = p.zoneOf(anchor)
		}
	}
}

// zoneOf is where an object is or, failing that, where it is to go.
func (p *planner) zoneOf(row *models.Object) string {
	return cmp.Or(row.Facts.Zone, infra.ZoneOf(row.Params), row.Zone)
}
