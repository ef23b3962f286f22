package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// enterDeferred takes along each resource that is yet to be placed and that a server of the order
// names, or did: it may gain its first consumer, or lose its last.
func (p *planner) enterDeferred() error {
	var names []string
	for _, e := range p.entries {
		if server, ok := e.Spec.(*spec.Server); ok && !e.deleting {
			names = slices.Concat(names, server.Volumes, server.Uses)
		}
		if e.stored == nil {
			continue
		}
		if server, ok := e.stored.Spec.(*spec.Server); ok {
			names = slices.Concat(names, server.Volumes, server.Uses)
		}
	}
	names = slices.DeleteFunc(names, func(name string) bool { return spec.CheckName(name) != nil })
	if err := p.load(names); err != nil {
		return err
	}
	for _, name := range names {
		if resource := p.stored[name]; resource != nil && p.byName[name] == nil && awaitsPlace(resource) {
			p.enter(following(resource))
		}
	}
	return nil
}

func awaitsPlace(resource *models.Resource) bool {
	return spec.DeferralOf(resource.Spec) != nil && resource.Placement == nil && !resource.Doomed
}

// findConsumers tells whether the entry is yet to be placed and, if so, which servers could place it.
func (p *planner) findConsumers(e *entry) error {
	d := spec.DeferralOf(e.Spec)
	if e.consumers = nil; d == nil {
		return nil
	}
	p.checkAllowed(e, d)
	var users []*models.Resource
	if e.stored != nil {
		rows, err := p.db.Objects(e.id)
		if err != nil {
			return err
		}
		if e.stored.Placement != nil || slices.ContainsFunc(rows, (*models.Object).MayExist) {
			p.checkStaysAllowed(e, d, rows)
			return nil
		}
		if users, err = p.db.Dependants(e.id); err != nil {
			return err
		}
	}
	for _, user := range users {
		if user.Kind == spec.KindServer && !user.Doomed && p.byName[user.Name] == nil {
			e.consumers, p.stored[user.Name] = append(e.consumers, user.Name), user
		}
	}
	for _, other := range p.entries {
		if server, ok := other.Spec.(*spec.Server); ok && !other.deleting && (slices.Contains(server.Volumes, e.Name) || slices.Contains(server.Uses, e.Name)) {
			e.consumers = append(e.consumers, other.Name)
		}
	}
	e.unbound, e.resource.Deferred = true, len(e.consumers) == 0
	return nil
}

// checkAllowed holds the places that an entry allows against those that the cloud has.
func (p *planner) checkAllowed(e *entry, d *spec.Deferral) {
	var offered, before []string
	switch inventory := e.resource.Inventory; {
	case inventory == nil:
	case d.ByRegion:
		offered = slices.DeleteFunc(slices.Clone(e.resource.Cloud.RegionNames), func(name string) bool { return !e.resource.Cloud.Offers(name, d.Service) })
	default:
		offered = inventory.Zones
	}
	if was := spec.DeferralOf(e.resource.Was); was != nil {
		before = was.Allowed
	}
	for i, place := range d.Allowed {
		if err := infra.OneOf(d.Place(), place, offered); err != nil && len(offered) > 0 && !slices.Contains(before, place) {
			p.faults.Add(e.location(fmt.Sprintf("spec.%s[%d]", d.Field(), i)), "%v", err)
		}
	}
}

func (p *planner) checkStaysAllowed(e *entry, d *spec.Deferral, rows []*models.Object) {
	for _, row := range rows {
		place := p.zoneOf(row)
		if d.ByRegion {
			place = row.Region
		}
		if row.Key() == string(e.kind()) && place != "" && !d.Allows(place) {
			p.faults.Add(e.location("spec."+d.Field()), "must hold %s, where %s is: once made, it never moves", place, e.Name)
		}
	}
}

// deferralOf returns how a resource that the order names waits for its place, or nil if it has one.
func (p *planner) deferralOf(name string) *spec.Deferral {
	if e := p.byName[name]; e != nil && e.unbound {
		return spec.DeferralOf(e.Spec)
	} else if resource := p.stored[name]; e == nil && resource != nil && awaitsPlace(resource) {
		return spec.DeferralOf(resource.Spec)
	}
	return nil
}
