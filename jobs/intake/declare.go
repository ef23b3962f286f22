package intake

import (
	"cmp"
	"errors"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// declare checks each entry against its surroundings, and then asks its kind what it is made of.
func (p *planner) declare() error {
	var applied []*entry
	var linked []string
	for _, e := range p.entries {
		if e.stored != nil && p.clouds.Named(e.stored.Cloud) == nil && !p.order.Keep {
			p.faults.Add(e.location("cloud"), "%s is on the cloud %q, which this portal no longer has: an admin must start it with that cloud, or you can forget it with keep", e.Name, e.stored.Cloud)
		}
		if e.deleting && e.stored != nil {
			p.checkTarget(e)
		}
		if e.deleting || e.Spec == nil {
			continue
		}
		if e.stored != nil && e.stored.Kind != e.Spec.Kind() {
			p.faults.Add(e.location("kind"), "the team's %s is %s, and a resource cannot change its kind: choose another name", e.Name, e.stored.Kind.WithArticle())
			continue
		}
		applied = append(applied, e)
		for _, link := range p.soundLinks(e) {
			linked = append(linked, link.Name)
		}
	}
	if err := errors.Join(p.load(linked), p.loadHomes(applied)); err != nil {
		return err
	}
	p.locate(applied)
	if err := p.checkHomes(applied); err != nil {
		return err
	}
	for _, e := range applied {
		specs, err := p.resolveLinks(e)
		if err != nil {
			return err
		}
		if e.resource, err = p.inSurroundings(e, specs); err != nil {
			return err
		}
		if err := errors.Join(p.findConsumers(e), p.findMembers(e), p.findIssuer(e)); err != nil {
			return err
		}
		p.check(e)
	}
	if err := errors.Join(p.checkExclusive(applied), p.checkClaims(), p.checkRoles(applied)); err != nil {
		return err
	}
	if err := p.faults.Err(); err != nil {
		return err
	}
	for _, e := range applied {
		e.declared = kinds.Declare(e.resource)
		e.broods = kinds.Of(e.kind()).Brood != nil && (e.newGeneration() || e.tended || p.order.Action == models.ActionRepair || e.stored.State == models.ResourceDegraded)
	}
	return nil
}

// checkTarget refuses a delete that names another kind or place than its namesake has.
func (p *planner) checkTarget(e *entry) {
	switch {
	case e.Spec != nil && e.Spec.Kind() != e.stored.Kind:
		p.faults.Add(e.location("kind"), "the team's %s is %s, not %s", e.Name, e.stored.Kind.WithArticle(), e.Spec.Kind().WithArticle())
	case cmp.Or(e.Cloud, e.stored.Cloud) != e.stored.Cloud:
		p.faults.Add(e.location("cloud"), "the team's %s is on %s", e.Name, e.stored.Cloud)
	case e.Region != "" && e.Region != p.regionOf(itemOf(e.stored)):
		p.faults.Add(e.location("region"), "the team's %s is in %s", e.Name, p.regionOf(itemOf(e.stored)))
	}
}

// leadersFirst sorts entries so that each comes after those whose place it may follow: a server
// after its network, and that after its identity.
func (p *planner) leadersFirst(entries []*entry) (sorted []*entry) {
	waiting := make(map[*entry]bool, len(entries))
	for _, e := range entries {
		waiting[e] = true
	}
	var add func(*entry)
	add = func(e *entry) {
		if !waiting[e] {
			return
		}
		waiting[e] = false
		for _, link := range append(e.Spec.Links(), spec.Link{Name: e.Identity}) {
			add(p.byName[link.Name])
		}
		sorted = append(sorted, e)
	}
	for _, e := range entries {
		add(e)
	}
	return sorted
}

// locate gives each entry its cloud and region.
func (p *planner) locate(entries []*entry) {
	for _, e := range p.leadersFirst(entries) {
		if e.stored != nil {
			p.stayPut(e)
			continue
		}
		if d := spec.DeferralOf(e.Spec); d != nil && d.ByRegion && len(d.Allowed) > 0 {
			e.Region = cmp.Or(e.Region, d.Allowed[0]) // until a consumer decides
		}
		for _, link := range append(p.soundLinks(e), spec.Link{Name: e.Identity}) {
			if target, ok := p.target(link.Name); ok && target.Cloud != "" && cmp.Or(e.Cloud, target.Cloud) == target.Cloud {
				e.Cloud, e.Region = target.Cloud, cmp.Or(e.Region, target.Region)
			}
		}
		cloud := p.clouds.Named(e.Cloud)
		if cloud == nil {
			var names []string
			for _, known := range p.clouds {
				names = append(names, known.Name)
			}
			p.faults.Add(e.location("cloud"), "the portal has no cloud %q%s", infra.Clip(e.Cloud), infra.Suggest(e.Cloud, names))
			continue
		}
		e.Cloud, e.Region = cloud.Name, cmp.Or(e.Region, cloud.DefaultRegion())
		switch {
		case e.Region == cloud.DefaultRegion():
		case cloud.Regions == nil:
			p.faults.Add(e.location("region"), "the cloud's regions have not been read yet; try again in a moment")
		default:
			if err := infra.OneOf("region", e.Region, cloud.RegionNames); err != nil {
				p.faults.Add(e.location("region"), "%v", err)
			}
		}
	}
}

func (p *planner) stayPut(e *entry) {
	if e.Cloud != "" && e.Cloud != e.stored.Cloud {
		p.faults.Add(e.location("cloud"), "%s is on %s and cannot move: delete it and make it again", e.Name, e.stored.Cloud)
	}
	region := p.regionOf(itemOf(e.stored))
	// The region of what a consumer places is not its spec's to say.
	if d := spec.DeferralOf(e.Spec); e.Region != "" && e.Region != region && (d == nil || !d.ByRegion) {
		p.faults.Add(e.location("region"), "%s is in %s and cannot move: delete it and make it again", e.Name, cmp.Or(region, "the default region"))
	}
	e.Cloud, e.Region = e.stored.Cloud, region
}

func (p *planner) regionOf(item Item) string {
	if cloud := p.clouds.Named(item.Cloud); cloud != nil && item.Region == "" {
		return cloud.DefaultRegion()
	}
	return item.Region
}

func (p *planner) inSurroundings(e *entry, linked map[string]spec.Spec) (resource kinds.Resource, err error) {
	resource = kinds.Resource{
		Name: e.Name, Spec: e.Spec, Linked: linked, Cloud: p.clouds.Named(e.Cloud), Region: e.Region, Identity: e.Identity,
		Policy: p.options.Policy, Admin: p.actor.Admin, Action: p.order.Action, Now: p.db.Time(),
		Labels: e.Labels, Stored: e.stored,
	}
	if e.replica() {
		resource.Parent = e.parentName()
	}
	if e.stored != nil {
		resource.Was = e.stored.Spec
	}
	if e.importing() {
		resource.Was = e.Spec // it exists, even if its image no longer does
	}
	if resource.Cloud != nil {
		resource.Inventory = resource.Cloud.Inventory(e.Region)
	}
	if e.stored != nil && kinds.Of(e.kind()).Upkeep != nil {
		resource.Rows, err = p.db.Objects(e.id)
	}
	return resource, err
}

// checkRemade makes sure that what would be deleted to be made again can still be made.
func (p *planner) checkRemade() error {
	for _, e := range p.entries {
		if e.resource.Remade = e.remade; len(e.remade) > 0 {
			p.check(e)
		}
	}
	return p.faults.Err()
}

// check runs the kind's own checks.
func (p *planner) check(e *entry) {
	cloud := p.clouds.Named(e.Cloud)
	if cloud == nil {
		return
	}
	kinds.Of(e.kind()).Check(e.resource, func(field string, err error) {
		at := e.location("spec." + field)
		if field == "" {
			at = e.location("kind")
		}
		p.faults.Add(at, "%v", err)
		if errors.Is(err, infra.ErrUnlisted) && !slices.Contains(p.outdated, cloud) {
			p.outdated = append(p.outdated, cloud)
		}
	})
}
