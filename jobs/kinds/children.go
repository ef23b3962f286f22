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

// Lost reports whether its main object is gone or broken, so that there is nothing to spare.
func (c Child) Lost() bool {
	return c.main().Damage == models.DamageLost || c.main().Damage == models.DamageBroken
}

// Impaired reports whether it has any damage that Slipway does not mend by itself.
func (c Child) Impaired() bool {
	return slices.ContainsFunc(c.Rows, func(o *models.Object) bool { return o.Drift() != "" && !o.Mendable() })
}

// Stopped reports whether someone, or a host's failure, has switched it off.
func (c Child) Stopped() bool {
	return slices.Contains([]string{"SHUTOFF", "PAUSED", "SUSPENDED", "SHELVED", "SHELVED_OFFLOADED"}, c.main().Facts.Status)
}

// Ready reports whether it does its job and is to go on doing it, even if a later change of it has failed.
func (c Child) Ready() bool {
	return c.ReadyAt != nil && !c.Doomed && c.main().ReadyAt != nil && !c.Lost() && !c.Stopped()
}

func (c Child) sound() bool { return c.Ready() && !c.Impaired() && c.State != models.ResourceFailed }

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
	// Resume are ready, and have a change that an earlier request left unfinished.
	Resume []*models.Resource
	// Done is set when there is no step left, and Failed is the child that stops them.
	Done   bool
	Failed *models.Resource
	// Unfinished is set when it is done for now, and is still not as its spec says.
	Unfinished bool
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
