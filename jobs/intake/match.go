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
	for _, needed := range append(n.needs(), n.Home) {
		if needed == "" {
			continue
		}
		if _, err := g.match(needed); err != nil {
			return nil, err
		}
	}
	switch spare := g.spare[ref]; {
	case g.canKeep(spare, n) && !n.beingRepaired(spare):
		g.keep(spare, n)
	case g.canKeep(old, n):
		g.keep(old, n)
		// Leave to replace was given to a request that has failed, and only its retry still has it.
		if n.entry.stored.State == models.ResourceFailed && n.entry.retried == nil {
			g.countLoss(spare, n)
		}
	default:
		n.row = g.newRow(ref, n)
		g.countLoss(cmp.Or(spare, old), n)
	}
	n.row.Params, n.row.Label, n.row.Wanted, n.row.Lapsed, n.row.Fate = n.Params, n.Label, true, false, ""
	return n.row, nil
}

// beingRepaired reports whether a repair that is still under way is replacing the row.
func (n *node) beingRepaired(row *models.Object) bool {
	return row.Damage != "" && !row.Mendable() && n.entry.stored.State.Busy()
}

func (n *node) needs() []infra.Ref {
	return slices.DeleteFunc(slices.Concat(n.Needs, n.Uses, []infra.Ref{n.PartOf}), func(ref infra.Ref) bool { return ref == "" })
}

// canKeep reports whether a row, which may be nil, can stand for the node on the rows that its needs now have.
func (g *graph) canKeep(row *models.Object, n *node) bool {
	return row != nil && g.canBecome(row, n) && !g.holdsUp(row, n) && !slices.ContainsFunc(n.needs(), func(need infra.Ref) bool {
		return g.builtOnAnother(row, g.rowOf(need)) && (!slices.Contains(n.Uses, need) || n.entry.importing())
	})
}

// holdsUp reports whether a row would hold on to what it no longer needs until its new need is ready,
// while that waits for a replacement: a host that changes sides as its balancer is made anew. One
// that holds nothing is made anew too.
func (g *graph) holdsUp(row *models.Object, n *node) bool {
	own := func(ref infra.Ref) bool { return ref.Resource() == n.entry.Name }
	moves := slices.ContainsFunc(g.held[row.ID], func(edge models.Edge) bool {
		ref := g.refs[edge.TargetID]
		return edge.Kind == models.EdgeNeeds && own(ref) && !slices.Contains(n.needs(), ref)
	})
	return moves && infra.Stateless(row.Params) && g.awaitsReplacement(n)
}

// awaitsReplacement reports whether anything that a matched node stands on has to wait for its predecessor to go.
func (g *graph) awaitsReplacement(n *node) bool {
	return slices.ContainsFunc(n.needs(), func(ref infra.Ref) bool {
		need := g.nodes[ref]
		if need == nil || need.row.State != models.ObjectPending {
			return false
		}
		old := cmp.Or(g.spare[ref], g.leaving[ref], g.current[ref])
		return old != nil && old != need.row && old.MayExist() || g.awaitsReplacement(need)
	})
}

func (g *graph) keep(row *models.Object, n *node) {
	n.row = row
	if slices.ContainsFunc(n.Uses, func(used infra.Ref) bool { return g.builtOnAnother(row, g.rowOf(used)) }) {
		row.Applied, n.entry.mended = "", true
	}
	if n.entry.redone && n.Key == string(n.entry.kind()) {
		row.Applied, n.entry.mended = "", true
	}
	g.mend(n)
}

func (g *graph) canBecome(row *models.Object, n *node) bool {
	same := spec.Hash(row.Params) == spec.Hash(n.Params)
	switch {
	case row.Type != n.Params.Type() || slices.Contains(g.casualties, row.ID) || g.repair && row.Damage != "" && !row.Mendable():
		return false
	case n.entry.importing():
		return same && n.entry.Import == n.entry.stored.Import // else it is adopted afresh, and never updated
	}
	inventory := g.clouds.Named(row.Cloud).Inventory(row.Region)
	was := infra.Respell(row.Params, n.Params, row.Facts, cmp.Or(n.entry.resource.Inventory, inventory))
	mutable, ok := n.Params.(infra.Mutable)
	return spec.Hash(was) == spec.Hash(n.Params) || ok && mutable.CanUpdate(was, row.Facts) && !infra.Shrinks(n.Params, row.Facts, inventory)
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
	n.entry.remade = append(n.entry.remade, n.Key)
	n.entry.replaced = n.entry.replaced || n.Holds != ""
	if g.reprieves && !old.Wanted {
		return // the plan that was accepted has given it up already
	}
	if n.Holds != "" && old.Damage != models.DamageLost && old.Fate == "" && !g.leavesWithItsWhole(old) {
		g.losses = append(g.losses, loss{old, "replaced", n.Holds})
	}
}

// leavesWithItsWhole reports whether a row is part of one whose delete has been sent.
func (g *graph) leavesWithItsWhole(row *models.Object) bool {
	return slices.ContainsFunc(g.held[row.ID], func(edge models.Edge) bool {
		whole := g.leaving[g.refs[edge.TargetID]]
		return edge.Kind == models.EdgePartOf && whole != nil && whole.ID == edge.TargetID
	})
}

// countDropped notes what goes with a row that the spec no longer has. Nothing takes its place, so no
// replacement would tell of it.
func (g *graph) countDropped(row *models.Object, e *entry) {
	holds := infra.LostWith(row.Params)
	if holds != "" && g.nodes[row.Ref] == nil && row.MayExist() && row.Damage != models.DamageLost && !e.importing() && !e.resource.Deferred {
		g.losses = append(g.losses, loss{row, "removed", holds})
	}
}

// builtOnAnother reports whether the row depends on an earlier row for the same ref as need, or
// was part of something that is gone.
func (g *graph) builtOnAnother(row, need *models.Object) bool {
	return slices.ContainsFunc(g.held[row.ID], func(edge models.Edge) bool {
		ref, exists := g.refs[edge.TargetID]
		return !edge.Stale && edge.TargetID != need.ID &&
			(ref == need.Ref && edge.Kind.Bears() || !exists && edge.Kind == models.EdgePartOf)
	})
}

func (g *graph) newRow(ref infra.Ref, n *node) *models.Object {
	row := &models.Object{
		ID: models.NewID(), TeamID: g.teamID, ResourceID: n.entry.id, Ref: ref, Name: cmp.Or(n.Name, n.entry.Name),
		Type: n.Params.Type(), Cloud: n.entry.Cloud, Region: cmp.Or(n.Region, n.entry.Region), State: models.ObjectPending,
	}
	if n.Home != "" {
		row.HomeID = g.rowOf(n.Home).ID
	}
	if infra.HasSecret(n.Params) {
		row.Secret = infra.NewSecret()
	}
	if n.entry.importing() {
		row.Import = n.entry.Import
	}
	g.fresh[row.ID], n.entry.newRows = true, true
	return row
}
