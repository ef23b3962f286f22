package intake

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// changed is a change with its resource as it is now.
type changed struct {
	*models.Change
	resource *models.Resource
	// claimed is whether a later request has named the resource, even with the same spec: whoever
	// sent it counts on the resource. A repair or a rotation makes no claim.
	claimed bool
}

func changesOf(db models.Reader, requestID string) ([]changed, error) {
	changes, err := db.ChangesWithSpecs(requestID)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(changes))
	for i, change := range changes {
		ids[i] = change.ResourceID
	}
	claimed, err := db.NamedSince(requestID)
	if err != nil {
		return nil, err
	}
	resources, err := db.ResourcesByID(ids)
	var all []changed
	for _, change := range changes {
		if i := slices.IndexFunc(resources, func(r *models.Resource) bool { return r.ID == change.ResourceID }); i >= 0 {
			all = append(all, changed{change, resources[i], slices.Contains(claimed, change.ResourceID)})
		}
	}
	return all, err
}

// current reports whether the resource is still wanted as the change has it.
func (c changed) current() bool {
	return c.resource.RemovedAt == nil && (c.resource.Generation == c.Generation || !c.claimed)
}
