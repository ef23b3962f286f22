package api

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models"
)

func (a *api) statusRoutes() {
	register(a, route{
		id: "get-status", summary: "Read a request's state at its status_url, or wait for its end",
		method: http.MethodGet, path: "/status/{key}", gate: gate{public: true}, tracked: true,
	}, a.getStatus)
}

// statusView is for anyone who has the address, so it holds no name and none of the cloud's words.
type statusView struct {
	State    models.RequestState `json:"state"`
	Progress models.Progress     `json:"progress"`
	Waiting  *statusWaitView     `json:"waiting"`
	Error    *statusFailureView  `json:"error"`
}

type statusWaitView struct {
	Reason models.Reason `json:"reason"`
}

type statusFailureView struct {
	Code models.FailureCode `json:"code"`
}

type statusPath struct {
	Key string `path:"key"`
}

func (a *api) getStatus(ctx context.Context, c *call, in *statusPath) (*polled[statusView], error) {
	request, err := a.Store.Read(ctx).RequestByStatusKey(in.Key)
	if err != nil {
		return nil, err
	}
	request, polling := a.await(ctx, c, request)
	view := statusView{State: request.State, Progress: request.Progress, Waiting: orNull(statusWaitView{request.Waiting.Reason})}
	if request.Failure != nil {
		view.Error = &statusFailureView{request.Failure.Code}
	}
	return &polled[statusView]{polling, view}, nil
}
