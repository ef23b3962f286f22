package intake

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// match returns the row that will stand for a ref, after matching all that it needs.
func (g *graph) match(ref infra.Ref) (*models.Object, error) {
	n, old := g.nodes[ref], g.current[ref]
	switch {
	case n == nil && (old == nil || !old.Wanted):
		return nil, fmt.Errorf("%s is needed, but its resource does not declare it", ref)
	case n == nil:
		return old, nil
	case n.row != nil:
		return n.row, nil
	}
	keep := old != nil && g.canBecome(old, n)
	for _, needed := range slices.Concat(n.Needs, n.Uses, []infra.Ref{n.PartOf}) {
		if needed == "" {
			continue
		}
		need, err := g.match(needed)
		if err != nil {
			return nil, err
		}
		switch {
		case !keep || !g.builtOnAnother(old, need):
		case slices.Contains(n.Uses, needed) && !n.entry.importing():
			old.Applied, n.entry.mended = "", true
		default:
			keep = false
		}
	}
	if keep {
		n.row = old
		g.mend(n)
	} else {
		n.row = g.newRow(ref, n)
		g.countLoss(old, n)
	}
	n.row.Params, n.row.Label, n.row.Wanted, n.row.Fate = n.Params, n.Label, true, ""
	return n.row, nil
}

func (g *graph) canBecome(row *models.Object, n *node) bool {
	same := spec.Hash(row.Params) == spec.Hash(n.Params)
	switch {
	case row.Type != n.Params.Type() || slices.Contains(g.casualties, row.ID) || g.repair && row.Damage != "" && !row.Mendable():
		return false
	case n.entry.importing():
		return same && n.entry.Import == n.entry.stored.Import // else it is adopted afresh, and never updated
	}
	mutable, ok := n.Params.(infra.Mutable)
	return same || ok && mutable.CanUpdate(row.Params, row.Facts)
}

// mend has a repair make a kept row's object again, or give it its params again.
func (g *graph) mend(n *node) {
	if !g.repair || n.row.Damage == "" {
		return
	}
	if n.row.Damage == models.DamageLost {
		n.row.State, n.row.CloudID, n.row.Shared = models.ObjectPending, "", false
	}
	n.row.Applied, n.row.Damage, n.entry.mended = "", "", true
}

// countLoss notes what goes with a row, which may be nil, that is replaced.
func (g *graph) countLoss(old *models.Object, n *node) {
	if old == nil || !old.MayExist() || n.entry.importing() {
		return
	}
	n.entry.replaced = true
	if n.Holds != "" && old.Damage != models.DamageLost {
		g.losses = append(g.losses, loss{old, n.Holds})
	}
}

// builtOnAnother reports whether the row depends on an earlier row for the same ref as need, or
// was part of something that is gone.
func (g *graph) builtOnAnother(row, need *models.Object) bool {
	return slices.ContainsFunc(g.held[row.ID], func(edge models.Edge) bool {
		ref, exists := g.refs[edge.TargetID]
		return !edge.Stale && edge.TargetID != need.ID &&
			(ref == need.Ref && edge.Kind != models.EdgePlacedBy || !exists && edge.Kind == models.EdgePartOf)
	})
}

func (g *graph) newRow(ref infra.Ref, n *node) *models.Object {
	row := &models.Object{
		ID: models.NewID(), TeamID: g.teamID, ResourceID: n.entry.id, Ref: ref, Name: cmp.Or(n.Name, n.entry.Name),
		Type: n.Params.Type(), Cloud: n.entry.Cloud, Region: n.entry.Region, State: models.ObjectPending,
	}
	if n.entry.importing() {
		row.Import = n.entry.Import
	}
	g.fresh[row.ID], n.entry.newRows = true, true
	return row
}
