package intake

import (
	"encoding/json"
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

// HeldPlan is what a request that has been held was to do.
type HeldPlan struct {
	Plan
	// Adds is what counts against the team's limits and thresholds.
	Adds spec.Usage
	// Held and Specs are by name. A viewer's specs have no secrets.
	Held  map[string]models.HeldResource
	Specs map[string]spec.Spec
}

// PlanOf reads the plan of a request that the actor may see.
func PlanOf(db models.Reader, actor models.Actor, request *models.Request) (*HeldPlan, error) {
	hold, err := db.Hold(request.ID)
	if err != nil {
		return nil, err
	}
	plan := &HeldPlan{Adds: hold.Adds.Total(), Held: map[string]models.HeldResource{}, Specs: map[string]spec.Spec{}}
	if err := json.Unmarshal([]byte(hold.Plan), &plan.Plan); err != nil {
		return nil, err
	}
	for _, held := range hold.Resources {
		plan.Held[held.Name] = held
	}
	for i, planned := range plan.Resources {
		if planned.ExpiresAt != nil && request.Awaiting() {
			plan.Resources[i].ExpiresAt = new(plan.Held[planned.Name].LeaseFrom(db.Time()).ExpiresAt.UTC())
		}
	}
	changes, err := db.ChangesWithSpecs(request.ID)
	for _, change := range changes {
		if plan.Specs[change.Name] = change.Proposed; change.Proposed != nil && !actor.Can(request.TeamID, models.Member) {
			plan.Specs[change.Name] = spec.Redacted(change.Proposed)
		}
	}
	return plan, err
}
