package api

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

type actionBody struct {
	Action string `json:"action" enum:"repair,rotate,start,stop,shelve,unshelve,rebuild,reboot,rescue,unrescue,console_log,console,refresh,extend,lock,unlock" doc:"repair makes again, or puts right, what has drifted; rotate issues an identity a new credential; extend, lock and unlock are for any resource; the rest are for servers"`
	orderfile.Particulars
	AllowReplace bool   `json:"allow_replace,omitempty" doc:"Let a repair or a rebuild destroy data or an address"`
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
	if !slices.Contains(models.AskedActions, action) {
		faults.Add("action", "must be one of %s", models.ListActions())
	}
	timeout := orderfile.Timeout(body.Timeout, &faults)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	order := intake.Order{
		Action: action, Items: []intake.Item{{Name: in.Name}}, AllowReplace: body.AllowReplace, Timeout: timeout,
		Hard: body.Hard, Lines: body.Lines, Image: body.Image, ExpiresAt: body.ExpiresAt,
	}
	return a.submit(ctx, c, order, in.Conditions)
}

type loggedActionView struct {
	Action    string    `json:"action" doc:"As Nova names it"`
	At        time.Time `json:"at"`
	Failed    bool      `json:"failed"`
	Outside   bool      `json:"outside" doc:"Set if no request of Slipway's was at work on the server then"`
	User      string    `json:"cloud_user_id"`
	RequestID string    `json:"cloud_request_id"`
}

func (a *api) listLoggedActions(ctx context.Context, c *call, in *resourcePath) (*answer[list[loggedActionView]], error) {
	db := a.Store.Read(ctx)
	resource, err := db.Resource(c.team.ID, in.Name)
	if err != nil {
		return nil, err
	}
	var page models.Page[infra.LoggedAction]
	_, server, err := db.ServerOf(resource.ID)
	if server != nil {
		page.Items, err = db.ActionLog(server.ID)
	}
	return listOf(page, func(l infra.LoggedAction) loggedActionView {
		return loggedActionView{l.Name, l.At.UTC(), l.Failed, l.Outside, l.UserID, l.RequestID}
	}), err
}

// withResult is viewRequest for an answer about that one request. Lists leave results out.
func (a *api) withResult(ctx context.Context, c *call, request *models.Request) (requestView, error) {
	view := viewRequest(ctx, request)
	result, err := a.Store.Read(ctx).Result(c.actor, request)
	if result != nil {
		view.Result = result
	}
	return view, err
}
