package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func projectWords(item Item) string {
	if homeOf(item) == "" {
		return "the portal's own project"
	}
	return "the project of " + homeOf(item)
}

// house gives each of the order's entries its identity, if it is to have one.
func (p *planner) house() error {
	var applied []*entry
	var linked []string
	for _, e := range p.entries {
		if !e.deleting && e.Spec != nil {
			applied = append(applied, e)
			for _, link := range p.soundLinks(e) {
				linked = append(linked, link.Name)
			}
		}
	}
	if err := p.loadOrigins(applied, linked); err != nil {
		return err
	}
	housed := map[string]bool{}
	for _, e := range p.leadersFirst(applied) {
		switch {
		case e.Spec.Kind() == spec.KindIdentity && e.Identity != "":
			p.faults.Add(e.location("identity"), "an identity is a project of its own, and cannot be in another's")
		case e.Spec.Kind() == spec.KindIdentity:
		case e.stored != nil && (cmp.Or(e.Identity, e.stored.Identity) != e.stored.Identity || e.inPortal && e.stored.Identity != ""):
			p.faults.Add(e.location("identity"), "%s is in %s and cannot move: delete it and make it again", e.Name, projectWords(itemOf(e.stored)))
		case e.stored != nil:
			e.Identity = e.stored.Identity
		case e.inPortal:
			// The default is an admin's setting. A member leaves it only to build on what the team has elsewhere.
			if !p.actor.Admin && p.team.Identity != "" && !p.tiedToPortal(e, applied) {
				p.faults.Add(e.location("identity"), "the team's default project is %s, so only an admin may put %s in the portal's own, "+
					"unless it goes with something that is there", p.team.Identity, e.Name)
			}
		case e.Identity == "" && !e.housed:
			e.Identity = p.usualIdentity(e, housed)
		}
		housed[e.Name] = true
	}
	return nil
}

// tiedToPortal reports whether the entry, or another that names it, is built on something in the portal's own project.
func (p *planner) tiedToPortal(e *entry, applied []*entry) bool {
	inPortal := func(link spec.Link) bool {
		return p.stored[link.Name] != nil && homeOf(itemOf(p.stored[link.Name])) == ""
	}
	return slices.ContainsFunc(applied, func(other *entry) bool {
		links := p.soundLinks(other)
		return slices.ContainsFunc(links, inPortal) && (other == e || slices.ContainsFunc(links, func(l spec.Link) bool { return l.Name == e.Name }))
	})
}

// usualIdentity is that of what the entry names, or else the team's. What an admin imports is
// looked for in the portal's own project.
func (p *planner) usualIdentity(e *entry, housed map[string]bool) string {
	for _, link := range p.leaders(e) {
		if resource := p.stored[link.Name]; resource != nil {
			return homeOf(itemOf(resource))
		}
		if housed[link.Name] {
			return homeOf(p.byName[link.Name].Item)
		}
	}
	if e.Import != "" && p.actor.Admin {
		return ""
	}
	return p.team.Identity
}

// loadHomes reads the identities that the entries are in, and the parents that they belong to.
func (p *planner) loadHomes(entries []*entry) error {
	var names []string
	for _, e := range entries {
		if e.Identity != "" && !p.faults.Covers(e.location("identity")) {
			names = append(names, e.Identity)
		}
		if e.parentName() != "" {
			names = append(names, e.parentName())
		}
	}
	return p.load(names)
}

// checkHomes makes sure that each entry's identity is one that Slipway can work in, and stays so.
func (p *planner) checkHomes(entries []*entry) error {
	for _, e := range entries {
		var err error
		if identity, ok := e.Spec.(*spec.Identity); ok {
			err = p.checkStaysOpen(e, identity)
		} else if e.Identity != "" {
			err = p.checkHome(e)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *planner) checkHome(e *entry) error {
	at := e.location("identity")
	target, ok := p.target(e.Identity)
	switch identity, isIdentity := target.Spec.(*spec.Identity); {
	case !ok && p.stored[e.Identity] != nil:
		p.faults.Add(at, "%s is being deleted", e.Identity)
	case !ok:
		return p.reportMissing(at, spec.Link{Kind: spec.KindIdentity, Name: e.Identity})
	case target.Spec == nil: // its kind has a fault of its own
	case !isIdentity:
		p.faults.Add(at, "%s is %s, not an identity", e.Identity, target.Spec.Kind().WithArticle())
	case target.Cloud != e.Cloud:
		p.faults.Add(at, "%s is on %s, and %s is on %s: name an identity of that cloud", e.Identity, target.Cloud, e.Name, e.Cloud)
	case e.stored == nil && !p.workable(identity) && !spec.Opens(e.Spec, e.Identity):
		p.faults.Add(at, "nothing can be made in %s, which lacks the role %s", e.Identity, p.options.Policy.WorkingRole())
	}
	return nil
}

func (p *planner) checkStaysOpen(e *entry, identity *spec.Identity) error {
	if e.stored == nil || p.workable(identity) || !p.workable(e.stored.Spec.(*spec.Identity)) {
		return nil
	}
	users, err := p.db.Dependants(e.id)
	var names []string
	for _, user := range users {
		if !spec.Opens(user.Spec, e.Name) {
			names = append(names, user.Name)
		}
	}
	if len(names) > 0 {
		p.faults.Add(e.location("spec.roles"), "must keep %s, which Slipway needs to look after %s", p.options.Policy.WorkingRole(), models.Enumerate(names, 5))
	}
	return err
}

func (p *planner) workable(identity *spec.Identity) bool {
	return p.options.Policy.Workable(identity)
}
