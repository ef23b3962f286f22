package api

import (
	"context"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type actionBody struct {
	Action       string `json:"action" enum:"repair" doc:"repair makes again, or puts right, what has drifted"`
	AllowReplace bool   `json:"allow_replace,omitempty" doc:"Let a repair destroy data or an address"`
	Timeout      string `json:"timeout,omitempty" example:"15m" doc:"Such as 90s, 15m or 7d; that of the kind unless set"`
}

func (a *api) actOnResource(ctx context.Context, c *call, in *putParams) (*outcome, error) {
	var body actionBody
	if err := orderfile.Decode(c.body, &body); err != nil {
		return nil, err
	}
	var faults models.Faults
	if spec.CheckName(in.Name) != nil {
		return nil, models.NoSuchResource(in.Name)
	}
	if models.Action(strings.TrimSpace(body.Action)) != models.ActionRepair {
		faults.Add("action", "must be repair")
	}
	timeout := orderfile.Timeout(body.Timeout, &faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	order := intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: in.Name}}, AllowReplace: body.AllowReplace, Timeout: timeout}
	return a.submit(ctx, c, order, in.Conditions)
}
