package intake

import (
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Plan is what an order would do.
type Plan struct {
	// Resources has those of the order, and then those that it would take along.
	Resources []PlannedResource `json:"resources"`
	Cost      *Cost             `json:"cost,omitempty" doc:"Left out unless the portal has prices"`
	Waits     *PlannedWait      `json:"waits,omitempty" doc:"Set if the request would be held before it makes or changes anything"`
}

// PlannedResource is what would happen to one resource.
type PlannedResource struct {
	Name        string          `json:"name"`
	Kind        spec.Kind       `json:"kind"`
	Change      models.Verb     `json:"change" enum:"create,update,replace,delete,none"`
	Objects     []PlannedObject `json:"objects" doc:"The cloud objects that would be touched"`
	Children    string          `json:"children,omitempty" doc:"For a pool, in words, what would become of its servers"`
	ExpiresAt   *time.Time      `json:"expires_at,omitempty" doc:"When its lease would end"`
	MonthlyCost float64         `json:"monthly_cost,omitempty"`
}

// PlannedObject is what would happen to one object in the cloud.
type PlannedObject struct {
	Key    string      `json:"key"`
	Type   infra.Type  `json:"type"`
	Label  string      `json:"label"`
	Change models.Verb `json:"change" enum:"create,update,delete"`
}

func (p *planner) summary() *Plan {
	plan := &Plan{Resources: []PlannedResource{}}
	for _, e := range p.entries {
		planned := PlannedResource{Name: e.Name, Kind: e.kind(), Change: e.verb(), Objects: []PlannedObject{}, ExpiresAt: e.plannedEnd()}
		for _, object := range e.unsettled() {
			planned.Objects = append(planned.Objects, PlannedObject{object.Key(), object.Type, object.Label, objectVerb(object)})
		}
		if forecast := kinds.Of(e.kind()).Forecast; forecast != nil && !e.deleting && e.open() && planned.Change != models.VerbNone {
			planned.Children = forecast(e.resource)
		}
		plan.Resources = append(plan.Resources, planned)
	}
	p.estimate(plan)
	return plan
}

func objectVerb(object *models.Object) models.Verb {
	switch {
	case !object.Wanted:
		return models.VerbDelete
	case object.State == models.ObjectReady || object.State == models.ObjectUpdating:
		return models.VerbUpdate
	default:
		return models.VerbCreate
	}
}
