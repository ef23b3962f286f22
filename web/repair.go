package web

import (
	"crypto/rand"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

type repairView struct {
	*form
	team     string
	resource *models.Resource
	drift    []string
	plan     *intake.Plan
	// losses is what the repair destroys, which has to be confirmed.
	losses []string
}

// repairResource shows what a repair would do, or submits it.
func (s *site) repairResource(v *visit) (err error) {
	view := repairView{form: newForm(nil), team: v.team.Name}
	if view.resource, err = v.db.Resource(v.team.ID, v.Param("name")); err != nil {
		return err
	}
	if v.Request.Method == http.MethodPost {
		if view.form, err = v.posted(); err != nil {
			return err
		}
	}
	if v.Request.Method == http.MethodPost && !view.previewing() {
		request, err := s.submitRepair(v, view)
		if err == nil {
			return v.redirect(requestRoute(request.ID))
		}
		if !view.refuse(err) {
			return err
		}
	}
	view.Set("key", rand.Text())
	if err := s.planRepair(v, &view); err != nil {
		return err
	}
	return v.show(view.status(), "Repair "+view.resource.Name, repairPage(view))
}

func (v repairView) order() intake.Order {
	return intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: v.resource.Name, IfMatch: v.resource.ETag()}}}
}

func (s *site) submitRepair(v *visit, view repairView) (*models.Request, error) {
	order := view.order()
	order.Items[0].IfMatch, order.Idempotency = view.etag(), view.idempotency(v.Request.URL.Path)
	request, err := s.submitConfirmed(v, view.form, order)
	if lossesIn(err) != nil {
		err = models.Errorf(models.CodeDestructiveChange, "This repair destroys something, so nothing was changed. Confirm that below to go ahead.")
	}
	return request, err
}

func (s *site) planRepair(v *visit, view *repairView) error {
	objects, err := v.db.Objects(view.resource.ID)
	if err != nil {
		return err
	}
	if view.drift, err = driftOf(v.db, view.resource, objects); err != nil {
		return err
	}
	order := view.order()
	view.plan, err = s.Intake.DryRun(v.ctx, v.actor, v.team.Name, order)
	if view.losses = lossesIn(err); view.losses != nil {
		order.AllowReplace = true
		view.plan, err = s.Intake.DryRun(v.ctx, v.actor, v.team.Name, order)
	}
	return err
}
