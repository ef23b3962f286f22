package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ChildrenOf returns a resource's children with their objects.
func ChildrenOf(db models.Reader, parentID string) ([]kinds.Child, error) {
	resources, err := db.Children(parentID)
	if err != nil {
		return nil, err
	}
	children, index := make([]kinds.Child, len(resources)), map[string]int{}
	var ids []string
	for i, resource := range resources {
		children[i].Resource, index[resource.ID], ids = resource, i, append(ids, resource.ID)
	}
	rows, err := db.Objects(ids...)
	for _, row := range rows {
		child := &children[index[row.ResourceID]]
		child.Rows = append(child.Rows, row)
	}
	return children, err
}

// followersOf returns the resources that are declared from a resource's children.
func followersOf(db models.Reader, parent *models.Resource) ([]*models.Resource, error) {
	users, err := db.Dependants(parent.ID)
	return slices.DeleteFunc(users, func(r *models.Resource) bool { return r.Doomed || !kinds.Of(r.Kind).Follows }), err
}

// enterRelinked takes along the followers of a resource that now names others, such as a pool on
// another network. What that costs them is then asked with the order, and not found halfway.
func (p *planner) enterRelinked() error {
	for _, e := range p.entries {
		if e.deleting || e.stored == nil || e.Spec == nil || kinds.Of(e.kind()).Brood == nil || slices.Equal(e.Spec.Links(), e.stored.Spec.Links()) {
			continue
		}
		followers, err := followersOf(p.db, e.stored)
		if err != nil {
			return err
		}
		for _, follower := range followers {
			if p.byName[follower.Name] == nil {
				p.enter(takenAlong(follower))
			}
		}
	}
	return nil
}

// findMembers gives a follower the children that are ready, and that the order leaves.
func (p *planner) findMembers(e *entry) error {
	if !kinds.Of(e.kind()).Follows {
		return nil
	}
	e.resource.Members = map[string]map[string]*spec.Server{}
	for name, linked := range e.resource.Linked {
		if kinds.Of(linked.Kind()).Brood == nil || p.stored[name] == nil {
			continue
		}
		children, err := ChildrenOf(p.db, p.stored[name].ID)
		if err != nil {
			return err
		}
		expired, err := p.isExpired(takenAlong(p.stored[name]))
		if err != nil {
			return err
		}
		e.resource.Members[name] = map[string]*spec.Server{}
		for _, child := range children {
			server, ok := child.Spec.(*spec.Server)
			planned := p.byName[child.Name]
			// One that expiry has shelved keeps its place, to come back to.
			asleep := child.Stopped() && !child.Doomed && (expired || child.State == models.ResourceUpdating || planned != nil && planned.woken)
			if ok && (child.Ready() || asleep) && (planned == nil || !planned.deleting) {
				e.resource.Members[name][child.Name], p.stored[child.Name] = server, child.Resource
			}
		}
	}
	return nil
}

// joining returns a follower that has yet to make something for one of the children, or nil.
func (p *planner) joining(children []kinds.Child) *entry {
	ofChild := func(need infra.Ref) bool {
		return slices.ContainsFunc(children, func(c kinds.Child) bool { return c.Name == need.Resource() })
	}
	for _, e := range p.entries {
		for _, row := range e.unsettled() {
			if row.Wanted && slices.ContainsFunc(p.graph.nodes[row.Ref].needs(), ofChild) {
				return e
			}
		}
	}
	return nil
}

// redeclares reports whether any entry has gained or lost an object.
func (p *planner) redeclares() bool {
	return slices.ContainsFunc(p.entries, func(e *entry) bool { return e.newRows || e.shed })
}

// releaseFollowers keeps a parent that is done from waiting for what its followers have of their own.
func (p *planner) releaseFollowers(tx *models.Tx, parent *models.Resource, done bool) error {
	for _, e := range p.entries {
		if done && e.stored.State.Busy() && len(e.unsettled()) > 0 {
			if err := tx.ReleaseFollower(parent.ID, e.stored); err != nil {
				return err
			}
		}
	}
	return nil
}
