package broker

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/jobs/intake/blueprint"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models/spec"
)

// Platforms keep the IDs that are derived from this, so it must never change.
var idSpace = uuid.MustParse("6f1c3b0e-52a7-4c1d-9b58-0d7e4a2f8c63")

func serviceID(blueprint string) string { return uuid.NewSHA1(idSpace, []byte(blueprint)).String() }

func planID(blueprint, plan string) string { return serviceID(blueprint + "/" + plan) }

type service struct {
	ID                   string   `json:"id"`
	Name                 string   `json:"name"`
	Description          string   `json:"description"`
	Tags                 []string `json:"tags"`
	Bindable             bool     `json:"bindable"`
	InstancesRetrievable bool     `json:"instances_retrievable"`
	BindingsRetrievable  bool     `json:"bindings_retrievable"`
	PlanUpdateable       bool     `json:"plan_updateable"`
	Metadata             display  `json:"metadata"`
	Plans                []plan   `json:"plans"`
}

type plan struct {
	ID             string      `json:"id"`
	Name           string      `json:"name"`
	Description    string      `json:"description"`
	Metadata       display     `json:"metadata"`
	Schemas        schemas     `json:"schemas"`
	PollingSeconds int         `json:"maximum_polling_duration"`
	Maintenance    maintenance `json:"maintenance_info"`
}

type display struct {
	Name string `json:"displayName"`
}

type maintenance struct {
	Version string `json:"version"`
}

// maintenanceOf puts a blueprint's version where it counts in a comparison, as build metadata does not.
func maintenanceOf(version string) maintenance { return maintenance{"1.0.0-v" + version} }

// check refuses any but the catalog's. It may be nil, and so may the blueprint.
func (m *maintenance) check(offered *blueprint.Blueprint) error {
	switch {
	case m == nil:
		return nil
	case m.Version == "":
		return require(field{"maintenance_info.version", m.Version})
	case offered == nil || *m != maintenanceOf(offered.Version):
		return unprocessable("MaintenanceInfoConflict", "The catalog does not have this plan at version %q. Have the platform read the catalog again.", printable(m.Version))
	default:
		return nil
	}
}

func (b *broker) catalog(context.Context, *call) (answer, error) {
	return answer{http.StatusOK, map[string]any{"services": b.services}}, nil
}

func servicesOf(catalog blueprint.Catalog) []service {
	services := []service{}
	for _, b := range catalog.Sorted() {
		s := service{
			ID: serviceID(b.Name), Name: b.Name, Description: cmp.Or(b.Description, b.Title, b.Name), Tags: []string{"slipway", b.Name},
			Bindable: len(b.Bind) > 0, InstancesRetrievable: true, BindingsRetrievable: len(b.Bind) > 0, PlanUpdateable: true, Metadata: display{b.Title},
		}
		for _, p := range b.Plans {
			s.Plans = append(s.Plans, plan{
				ID: planID(b.Name, p.Name), Name: p.Name, Description: cmp.Or(p.Description, s.Description), Metadata: display{p.Title},
				Schemas: schemasOf(b, &p), PollingSeconds: int(pollingTime(b).Seconds()), Maintenance: maintenanceOf(b.Version),
			})
		}
		services = append(services, s)
	}
	return services
}

// pollingTime outlasts the deadline of any request for the blueprint, so that the platform hears why it failed.
func pollingTime(b *blueprint.Blueprint) time.Duration {
	involved := []spec.Kind{spec.KindEnvironment, spec.KindCredential}
	for _, resource := range b.Resources {
		involved = append(involved, resource.Kind)
	}
	var longest time.Duration
	for _, kind := range involved {
		t := kinds.Of(kind).Timeouts
		longest = max(longest, t.Update, t.Delete+t.Create)
	}
	const lastPoll = 5 * time.Minute
	return longest + lastPoll
}

// offered returns the catalog's blueprint with that service ID.
func (b *broker) offered(id string) (*blueprint.Blueprint, error) {
	for name, offered := range b.Intake.Catalog() {
		if serviceID(name) == id {
			return offered, nil
		}
	}
	return nil, malformed("service_id: the catalog has no service %q.", printable(id))
}

// planNamed returns the name of the plan with that ID, in any of these versions of one blueprint. Any but the first may be nil.
func planNamed(id string, versions ...*blueprint.Blueprint) (string, error) {
	for _, b := range versions {
		if b == nil {
			continue
		}
		for _, p := range b.Plans {
			if planID(b.Name, p.Name) == id {
				return p.Name, nil
			}
		}
	}
	return "", malformed("plan_id: the service %s has no plan %q.", versions[0].Name, printable(id))
}
