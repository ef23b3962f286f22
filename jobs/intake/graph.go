package intake

import (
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
	// reprieves is the planner's.
	reprieves bool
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
		reprieves: p.reprieves,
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
