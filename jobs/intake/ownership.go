package intake

import (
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
