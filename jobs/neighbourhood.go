package jobs

import (
	"fmt"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// neighbourhood is some objects with their edges, and the objects at the other ends.
type neighbourhood struct {
	objects  map[string]*models.Object
	from, to map[string][]models.Edge
}

func loadNeighbourhood(db models.Reader, objects []*models.Object) (neighbourhood, error) {
	n := neighbourhood{map[string]*models.Object{}, map[string][]models.Edge{}, map[string][]models.Edge{}}
	var ids, unwanted, others []string
	for _, o := range objects {
		n.objects[o.ID], ids = o, append(ids, o.ID)
		// A network may have thousands of dependants, which matter only once it is to go.
		if !o.Wanted {
			unwanted = append(unwanted, o.ID)
		}
	}
	from, err := db.EdgesFrom(ids)
	if err != nil {
		return n, err
	}
	to, err := db.EdgesTo(unwanted)
	if err != nil {
		return n, err
	}
	meet := func(id string) {
		if _, known := n.objects[id]; !known {
			n.objects[id], others = nil, append(others, id)
		}
	}
	for _, edge := range from {
		n.from[edge.ObjectID] = append(n.from[edge.ObjectID], edge)
		meet(edge.TargetID)
	}
	for _, edge := range to {
		n.to[edge.TargetID] = append(n.to[edge.TargetID], edge)
		meet(edge.ObjectID)
	}
	neighbours, err := db.ObjectsByID(others)
	for _, o := range neighbours {
		n.objects[o.ID] = o
	}
	return n, err
}

// rowsAtOnce bounds the rows of a roll that are in memory.
const rowsAtOnce = 250

func loadUnchanged(db models.Reader, roll models.Roll) ([]*models.Object, neighbourhood, error) {
	objects, err := db.Unchanged(roll)
	if err != nil {
		return nil, neighbourhood{}, err
	}
	around, err := loadNeighbourhood(db, objects)
	return objects, around, err
}

// brief is what a driver is told of an object.
func (n neighbourhood) brief(o *models.Object) openstack.Object {
	brief := openstack.Object{
		Params: o.Params, Name: o.Name, Marker: o.Marker, ID: o.CloudID, Facts: o.Facts, Zone: o.Zone, Import: o.Import,
		Peers: map[infra.Ref]infra.Seen{}, Secret: o.Secret, Contested: o.TwinsUntil != nil || o.Damage == models.DamageBroken,
	}
	if o.SentAt != nil {
		brief.SentAt = *o.SentAt
	}
	for _, edge := range n.from[o.ID] {
		if peer := n.objects[edge.TargetID]; !edge.Stale {
			brief.Peers[peer.Ref] = infra.Seen{ID: peer.CloudID, Facts: peer.Facts, Shared: peer.Shared}
			if edge.Kind == models.EdgeFrom {
				brief.Origin = peer.Ref
			}
		}
	}
	return brief
}

// checkProject refuses to work on an object, or beside it, from another project. From there it
// would look deleted.
func (n neighbourhood) checkProject(o *models.Object, region *openstack.Region) error {
	projects := []string{o.ProjectID}
	for _, edge := range n.from[o.ID] {
		if target := n.objects[edge.TargetID]; target.HomeID == o.HomeID {
			projects = append(projects, target.ProjectID)
		}
	}
	for _, project := range projects {
		if project != "" && project != region.ProjectID {
			return &openstack.Error{Class: openstack.Credentials, Message: fmt.Sprintf(
				"it belongs in the project %s, and the credentials of %s now lead to the project %s", project, o.Cloud, region.ProjectID)}
		}
	}
	return nil
}
