package kinds

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// Child is a resource that another has made, with its objects.
type Child struct {
	*models.Resource
	Rows []*models.Object
}

// Lost reports whether it has damage that Slipway does not mend by itself.
func (c Child) Lost() bool {
	return slices.ContainsFunc(c.Rows, func(o *models.Object) bool { return o.Drift() != "" && !o.Mendable() })
}

// Ready reports whether it does its job, and is to go on doing it.
func (c Child) Ready() bool {
	main := c.main()
	return c.ReadyAt != nil && !c.Doomed && c.State != models.ResourceFailed && !c.Lost() && main.ReadyAt != nil
}

// CountReady counts the children that are Ready.
func CountReady(children []Child) (ready int) {
	for _, child := range children {
		if child.Ready() {
			ready++
		}
	}
	return ready
}

// Zone is where it is, or is about to go.
func (c Child) Zone() string {
	main := c.main()
	if zone := cmp.Or(main.Facts.Zone, main.Zone); zone != "" || len(main.Zones) == 0 {
		return zone
	}
	return main.Zones[0]
}

func (c Child) main() *models.Object {
	for _, row := range c.Rows {
		if row.Wanted && row.Key() == string(c.Kind) {
			return row
		}
	}
	return new(models.Object)
}

// Brood is one step towards the children that a resource is to have.
type Brood struct {
	Make   []NewChild
	Remove []string
	// Done is set when there is no step left, and Failed is the child that stops them.
	Done   bool
	Failed *models.Resource
	// Progress says how far it has got, as in "2 of 3 servers are ready".
	Progress string
	Scale    int
	Outputs  map[string]string
}

// NewChild is a child to make. It is named after its parent.
type NewChild struct {
	Spec   spec.Spec
	Labels map[string]string
	// Zones are where it should go, the best first.
	Zones []string
}
