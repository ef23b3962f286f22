package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// soundLinks returns the entry's links, apart from those that have a fault already.
func (p *planner) soundLinks(e *entry) []spec.Link {
	return slices.DeleteFunc(e.Spec.Links(), func(link spec.Link) bool { return p.faults.Covers(e.location("spec." + link.Field)) })
}

// target returns a resource as it will be once the order is accepted.
func (p *planner) target(name string) (Item, bool) {
	if e := p.byName[name]; e != nil {
		return e.Item, !e.deleting
	}
	if resource := p.stored[name]; resource != nil && !resource.Doomed {
		return itemOf(resource), true
	}
	return Item{}, false
}

func (p *planner) targetID(name string) string {
	if e := p.byName[name]; e != nil {
		return e.id
	}
	return p.stored[name].ID
}

// resolveLinks returns the specs of the resources that the entry names.
func (p *planner) resolveLinks(e *entry) (map[string]spec.Spec, error) {
	specs := map[string]spec.Spec{}
	for _, link := range p.soundLinks(e) {
		at := e.location("spec." + link.Field)
		target, ok := p.target(link.Name)
		switch {
		case !ok && p.stored[link.Name] != nil:
			p.faults.Add(at, "%s is being deleted", link.Name)
		case !ok:
			if err := p.reportMissing(at, link); err != nil {
				return nil, err
			}
		case target.Spec == nil: // its kind has a fault of its own
		case !link.Accepts(target.Spec.Kind()):
			p.faults.Add(at, "%s is %s, not %s", link.Name, target.Spec.Kind().WithArticle(), link.Kind.WithArticle()+alternative(link))
		case p.stored[link.Name] != nil && p.stored[link.Name].Parent != "" && p.stored[link.Name].Part == "":
			p.faults.Add(at, "%s belongs to %s, and may go at any time: name that instead", link.Name, p.stored[link.Name].Parent)
		// A bucket is reached by its URL, from any region.
		case target.Cloud != e.Cloud || p.regionOf(target) != e.Region && target.Spec.Kind() != spec.KindBucket:
			p.faults.Add(at, "%s is in %s %s, and %s is in %s %s", link.Name, target.Cloud, p.regionOf(target), e.Name, e.Cloud, e.Region)
		case homeOf(target) != e.Identity && !p.faults.Covers(e.location("identity")):
			p.faults.Add(at, "%s is in %s, and %s is in %s: give both the same identity", link.Name, projectWords(target), e.Name, projectWords(e.Item))
		default:
			specs[link.Name] = target.Spec
			if err := p.resolveThrough(link.Through, target.Spec, specs); err != nil {
				return nil, err
			}
		}
	}
	return specs, nil
}

// resolveThrough adds the specs of the resources of one kind that a linked one names in its turn.
func (p *planner) resolveThrough(kind spec.Kind, linked spec.Spec, specs map[string]spec.Spec) error {
	for _, link := range linked.Links() {
		if link.Kind != kind {
			continue
		}
		if err := p.load([]string{link.Name}); err != nil {
			return err
		}
		if target, ok := p.target(link.Name); ok && target.Spec != nil && target.Spec.Kind() == kind {
			specs[link.Name] = target.Spec
		}
	}
	return nil
}

func alternative(link spec.Link) string {
	switch {
	case link.OrElse != "":
		return ", " + noun(link.Or) + " or " + noun(link.OrElse)
	case link.Or != "":
		return " or " + noun(link.Or)
	default:
		return ""
	}
}

func (p *planner) reportMissing(at string, link spec.Link) error {
	if p.faults.Covers(at) {
		return nil
	}
	hint, err := p.suggest(link)
	p.faults.Add(at, "the team has no %s named %q%s", noun(link.Kind)+alternative(link), link.Name, hint)
	return err
}

// suggest continues a sentence about a link to something that the team does not have.
func (p *planner) suggest(link spec.Link) (string, error) {
	if p.rivals.any {
		if awaited, err := p.db.AwaitedResources(p.team.ID, []string{link.Name}); err != nil {
			return "", err
		} else if r := awaited[link.Name]; r != nil {
			return fmt.Sprintf(" yet: the request %s, which is to make it, waits for %s; wait for that, or add it to this request too", r.LastRequestID, r.Waiting.Reason), nil
		}
	}
	var names []string
	for _, kind := range link.Kinds() {
		more, err := p.db.ResourceNames(p.team.ID, kind)
		if err != nil {
			return "", err
		}
		names = append(names, more...)
	}
	for _, e := range p.entries {
		if e.stored == nil && e.Spec != nil && link.Accepts(e.kind()) {
			names = append(names, e.Name)
		}
	}
	return cmp.Or(infra.Suggest(link.Name, names), "; add it to this request, or make it first"), nil
}

// checkExclusive refuses a second taker of what only one resource can have, such as a volume.
func (p *planner) checkExclusive(entries []*entry) error {
	var contested []string
	for _, e := range entries {
		for _, link := range p.soundLinks(e) {
			if resource := p.stored[link.Name]; link.Exclusive && resource != nil {
				contested = append(contested, resource.ID)
			}
		}
	}
	users, err := p.db.Dependants(contested...)
	if err != nil {
		return err
	}
	holders := map[string]string{}
	for _, user := range slices.DeleteFunc(users, func(r *models.Resource) bool { return p.byName[r.Name] != nil }) {
		for _, link := range user.Spec.Links() {
			if link.Exclusive {
				holders[link.Name] = user.Name
			}
		}
	}
	for _, e := range entries {
		for _, link := range p.soundLinks(e) {
			if holder, held := holders[link.Name]; link.Exclusive && held {
				p.faults.Add(e.location("spec."+link.Field), "%s already belongs to %s: take it out of that spec, in this request or before", link.Name, holder)
			} else if link.Exclusive {
				holders[link.Name] = e.Name
			}
		}
	}
	return nil
}
