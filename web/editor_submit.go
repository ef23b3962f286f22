package web

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func (s *site) submitDraft(v *visit, e *editor, d *draft) (*models.Request, error) {
	if err := e.refuseOtherVersion(); err != nil {
		return nil, err
	}
	if e.unseen {
		return nil, errUnseen
	}
	order := d.order()
	order.Idempotency, order.RollBack = e.idempotency(e.route), e.holds("roll_back", ticked)
	return s.submitConfirmed(v, e.form, order)
}

func (s *site) planDraft(v *visit, e *editor, d *draft) (err error) {
	order := d.order()
	e.outlines = map[string]string{}
	for _, item := range order.Items {
		e.outlines[item.Name] = outline(item.Spec)
		if environment, ok := item.Spec.(*spec.Environment); ok {
			e.outlineParts(*environment)
		}
	}
	e.plan, e.growth, err = s.Intake.Preview(v.ctx, v.actor, v.team.Name, order)
	if e.losses = lossesIn(err); e.losses != nil {
		order = d.order()
		order.AllowReplace = true
		e.plan, e.growth, err = s.Intake.Preview(v.ctx, v.actor, v.team.Name, order)
	}
	if e.code = e.asCode(d); e.plan != nil {
		e.foldPlan(d)
	}
	if e.refuse(d.locate(err)) {
		return nil
	}
	return err
}
