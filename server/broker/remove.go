package broker

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

// remove deprovisions or unbinds. It overtakes whatever else is being done, and needs no catalog.
func (b *broker) remove(ctx context.Context, c *call) (answer, error) {
	service := c.http.Query("service_id")
	if err := require(field{"service_id", service}, field{"plan_id", c.http.Query("plan_id")}); err != nil {
		return answer{}, err
	}
	w, err := b.change(ctx, c, func(turn *intake.Turn) (w work, err error) {
		s, err := find(turn.Reader, c.key, "")
		if err != nil {
			return w, err
		} else if s.resource == nil {
			return w, refuse(http.StatusGone, "There is no %s with this ID.", c.noun())
		}
		instance, err := c.instance(turn.Reader)
		if err != nil {
			return w, err
		}
		if err := instance.checkService(service); err != nil {
			return w, err
		}
		if w = s.join(); !s.pending(models.VerbDelete) {
			w, err = c.start(ctx, turn, models.VerbDelete, s.operation.Scope, intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: s.resource.Name}}})
		}
		w.brief = c.key.BindingID != ""
		return w, err
	})
	return w.answer(""), err
}
