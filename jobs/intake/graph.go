package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// graph matches the declared objects with the rows that exist: it keeps what can be kept, and
// replaces the rest along with all that is built on it.
type graph struct {
	teamID string
	repair bool
	// casualties cannot be kept, whatever their params.
	casualties []string
	nodes      map[infra.Ref]*node
	// current is the row that stands for each ref now, in the entries and the resources that they name.
	current map[infra.Ref]*models.Object
	// leaving is a row whose delete has been sent.
	leaving map[infra.Ref]*models.Object
	// spare is the row that a current one is to replace, while that replacement can still be taken back.
	spare  map[infra.Ref]*models.Object
	clouds models.Clouds
	refs   map[string]infra.Ref
	// held is the stored edges, by the object that they start from.
	held map[string][]models.Edge

	// claimed has the keys of the objects that bear the entries' claims.
	claimed map[string]bool

	fresh   map[string]bool
	dropped []string
	losses  []loss
}

// node is a declared object and, once it is matched, its row.
type node struct {
	kinds.Object
	entry   *entry
	row     *models.Object
	placers []*models.Object
}

type loss struct {
	object *models.Object
	// fate is "replaced" or "removed".
	fate, holds string
}

func buildGraph(p *planner) (*graph, error) {
	g := &graph{
		teamID: p.team.ID, repair: p.order.Action == models.ActionRepair, nodes: map[infra.Ref]*node{}, current: map[infra.Ref]*models.Object{},
		refs: map[string]infra.Ref{}, held: map[string][]models.Edge{}, fresh: map[string]bool{},
		spare: map[infra.Ref]*models.Object{}, leaving: map[infra.Ref]*models.Object{}, clouds: p.clouds, casualties: p.casualties,
	}
	g.claimed = map[string]bool{}
	claims, _ := p.claims()
	for _, c := range claims {
		g.claimed[c.Key] = true
	}
	rows, err := g.load(p)
	if err != nil {
		return nil, err
	}
	for _, e := range p.entries {
		e.objects, e.remade, e.newRows, e.replaced, e.mended, e.shed = nil, nil, false, false, false, false
		for _, object := range e.declared {
			g.nodes[infra.NewRef(e.Name, object.Key)] = &node{Object: object, entry: e}
		}
	}
	for _, e := range p.entries {
		var wanted []*models.Object
		for _, object := range e.declared {
			row, err := g.match(infra.NewRef(e.Name, object.Key))
			if err != nil {
				return nil, err
			}
			wanted = append(wanted, row)
		}
		for _, row := range rows[e.id] {
			if !slices.Contains(wanted, row) {
				if row.Wanted && !e.deleting {
					g.dropped, e.shed = append(g.dropped, row.ID), true
					g.countDropped(row, e)
				}
				row.Wanted, row.Fate, e.objects = false, p.fateOf(row, e), append(e.objects, row)
			}
		}
		slices.Reverse(e.objects) // in the order that they will go
		e.objects = append(e.objects, wanted...)
	}
	return g, nil
}

// fateOf says what becomes of a row that is no longer wanted: "" for deletion.
func (p *planner) fateOf(row *models.Object, e *entry) models.Fate {
	switch undoesImport := p.order.Action == models.ActionRollback && e.deleting && e.stored.Import != ""; {
	case p.order.Keep || e.importing() || undoesImport:
		return models.FateKept
	case row.Damage == models.DamageLost && !e.deleting:
		return models.FateAbandoned // should it turn up after all, it is not deleted unasked
	default:
		return row.Fate
	}
}

// load returns the stored rows by resource.
func (g *graph) load(p *planner) (map[string][]*models.Object, error) {
	var resourceIDs, objectIDs []string
	for _, e := range p.entries {
		if e.stored != nil {
			resourceIDs = append(resourceIDs, e.id)
		}
	}
	for name, resource := range p.stored {
		if resource != nil && p.byName[name] == nil {
			resourceIDs = append(resourceIDs, resource.ID)
		}
	}
	objects, err := p.db.Objects(resourceIDs...)
	if err != nil {
		return nil, err
	}
	rows := map[string][]*models.Object{}
	for _, row := range objects {
		rows[row.ResourceID], g.refs[row.ID] = append(rows[row.ResourceID], row), row.Ref
		if p.byName[row.Ref.Resource()] != nil {
			objectIDs = append(objectIDs, row.ID)
		}
		if row.State == models.ObjectDeleting {
			g.leaving[row.Ref] = row
		}
		// An unwanted row can be wanted again until its delete has been sent.
		if other := g.current[row.Ref]; row.State != models.ObjectDeleting && (other == nil || !other.Wanted) {
			if g.current[row.Ref] = row; other != nil && other.MayExist() {
				g.spare[row.Ref] = other
			}
		}
	}
	edges, err := p.db.EdgesFrom(objectIDs)
	for _, edge := range edges {
		g.held[edge.ObjectID] = append(g.held[edge.ObjectID], edge)
	}
	return rows, err
}

// rowOf returns the row of a ref that has been matched.
func (g *graph) rowOf(ref infra.Ref) *models.Object {
	if n := g.nodes[ref]; n != nil {
		return n.row
	}
	return g.current[ref]
}

// uprooted returns the resources outside the graph that have an object built on a dropped one.
func (g *graph) uprooted(db models.Reader) ([]*models.Resource, error) {
	edges, err := db.EdgesTo(g.dropped)
	if err != nil {
		return nil, err
	}
	var objectIDs, resourceIDs []string
	for _, edge := range edges {
		// The edges of every object in the graph have been loaded.
		if _, inside := g.held[edge.ObjectID]; !inside && !edge.Stale && edge.Kind.Bears() {
			objectIDs = append(objectIDs, edge.ObjectID)
		}
	}
	objects, err := db.ObjectsByID(objectIDs)
	if err != nil {
		return nil, err
	}
	for _, object := range objects {
		if object.Wanted {
			resourceIDs = append(resourceIDs, object.ResourceID)
		}
	}
	return db.ResourcesByID(slices.Compact(slices.Sorted(slices.Values(resourceIDs))))
}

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
