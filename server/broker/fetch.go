package broker

import (
	"context"
	"maps"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/address"
)

type instanceView struct {
	ServiceID    string      `json:"service_id"`
	PlanID       string      `json:"plan_id"`
	DashboardURL string      `json:"dashboard_url"`
	Parameters   spec.Values `json:"parameters,omitzero"`
	Maintenance  maintenance `json:"maintenance_info"`
}

type bindingView struct {
	Credentials object `json:"credentials"`
	Parameters  object `json:"parameters,omitempty"`
}

func (c *call) dashboard(ctx context.Context, name string) string {
	return address.URL(ctx, "/teams/"+c.team.Name+"/resources/"+name)
}

func (b *broker) fetchInstance(ctx context.Context, c *call) (answer, error) {
	var view instanceView
	err := b.Store.Snapshot(ctx, func(db models.Reader) error {
		s, err := c.instance(db)
		switch {
		case err != nil:
			return err
		case !s.made():
			return refuse(http.StatusNotFound, "The instance has not been provisioned: %s is %s.", s.resource.Name, s.resource.State)
		case s.busy():
			return concurrent(s.resource)
		}
		has := s.environment()
		view = instanceView{serviceID(has.Blueprint), planID(has.Blueprint, has.Plan), c.dashboard(ctx, s.resource.Name), nil, maintenanceOf(has.Version)}
		if c.actor.Can(c.team.ID, models.Member) {
			view.Parameters, err = b.readableParameters(db, has)
		}
		return err
	})
	return answer{http.StatusOK, view}, err
}

// readableParameters leaves out those that are writeOnly.
func (b *broker) readableParameters(db models.Reader, e *spec.Environment) (spec.Values, error) {
	version, err := b.Intake.BlueprintOf(db, e)
	if err != nil {
		return nil, err
	}
	readable := spec.Values{}
	maps.Copy(readable, e.Parameters)
	maps.DeleteFunc(readable, func(name string, _ any) bool { return version.Parameter(name).Secret })
	return readable, nil
}

func (b *broker) fetchBinding(ctx context.Context, c *call) (answer, error) {
	view, err := b.handOut(ctx, c)
	return answer{http.StatusOK, view}, err
}

// handOut reads a binding's credentials, once that has been recorded.
func (b *broker) handOut(ctx context.Context, c *call) (view bindingView, err error) {
	err = b.Intake.TakeTurn(ctx, c.actor, c.team.Name, func(turn *intake.Turn) error {
		s, err := find(turn.Reader, c.key, "")
		if err != nil {
			return err
		} else if !s.made() {
			return refuse(http.StatusNotFound, "The instance has no finished binding with this ID.")
		}
		instance, err := c.instance(turn.Reader)
		if err != nil {
			return err
		}
		target, err := turn.Resource(c.team.ID, s.resource.Spec.(*spec.Credential).For)
		if err != nil {
			return err
		}
		credential, err := turn.Credential(s.resource.Name, "a binding"+originOf(c.http.Request.Header))
		view = bindingView{Credentials: object{"outputs": instance.resource.Outputs}, Parameters: object{forParameter: target.Part}}
		for key, value := range credential.Fields {
			view.Credentials[key] = value
		}
		return err
	})
	return view, err
}
