package intake

import (
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// OwnedByParent is the refusal of a direct change to a child.
func OwnedByParent(child *models.Resource) error {
	return models.Errorf(models.CodeConflict, "%s belongs to %s, which alone changes and deletes it. Change or delete %[2]s instead.", child.Name, child.Parent)
}

// checkOwnership refuses an order for a child, unless it leaves that as its parent wants it.
func (p *planner) checkOwnership(e *entry) error {
	if e.Under != "" {
		return p.placeUnder(e)
	}
	if e.parentName() == "" || e.along || p.order.Action == models.ActionRepair || p.order.spares() && e.stored.Part != "" {
		return nil
	}
	if err := p.load([]string{e.parentName()}); err != nil {
		return err
	}
	// What has only been put under an environment is not missed by it.
	if p.stored[e.parentName()].Kind == spec.KindEnvironment && e.stored.Part == "" && (e.deleting || spec.Hash(e.Spec) == spec.Hash(e.stored.Spec)) {
		return nil
	}
	return OwnedByParent(e.stored)
}

func (p *planner) placeUnder(e *entry) error {
	if err := p.load([]string{e.Under}); err != nil {
		return err
	}
	switch parent := p.stored[e.Under]; {
	case parent == nil || parent.Kind != spec.KindEnvironment:
		return models.NoSuchResource(e.Under)
	case e.stored != nil && (e.stored.ParentID != parent.ID || e.stored.Part != ""):
		return models.Errorf(models.CodeConflict, "The team already has a resource named %s.", e.Name)
	case parent.Doomed && !e.deleting:
		return models.Errorf(models.CodeConflict, "%s is being deleted.", parent.Name)
	default:
		e.parent = parent
		return nil
	}
}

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
			if p.byName[resource.Name] != nil || p.outgoing(resource) || outlives(resource, names) {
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

func (e *entry) hasParent() bool { return e.parentName() != "" }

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
