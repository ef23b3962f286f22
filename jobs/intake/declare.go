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
		applied, linked = append(applied, e), append(linked, e.formerServer()...)
		for _, link := range p.soundLinks(e) {
			linked = append(linked, link.Name)
		}
	}
	if err := errors.Join(p.loadOrigins(applied, linked), p.loadHomes(applied)); err != nil {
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
		if err := errors.Join(p.findConsumers(e), p.findMembers(e), p.findIssuer(e), p.findOrigin(e)); err != nil {
			return err
		}
		p.check(e)
		p.checkAllowLists(e)
	}
	if err := errors.Join(p.checkExclusive(applied), p.checkClaims(), p.checkRoles(applied)); err != nil {
		return err
	}
	if err := p.faults.Err(); err != nil {
		return err
	}
	for _, e := range applied {
		e.declared = kinds.Declare(e.resource)
		e.broods = kinds.Of(e.kind()).Brood != nil && (e.newGeneration() || e.tended || e.woken || p.order.Action == models.ActionRepair || e.stored.State == models.ResourceDegraded)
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

func (p *planner) inSurroundings(e *entry, linked map[string]spec.Spec) (resource kinds.Resource, err error) {
	resource = kinds.Resource{
		Name: e.Name, Spec: e.Spec, Linked: linked, Cloud: p.clouds.Named(e.Cloud), Region: e.Region, Identity: e.Identity,
		Policy: p.options.Policy, Admin: p.actor.Admin, Action: p.order.Action, Now: p.db.Time(),
		Labels: e.Labels, Stored: e.stored,
	}
	if resource.Expired, err = p.isExpired(e); err != nil {
		return resource, err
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
	if kind := kinds.Of(e.kind()); e.stored != nil && (kind.Upkeep != nil || kind.Spent != nil) {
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
		err = p.explainOrigin(e, field, err)
		p.faults.Add(at, "%v", err)
		if errors.Is(err, infra.ErrUnlisted) && !slices.Contains(p.outdated, cloud) {
			p.outdated = append(p.outdated, cloud)
		}
	})
}
