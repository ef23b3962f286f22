package broker

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type bindBody struct {
	ServiceID string `json:"service_id"`
	PlanID    string `json:"plan_id"`
	App       string `json:"app_guid"`
	Resource  struct {
		App string `json:"app_guid"`
	} `json:"bind_resource"`
	Parameters spec.Values `json:"parameters"`
}

func (body *bindBody) scope() string { return spec.Hash(cmp.Or(body.Resource.App, body.App)) }

func (b *broker) bind(ctx context.Context, c *call) (answer, error) {
	var body bindBody
	if err := c.read(&body); err != nil {
		return answer{}, err
	}
	if err := require(field{"service_id", body.ServiceID}, field{"plan_id", body.PlanID}); err != nil {
		return answer{}, err
	}
	w, err := b.change(ctx, c, func(turn *intake.Turn) (work, error) {
		instance, err := c.instance(turn.Reader)
		if err != nil {
			return work{}, err
		}
		target, err := b.target(turn.Reader, instance, &body)
		if err != nil {
			return work{}, err
		}
		w, err := c.bindTo(ctx, turn, instance, target, body.scope())
		w.brief = target.Kind != spec.KindDatabase || target.ReadyAt != nil
		return w, err
	})
	if err != nil || w.status() == http.StatusAccepted {
		return w.answer(""), err
	}
	view, err := b.handOut(ctx, c)
	if err != nil && w.fresh && refusalOf(err) != nil {
		// A 4xx would tell the platform that there is nothing to clean up.
		err = refuse(http.StatusBadGateway, "The binding was made, and cannot be read. %s", refusalOf(err).Description)
	}
	return answer{w.status(), bindingView{Credentials: view.Credentials}}, err
}

func (c *call) bindTo(ctx context.Context, turn *intake.Turn, instance subject, target *models.Resource, scope string) (work, error) {
	s, err := find(turn.Reader, c.key, "")
	if err != nil {
		return work{}, err
	}
	if s.resource != nil {
		return c.createAgain(ctx, turn, s, spec.Opens(s.resource.Spec, target.Name) && scope == s.operation.Scope)
	}
	if err := instance.checkIdle(); err != nil {
		return work{}, err
	}
	if !instance.made() {
		return work{}, refuse(http.StatusUnprocessableEntity, "The provision of %s has failed, so it cannot be bound.", instance.resource.Name)
	}
	return c.start(ctx, turn, models.VerbCreate, scope, intake.Order{Items: []intake.Item{{
		Name: uniqueName(instance.resource.Name + "-binding"), IfNoneMatch: "*", Under: instance.resource.Name,
		Description: fmt.Sprintf("The service binding %s, made through the broker.", printable(c.key.BindingID)),
		Spec:        &spec.Credential{For: target.Name},
	}}})
}

// target returns the part that a binding is to open.
func (b *broker) target(db models.Reader, instance subject, body *bindBody) (*models.Resource, error) {
	version, err := b.Intake.BlueprintOf(db, instance.environment())
	if err != nil {
		return nil, err
	}
	// Any of the service's plans will do, since a person may have changed it behind the platform's back.
	_, err = planNamed(body.PlanID, version, b.Intake.Catalog()[version.Name])
	if err = cmp.Or(instance.checkService(body.ServiceID), err); err != nil {
		return nil, err
	}
	choices := version.Bind
	for name, value := range body.Parameters {
		key, _ := value.(string)
		if name != forParameter || !slices.Contains(version.Bind, key) {
			return nil, malformed("parameters: a binding takes only %q, and %s offers %s for that.", forParameter, version.Name, models.Enumerate(version.Bind, 10))
		}
		choices = []string{key}
	}
	children, err := db.Children(instance.resource.ID)
	if err != nil {
		return nil, err
	}
	for _, key := range choices {
		if i := slices.IndexFunc(children, func(child *models.Resource) bool { return child.Part == key && !child.Doomed }); i >= 0 {
			return children[i], nil
		}
	}
	if len(choices) == 0 {
		return nil, malformed("The service %s is not bindable.", version.Name)
	}
	return nil, cmp.Or(instance.checkIdle(), malformed("The instance has been made without %s, so there is nothing to bind.", models.Enumerate(choices, 10)))
}
