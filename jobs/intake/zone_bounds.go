package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// bound is the zones that one deferred resource allows a consumer, which names it in field.
type bound struct {
	name, field string
	zones       []string
}

type bounds []bound

// boundsOf returns what the resources that an entry would place ask of its zone, and reports those
// that cannot be met whatever its zone.
func (p *planner) boundsOf(e *entry) (all bounds) {
	if e.kind() == spec.KindCredential {
		return nil // it is in no place of its own
	}
	for _, link := range e.Spec.Links() {
		switch d, at := p.deferralOf(link.Name), e.location("spec."+link.Field); {
		case d == nil || !d.ByRegion && len(d.Allowed) == 0:
		case !d.ByRegion:
			if earlier := all.candidates(nil); len(all) > 0 && !slices.ContainsFunc(earlier, d.Allows) {
				p.faults.Add(at, "%s is allowed only in %s, and %s only in %s, so %s has no zone to go to",
					link.Name, allOf(d.Allowed), all.names(), allOf(earlier), e.Name)
				continue
			}
			all = append(all, bound{link.Name, link.Field, d.Allowed})
		case !d.Allows(e.Region):
			p.faults.Add(at, "%s is allowed only in %s, and %s is in %s", link.Name, allOf(d.Allowed), e.Name, e.Region)
		case e.resource.Inventory.Lacks(d.Service):
			p.faults.Add(at, "%s would be made in %s, where %s is, and that region does not run %s", link.Name, e.Region, e.Name, d.Service.Product())
		}
	}
	if pool, ok := e.Spec.(*spec.Pool); ok {
		all.check(p, e, pool.Server.Zone)
	}
	return all
}

// candidates returns the zones that all allow, in the order of those preferred, or those if none has a say.
func (all bounds) candidates(preferred []string) []string {
	if len(all) == 0 {
		return preferred
	}
	zones := slices.Clone(all[0].zones)
	for _, b := range all {
		zones = slices.DeleteFunc(zones, func(zone string) bool { return !slices.Contains(b.zones, zone) })
	}
	slices.SortStableFunc(zones, func(a, b string) int { return cmp.Compare(slices.Index(preferred, a), slices.Index(preferred, b)) })
	return zones
}

func (all bounds) check(p *planner, e *entry, zone string) {
	for _, b := range all {
		if zone != "" && !slices.Contains(b.zones, zone) {
			p.faults.Add(e.location("spec."+b.field), "%s is allowed only in %s, and %s is in %s", b.name, allOf(b.zones), e.Name, zone)
		}
	}
}

func (all bounds) names() string {
	var names []string
	for _, b := range all {
		names = append(names, b.name)
	}
	return allOf(names)
}

func allOf(places []string) string { return models.Enumerate(places, len(places)) }

// pioneer returns the one new child that is held to the bounds, so that its pool can still spread.
func (p *planner) pioneer() (first *entry) {
	for _, e := range p.entries {
		if e.parent == nil || e.deleting || !e.replica() {
			continue
		}
		if zones := p.boundsOf(e).candidates(e.zones); len(e.zones) > 0 && len(zones) > 0 && zones[0] == e.zones[0] {
			return e // it was going there anyway
		}
		first = cmp.Or(first, e)
	}
	return first
}

// checkPlacers refuses to narrow a resource's zones past all the consumers that are on their way.
func (p *planner) checkPlacers(e *entry, n *node) {
	fits := func(placer *models.Object) bool {
		return p.byName[placer.Ref.Resource()] != nil || p.zoneOf(placer) == "" || slices.Contains(n.row.Zones, p.zoneOf(placer))
	}
	if !e.tended && len(n.row.Zones) > 0 && len(n.placers) > 0 && !slices.ContainsFunc(n.placers, fits) {
		p.faults.Add(e.location("spec.allowed_zones"), "must hold %s, where its consumer %s is", p.zoneOf(n.placers[0]), n.placers[0].Ref.Resource())
	}
}
