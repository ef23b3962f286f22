package api

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

type causeView struct {
	Cause    string         `json:"cause" example:"backoff" doc:"The wait reason, or queued if no worker has taken the requests up"`
	Cloud    *string        `json:"cloud"`
	Region   *string        `json:"region"`
	Service  *infra.Service `json:"service" doc:"Null, like region, if the cause is the same for the whole cloud"`
	Title    string         `json:"title"`
	Detail   string         `json:"detail" doc:"What the longest wait has been told"`
	Advice   string         `json:"advice"`
	Count    int            `json:"count" doc:"How many requests it holds up"`
	Requests []stallView    `json:"requests" doc:"The longest wait first, and 500 at most"`
}

// RequestFields is exported as Paging is.
type RequestFields = requestView

type stallView struct {
	RequestFields
	Stuck      bool            `json:"stuck" doc:"False only with early=true"`
	ProgressAt time.Time       `json:"progress_at" doc:"When it last finished a step, or else was accepted"`
	Object     *heldObjectView `json:"object" doc:"What holds it up, which may be another request's"`
}

type heldObjectView struct {
	Resource string        `json:"resource"`
	Key      string        `json:"key"`
	Type     infra.Type    `json:"type"`
	ID       *string       `json:"id" doc:"The cloud's"`
	State    string        `json:"state"`
	Waiting  *waitView     `json:"waiting"`
	Attempts []attemptView `json:"attempts" doc:"The latest calls that came to nothing, oldest first"`
	NextTry  *time.Time    `json:"next_try" doc:"Null unless a call is being held back"`
}

type attemptView struct {
	At             time.Time `json:"at"`
	Message        string    `json:"message"`
	CloudRequestID *string   `json:"cloud_request_id"`
}

type stuckFilter struct {
	Early bool `query:"early" doc:"Also list requests that are in trouble, and not stuck yet"`
	Paging
}

func (a *api) listStuck(ctx context.Context, _ *call, in *stuckFilter) (*answer[list[causeView]], error) {
	var page models.Page[*models.Cause]
	err := a.Store.Snapshot(ctx, func(db models.Reader) error {
		trouble, err := db.Trouble(a.Monitor)
		if err != nil {
			return err
		}
		if page, err = in.page(trouble.Causes); err != nil {
			return err
		}
		var shown []*models.Stall
		for _, cause := range page.Items {
			shown = append(shown, listed(cause)...)
		}
		return db.DescribeStalls(shown)
	})
	if err != nil {
		return nil, err
	}
	return listOf(page, func(c *models.Cause) causeView {
		return causeView{
			string(c.Reason), orNull(c.Cloud), orNull(c.Region), orNull(c.Service), c.Title(), c.Detail(), c.Advice(), len(c.Stalls),
			viewsOf(listed(c), func(stall *models.Stall) stallView { return viewStall(ctx, stall) }),
		}
	}), nil
}

func (in *stuckFilter) page(causes []*models.Cause) (page models.Page[*models.Cause], err error) {
	if !in.Early {
		causes = slices.DeleteFunc(causes, func(c *models.Cause) bool { return c.Stuck == 0 })
		for _, cause := range causes {
			cause.Stalls = cause.Stalls[:cause.Stuck]
		}
	}
	var start int
	if in.Cursor != "" {
		if start, err = strconv.Atoi(in.Cursor); err != nil || start < 0 {
			return page, errCursor
		}
	}
	if page.Items = causes[min(start, len(causes)):]; len(page.Items) > in.Limit {
		page.Items, page.Next = page.Items[:in.Limit], strconv.Itoa(start+in.Limit)
	}
	return page, nil
}

func listed(cause *models.Cause) []*models.Stall {
	return cause.Stalls[:min(len(cause.Stalls), models.MaxLimit)]
}

func viewStall(ctx context.Context, stall *models.Stall) stallView {
	view := stallView{RequestFields: viewRequest(ctx, stall.Request), Stuck: stall.Stuck, ProgressAt: stall.Since.UTC()}
	if o := stall.Object; o != nil {
		view.Object = &heldObjectView{
			o.Ref.Resource(), o.Key(), o.Type, orNull(o.CloudID), o.Status(), viewWait(o.Waiting),
			viewsOf(o.Setbacks, func(s models.Setback) attemptView {
				return attemptView{s.At.UTC(), s.Message, orNull(s.CloudRequestID)}
			}),
			inUTC(stall.NextTry()),
		}
	}
	return view
}
