package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// enterCascade adds what uses the resources that are to be deleted, or refuses because of it.
func (p *planner) enterCascade() error {
	asked := len(p.entries)
	for done := 0; done < len(p.entries); {
		var ids, names []string
		for _, e := range p.entries[done:] {
			if e.deleting && e.stored != nil {
				ids, names = append(ids, e.id), append(names, e.Name)
			}
		}
		done = len(p.entries)
		dependants, err := p.db.Dependants(ids...)
		if err != nil {
			return err
		}
		for _, resource := range dependants {
			if p.byName[resource.Name] != nil || p.outgoing(resource) || addressStays(resource, names) {
				continue
			}
			if goes, err := p.goesWith(resource); err != nil {
				return err
			} else if goes {
				e := takenAlong(resource)
				e.deleting = true
				p.enter(e)
			}
		}
		// A child's parent may only be reached in a later round, so they are judged at the end.
		users := slices.DeleteFunc(slices.Clone(p.entries[done:]), (*entry).hasParent)
		if len(users) > 0 && !p.order.Cascade {
			return inUse(namedBy(users, names), users)
		}
	}
	// Children go with their parent, and in no other way.
	strays := slices.DeleteFunc(slices.Clone(p.entries[asked:]), func(e *entry) bool { return !e.hasParent() || p.goesWithParent(e) })
	switch {
	case len(strays) == 0:
		return nil
	case p.order.Cascade:
		return OwnedByParent(strays[0].stored)
	default:
		var names []string
		for _, e := range p.entries {
			if e.deleting && !slices.Contains(strays, e) {
				names = append(names, e.Name)
			}
		}
		return inUse(namedBy(strays, names), strays)
	}
}

// outgoing reports whether it is a server of a pool that the order gives a spec. If it names what
// that spec does not it will be replaced, and its objects' edges keep what they need until then.
func (p *planner) outgoing(child *models.Resource) bool {
	parent := p.byName[child.Parent]
	return parent != nil && !parent.deleting && kinds.Of(parent.kind()).Brood != nil
}

func (p *planner) goesWithParent(e *entry) bool {
	parent := p.byName[e.parentName()]
	return parent != nil && parent.deleting
}

// namedBy returns those of the names that any of the users has in its spec.
func namedBy(users []*entry, names []string) []string {
	named := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.ContainsFunc(users, func(user *entry) bool {
			return slices.Contains(user.stored.Names(), name) || spec.OriginOf(user.Spec).Name == name
		})
	})
	if len(named) == 0 {
		return names // an origin may be named by its ID
	}
	return named
}

func inUse(names []string, users []*entry) error {
	var userNames []string
	var faults models.Faults
	for _, user := range users {
		userNames = append(userNames, user.Name)
		faults.Add(user.Name, "this %s would have to be deleted too", noun(user.kind()))
	}
	message := "Cannot delete %s: in use by %s. Change or delete those first, or delete with cascade to take them along."
	if !slices.ContainsFunc(users, func(user *entry) bool {
		return user.kind() != spec.KindSnapshot || !slices.Contains(names, spec.OriginOf(user.Spec).Name)
	}) {
		message = "Cannot delete %s: it has snapshots (%s), which cannot outlive it. Delete those first, or delete with cascade to take them along."
	}
	return &models.Error{Code: models.CodeInUse, Faults: faults, Message: fmt.Sprintf(message, models.Enumerate(names, 5), models.Enumerate(userNames, 5))}
}
