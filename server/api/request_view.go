package api

import (
	"context"
	"math"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/address"
)

type requestView struct {
	ID         string              `json:"id"`
	Team       string              `json:"team"`
	Action     models.Action       `json:"action" doc:"Five are Slipway's own: retire removes credentials whose overlap has ended, heal replaces a pool's lost servers, scale changes their number, and expire and resume follow a lease"`
	State      models.RequestState `json:"state"`
	CreatedBy  string              `json:"created_by"`
	CreatedAt  time.Time           `json:"created_at"`
	Deadline   time.Time           `json:"deadline"`
	FinishedAt *time.Time          `json:"finished_at"`
	Progress   models.Progress     `json:"progress"`
	Estimate   *estimateView       `json:"estimate" doc:"From this cloud's own history. Null if there is none to go by, while it is held up, once it has ended, and in the answer to a change"`
	Waiting    *waitView           `json:"waiting"`
	Held       bool                `json:"held" doc:"Set while it waits, whole, for approval or quota, and if it ended so: it has made and changed nothing"`
	Approval   *approvalView       `json:"approval" doc:"Null if it has needed none"`
	Error      *failureView        `json:"error"`
	Result     any                 `json:"result" doc:"What the action returns: output for console_log, url for console, password for rescue. It is kept for a day, and is null in lists and for viewers"`
	Keep       bool                `json:"keep" doc:"Set on a delete that leaves the objects in the cloud"`
	OnFailure  string              `json:"on_failure" enum:"keep,rollback"`
	Rollback   *string             `json:"rollback" doc:"The ID of the request that undoes this one. This one has its error already, and ends with it"`
	Undoes     *string             `json:"undoes" doc:"For a rollback, the ID of the request that it undoes"`
	Resources  []changeView        `json:"resources"`
	StatusURL  string              `json:"status_url" doc:"Shows this request's state with no token, until a day after it ends"`
}

type changeView struct {
	Name   string      `json:"name"`
	Kind   *spec.Kind  `json:"kind" doc:"Null for the delete of a name that did not exist"`
	Change models.Verb `json:"change" enum:"create,update,replace,delete,none"`
	Along  bool        `json:"along" doc:"Set if it was not asked for and follows from another change, as a pool's server does. Such entries are added while the request runs, and may repeat a name"`
}

type estimateView struct {
	SecondsLeft *int `json:"seconds_left" doc:"Null if it is overdue"`
	Overdue     bool `json:"overdue" doc:"Set while a step takes longer than any of its sort has lately"`
}

type waitView struct {
	Reason models.Reason `json:"reason"`
	Detail string        `json:"detail"`
	Since  time.Time     `json:"since"`
}

type failureView struct {
	Code           models.FailureCode `json:"code" enum:"timeout,no_capacity,cloud_refused,cloud_fault,dependency_failed,superseded,abandoned,cancelled,rejected,outdated"`
	Message        string             `json:"message" doc:"In the cloud's own words, where there are any"`
	Advice         string             `json:"advice"`
	CloudRequestID *string            `json:"cloud_request_id"`
}

func viewRequest(ctx context.Context, r *models.Request) requestView {
	onFailure := "keep"
	if r.RollsBack {
		onFailure = "rollback"
	}
	return requestView{
		ID: r.ID, Team: r.Team, Action: r.Action, State: r.State,
		CreatedBy: r.CreatedBy, CreatedAt: r.CreatedAt.UTC(), Deadline: r.Deadline.UTC(), FinishedAt: inUTC(r.FinishedAt),
		Progress: r.Progress, Estimate: viewEstimate(r.Estimate), Waiting: viewWait(r.Waiting), Error: viewFailure(r.Failure),
		Held: r.Held != "", Approval: viewApproval(r.Approval()),
		Keep: r.Keep, OnFailure: onFailure, Rollback: orNull(r.RollbackID), Undoes: orNull(r.UndoesID),
		Resources: viewsOf(r.Changes, func(c *models.Change) changeView { return changeView{c.Name, orNull(c.Kind), c.Verb, c.Along} }),
		StatusURL: address.URL(ctx, root+"/status/"+r.StatusKey),
	}
}

func viewEstimate(e *models.Estimate) *estimateView {
	switch {
	case e == nil:
		return nil
	case e.Overdue:
		return &estimateView{Overdue: true}
	}
	return &estimateView{SecondsLeft: new(int(math.Ceil(e.Left.Seconds())))}
}

func viewWait(w models.Wait) *waitView {
	if w.Reason == "" {
		return nil
	}
	return &waitView{w.Reason, w.Detail, w.Since.UTC()}
}

func viewFailure(f *models.Failure) *failureView {
	if f == nil {
		return nil
	}
	return &failureView{f.Code, f.Message, f.Advice, orNull(f.CloudRequestID)}
}
