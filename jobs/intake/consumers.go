package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// followConsumers has the main object of a deferred resource go where its first consumer says. A
// credential is nowhere, and so says at once: the first allowed place. It yields only to a server
// that comes in the same order.
func (p *planner) followConsumers(e *entry, n *node) {
	d, row := p.deferralOf(e.Name), n.row
	var credentials, servers []string
	for _, name := range e.consumers {
		if consumer, _ := p.target(name); spec.Opens(consumer.Spec, e.Name) {
			credentials = append(credentials, name)
		} else {
			servers = append(servers, name)
		}
	}
	if slices.Contains(credentials, row.PlacedBy) {
		credentials = []string{row.PlacedBy}
	} else if slices.ContainsFunc(servers, func(name string) bool { return p.byName[name] != nil }) {
		credentials = nil
	}
	row.Zone, row.Zones, row.PlacedBy = "", nil, ""
	switch {
	case len(credentials) > 0 && d.ByRegion:
		row.PlacedBy, row.Region = credentials[0], firstRegion(e, d)
	case len(credentials) > 0:
		if row.PlacedBy = credentials[0]; len(d.Allowed) > 0 {
			row.Zone = d.Allowed[0]
		}
	default:
		if !d.ByRegion {
			row.Zones = d.Allowed
		}
		for _, name := range servers {
			n.placers = append(n.placers, p.graph.rowOf(infra.NewRef(name, "server")))
		}
		p.checkPlacers(e, n)
	}
}

// firstRegion is the first that is allowed or, with no list, the resource's own if that has the service.
func firstRegion(e *entry, d *spec.Deferral) string {
	cloud := e.resource.Cloud
	for _, region := range slices.Concat(d.Allowed, []string{e.Region}, cloud.RegionNames) {
		if d.Allows(region) && !cloud.Inventory(region).Lacks(d.Service) {
			return region
		}
	}
	return e.Region
}
