package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

func (p *planner) enterOrder() error {
	var names []string
	for i, item := range p.order.Items {
		if !p.faults.Covers(item.locatedAt(i) + ".name") {
			names = append(names, item.Name)
		}
	}
	if err := p.load(names); err != nil {
		return err
	}
	if err := p.findAwaited(names); err != nil {
		return err
	}
	acts := slices.Contains(models.ServerActions, p.order.Action)
	for i, item := range p.order.Items {
		e := &entry{Item: item, at: item.locatedAt(i), deleting: item.remove || p.order.Action == models.ActionDelete, stored: p.stored[item.Name]}
		if err := item.checkPreconditions(cmp.Or(e.stored, p.rivals.awaited[item.Name])); err != nil {
			return err
		}
		if p.order.Action == models.ActionRepair && e.stored != nil && e.stored.Part != "" && slices.Contains(names, e.stored.Parent) {
			continue // its environment brings it along
		}
		// A delete may list a child beside its parent, as a script that deletes all that it finds does.
		e.along = item.parent != nil || p.order.Action == models.ActionDelete && e.parentName() != "" && slices.Contains(names, e.parentName())
		if p.order.Action == models.ActionApply && e.restatesChild() {
			continue
		}
		if err := p.checkOwnership(e); err != nil {
			return err
		}
		switch {
		case e.stored != nil && (e.Spec == nil && p.order.Action == models.ActionRepair || p.order.Action.Tends() || acts):
			if err := checkAction(p.order.Action, e.stored); err != nil {
				return err
			}
			e.id, e.Item, e.tended = e.stored.ID, itemOf(e.stored), p.order.Action.Tends()
			e.retried = item.retried
			if err := p.act(e); err != nil {
				return err
			}
		case e.stored != nil:
			e.id = e.stored.ID
		case p.rivals.awaited[item.Name] != nil && e.deleting: // all there is to do is to supersede its request
		case p.rivals.awaited[item.Name] != nil && p.order.Action != models.ActionApply:
			return models.NotYet(p.rivals.awaited[item.Name])
		case p.order.MustExist && p.rivals.awaited[item.Name] == nil || p.order.Action == models.ActionRepair || p.order.Action.Tends() || acts:
			return models.NoSuchResource(item.Name)
		case !e.deleting:
			e.id = p.newID(item.Name)
		}
		p.enter(e)
	}
	return nil
}
