package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// consumedBy names what a spec, which may be nil, would place if that were deferred.
func consumedBy(s spec.Spec) []string {
	switch s := s.(type) {
	case *spec.Server:
		return slices.Concat(s.Volumes, s.Uses)
	case *spec.Credential:
		return []string{s.For}
	default:
		return nil
	}
}

// promisedBy names what a spec's servers would place, if it is a pool that is to have any.
func promisedBy(s spec.Spec) []string {
	if pool, ok := s.(*spec.Pool); ok && pool.Size(spec.MaxReplicas) > 0 {
		return pool.Server.Uses
	}
	return nil
}

// enterDeferred takes along each resource that is yet to be placed and that a consumer of the order
// names, or did: it may gain its first consumer, or lose its last.
func (p *planner) enterDeferred() error {
	var consumed, promised []string
	for _, e := range p.entries {
		if !e.deleting {
			consumed, promised = append(consumed, consumedBy(e.Spec)...), append(promised, promisedBy(e.Spec)...)
		}
		if e.stored != nil {
			consumed, promised = append(consumed, consumedBy(e.stored.Spec)...), append(promised, promisedBy(e.stored.Spec)...)
		}
	}
	names := slices.DeleteFunc(slices.Concat(consumed, promised), func(name string) bool { return spec.CheckName(name) != nil })
	if err := p.load(names); err != nil {
		return err
	}
	for _, name := range names {
		if resource := p.stored[name]; resource != nil && p.byName[name] == nil && awaitsPlace(resource) &&
			(kinds.Of(resource.Kind).Uses != nil || slices.Contains(consumed, name)) {
			p.enter(following(resource))
		}
	}
	return nil
}

func awaitsPlace(resource *models.Resource) bool {
	return spec.DeferralOf(resource.Spec) != nil && resource.Placement == nil && !resource.Doomed
}

// findConsumers tells whether the entry is yet to be placed and, if so, which consumers could place it.
func (p *planner) findConsumers(e *entry) error {
	d := spec.DeferralOf(e.Spec)
	if e.consumers = nil; d == nil {
		return nil
	}
	p.checkAllowed(e, d)
	rows, err := p.db.Objects(e.id)
	if err != nil {
		return err
	}
	var consumers, pools []string
	if e.stored == nil || e.stored.Placement == nil {
		if consumers, pools, err = p.consumersOf(e); err != nil {
			return err
		}
	}
	if e.stored != nil && e.stored.Placement != nil || slices.ContainsFunc(rows, func(row *models.Object) bool { return p.binds(row, consumers) }) {
		p.checkStaysAllowed(e, d, rows)
		return nil
	}
	e.unbound, e.consumers, e.resource.Deferred = true, consumers, len(consumers) == 0
	e.promised = len(pools) > 0
	return nil
}

// consumersOf names those that the entry will have once the order is accepted, the order's own last, and
// the pools that are to bring it some.
func (p *planner) consumersOf(e *entry) (names, pools []string, err error) {
	users, err := p.db.Dependants(e.id)
	for _, user := range users {
		switch {
		case user.Doomed || p.byName[user.Name] != nil:
		case slices.Contains(consumedBy(user.Spec), e.Name):
			names, p.stored[user.Name] = append(names, user.Name), user
		case slices.Contains(promisedBy(user.Spec), e.Name):
			pools = append(pools, user.Name)
		}
	}
	for _, other := range p.entries {
		switch {
		case other.deleting:
		case slices.Contains(consumedBy(other.Spec), e.Name):
			names = append(names, other.Name)
		case slices.Contains(promisedBy(other.Spec), e.Name):
			pools = append(pools, other.Name)
		}
	}
	return names, pools, err
}

// binds reports whether a row has taken a place for good. One that has never been ready holds nothing,
// and is taken back if the credential that called for it goes and leaves no other consumer.
func (p *planner) binds(row *models.Object, consumers []string) bool {
	placer := p.byName[row.PlacedBy]
	byCredential := placer != nil && placer.stored != nil && placer.stored.Kind == spec.KindCredential
	withdrawn := !row.Wanted || len(consumers) == 0 && byCredential && !p.order.Keep
	return row.MayExist() && (row.ReadyAt != nil || row.Restored || !withdrawn)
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
