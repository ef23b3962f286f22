package intake

import (
	"context"

	"github.com/slipway-portal/slipway/models"
)

// Mend repairs, as a request of Slipway's own, a resource whose damage can all be undone with
// nothing lost. It leaves any other alone, for a person to decide on.
func (in *Intake) Mend(ctx context.Context, tx *models.Tx, resource *models.Resource) error {
	p, err := in.ownPlanner(tx, resource, models.ActionRepair)
	if err != nil {
		return err
	}
	if err := p.plan(tx.Reader); models.CodeOf(err) != "" {
		return nil // it stays degraded, and a repair by hand tells why
	} else if err != nil {
		return err
	}
	if e := p.entries[0]; !e.mended || e.newRows || p.graph.standsOnDamage(e) {
		return nil
	}
	_, err = in.admit(ctx, tx, p)
	return err
}

// standsOnDamage reports whether something that the entry's work needs is itself damaged.
func (g *graph) standsOnDamage(e *entry) bool {
	for _, row := range e.unsettled() {
		for _, edge := range g.held[row.ID] {
			if need := g.current[g.refs[edge.TargetID]]; need != nil && need.Damage != "" {
				return true
			}
		}
	}
	return false
}
