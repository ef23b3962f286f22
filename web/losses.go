package web

import (
	"errors"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// submitConfirmed allows a replacement only if its losses are the very ones that the form confirms.
func (s *site) submitConfirmed(v *visit, f *form, order intake.Order) (*models.Request, error) {
	harmless := order
	harmless.Items = slices.Clone(order.Items) // intake tidies and adds to what it is given
	request, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, harmless)
	if !f.confirms(lossesIn(err)) {
		return request, err
	}
	order.AllowReplace = true
	return s.Intake.Submit(v.ctx, v.actor, v.team.Name, order)
}

// lossesIn lists what an order would destroy, if it was refused for that.
func lossesIn(err error) (losses []string) {
	if refusal, ok := errors.AsType[*models.Error](err); ok && refusal.Code == models.CodeDestructiveChange {
		for _, fault := range refusal.Faults {
			losses = append(losses, sentence("", fault.Message))
		}
	}
	return losses
}

// confirms reports whether there are losses, and they are the very ones that were ticked.
func (f *form) confirms(losses []string) bool {
	return losses != nil && f.Get("allow_replace") == spec.Hash(losses)
}
