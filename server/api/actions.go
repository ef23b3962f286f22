package api

import (
	"context"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type actionBody struct {
	Action       string `json:"action" enum:"repair,rotate" doc:"repair makes again, or puts right, what has drifted; rotate issues an identity a new credential"`
	AllowReplace bool   `json:"allow_replace,omitempty" doc:"Let a repair destroy data or an address"`
	Timeout      string `json:"timeout,omitempty" example:"15m" doc:"Such as 90s, 15m or 7d; that of the kind unless set"`
}

func (a *api) actOnResource(ctx context.Context, c *call, in *putParams) (*outcome, error) {
	var body actionBody
	if err := datafile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	var faults models.Faults
	if spec.CheckName(in.Name) != nil {
		return nil, models.NoSuchResource(in.Name)
	}
	action := models.Action(strings.TrimSpace(body.Action))
	if action != models.ActionRepair && action != models.ActionRotate {
		faults.Add("action", "must be repair or rotate")
	}
	timeout := orderfile.Timeout(body.Timeout, &faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	order := intake.Order{Action: action, Items: []intake.Item{{Name: in.Name}}, AllowReplace: body.AllowReplace, Timeout: timeout}
	return a.submit(ctx, c, order, in.Conditions)
}
