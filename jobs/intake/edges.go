package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// edgeChanges returns the edges of a wanted row that are new or different.
func (g *graph) edgeChanges(n *node) []models.Edge {
	var edges []models.Edge
	add := func(target *models.Object, kind models.EdgeKind) {
		if target != nil && !slices.ContainsFunc(edges, func(e models.Edge) bool { return e.TargetID == target.ID }) {
			edges = append(edges, models.Edge{ObjectID: n.row.ID, TargetID: target.ID, Kind: kind})
		}
	}
	add(g.rowOf(n.PartOf), models.EdgePartOf)
	for _, need := range slices.Concat(n.Needs, n.Uses) {
		add(g.rowOf(need), models.EdgeNeeds)
	}
	add(g.originRow(n), models.EdgeFrom)
	for _, placer := range n.placers {
		add(placer, models.EdgePlacedBy)
	}
	for _, earlier := range n.After {
		add(cmp.Or(g.rowOf(earlier), g.leaving[earlier]), models.EdgeAfter)
	}
	for _, guarded := range n.Guards {
		add(g.rowOf(guarded), models.EdgeGuards)
	}
	add(g.rowOf(n.Among), models.EdgeAmong)
	for _, row := range n.entry.objects {
		if g.relieves(n, row) {
			add(row, models.EdgeRelieves)
		}
	}
	held := g.held[n.row.ID]
	for _, edge := range held {
		if !slices.ContainsFunc(edges, func(e models.Edge) bool { return e.TargetID == edge.TargetID }) {
			edge.Stale = true
			edges = append(edges, edge)
		}
	}
	return slices.DeleteFunc(edges, func(edge models.Edge) bool { return slices.Contains(held, edge) })
}

// relieves reports whether a row of the node's resource is to stay until the node is ready.
func (g *graph) relieves(n *node, row *models.Object) bool {
	if row.Type != n.Relieves || row.Wanted || n.row.Settled() || g.inTheWay(row) {
		return false
	}
	// One that has given up is no successor to what is dropped later, in following a pool.
	return !n.entry.tended || !n.row.GaveUp() ||
		slices.Contains(g.held[n.row.ID], models.Edge{ObjectID: n.row.ID, TargetID: row.ID, Kind: models.EdgeRelieves})
}

// inTheWay reports whether an unwanted row cannot wait to be relieved, as its successors may be
// waiting for it: another takes its key or its name, or it stands on what is replaced, or on what
// its own resource drops.
func (g *graph) inTheWay(row *models.Object) bool {
	return g.nodes[row.Ref] != nil || g.claimed[row.Key()] || slices.ContainsFunc(g.held[row.ID], func(edge models.Edge) bool {
		ref, exists := g.refs[edge.TargetID]
		if !exists || !edge.Kind.Bears() {
			return false
		}
		if n := g.nodes[ref]; n != nil {
			return n.row.ID != edge.TargetID
		}
		return ref.Resource() == row.Ref.Resource()
	})
}
