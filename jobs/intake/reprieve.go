package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// Reprieve is for an object whose resource was applied again while its delete was on its way, so that
// another was planned in its place. The cloud has refused that delete, and the object is taken back
// as if the apply had come a moment later. It returns the IDs of the resources that this changes.
func (in *Intake) Reprieve(tx *models.Tx, resource *models.Resource, objectID string) (changed []string, err error) {
	p, err := in.ownPlanner(tx, resource, models.ActionApply)
	if err != nil {
		return nil, err
	}
	p.order.Items, p.followers, p.reprieves = nil, []*models.Resource{resource}, true
	if err := p.plan(tx.Reader); models.CodeOf(err) != "" {
		return nil, nil // the plan that was accepted stands
	} else if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(p.byName[resource.Name].objects, func(o *models.Object) bool { return o.ID == objectID && o.Wanted }) {
		return nil, nil
	}
	for _, e := range p.entries {
		changed = append(changed, e.id)
	}
	// What has failed or was cancelled gets the rows that its retry will need, and is not set going.
	if err := p.storeObjects(tx); err != nil {
		return nil, err
	}
	clear(p.graph.fresh)
	p.entries = slices.DeleteFunc(p.entries, func(e *entry) bool { return e.stored.State == models.ResourceFailed })
	return changed, p.graft(tx, resource)
}
