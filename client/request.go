package client

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// The states of a [Request].
const (
	Queued    = "queued"
	Running   = "running"
	Succeeded = "succeeded"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// Request is one accepted change, with a deadline and an outcome of its own.
type Request struct {
	received
	ID        string    `json:"id"`
	Team      string    `json:"team"`
	Action    string    `json:"action"`
	State     string    `json:"state"`
	CreatedBy string    `json:"created_by"`
	CreatedAt time.Time `json:"created_at"`
	Deadline  time.Time `json:"deadline"`
	// FinishedAt is zero until it has ended.
	FinishedAt time.Time `json:"finished_at"`
	Progress   Progress  `json:"progress"`
	Waiting    *Waiting  `json:"waiting"`
	// Held is set while it waits, whole, for approval or quota, and if it ended so: it has made and changed nothing.
	Held bool `json:"held"`
	// Approval is nil if it has needed none.
	Approval *Approval `json:"approval"`
	// Estimate is nil unless the history of its cloud tells how long it has to go.
	Estimate *Estimate `json:"estimate"`
	// Error is set once it has failed or been cancelled, and so already during its rollback.
	Error *Failure `json:"error"`
	// Result is nil unless the action returns something.
	Result any `json:"result"`
	// Keep is set on a delete that leaves the objects in the cloud.
	Keep bool `json:"keep"`
	// Rollback is the ID of the request that undoes this one, and Undoes leads back from there.
	Rollback string   `json:"rollback"`
	Undoes   string   `json:"undoes"`
	Changes  []Change `json:"resources"`
	// StatusURL shows the request's state with no token.
	StatusURL string `json:"status_url"`
}

// Ended reports whether the request has its outcome.
func (r *Request) Ended() bool {
	return r.State == Succeeded || r.State == Failed || r.State == Cancelled
}

// Progress counts a request's steps. Total may grow.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Estimate is how long a request had to go when it was read.
type Estimate struct {
	SecondsLeft int `json:"seconds_left"`
	// Overdue is set, in place of SecondsLeft, while a step takes longer than usual.
	Overdue bool `json:"overdue"`
}

// Waiting says what holds up a request or a resource.
type Waiting struct {
	// Reason is such as cloud, dependency, approval, quota or backoff.
	Reason string    `json:"reason"`
	Detail string    `json:"detail"`
	Since  time.Time `json:"since"`
}

// Failure is why a request or a resource has failed.
type Failure struct { //nolint:errname // the portal's word
	// Code is such as timeout, no_capacity, cloud_refused, superseded or cancelled.
	Code           string `json:"code"`
	Message        string `json:"message"`
	Advice         string `json:"advice"`
	CloudRequestID string `json:"cloud_request_id"`
}

// Error has the message and the advice.
func (f *Failure) Error() string { return strings.TrimSpace(f.Message + " " + f.Advice) }

// Request reads a request as it is now.
func (c *Client) Request(ctx context.Context, id string) (*Request, error) {
	request, _, err := c.fetchRequest(ctx, get("requests", id))
	return request, err
}

// RequestFilter narrows a list of requests. All but State go by their resources, as in a [ResourceFilter].
type RequestFilter struct {
	State  string
	Kind   spec.Kind
	Labels []string
	Search string
}

// Requests lists the team's requests that the filter keeps, newest first.
func (t Team) Requests(ctx context.Context, filter RequestFilter) iter.Seq2[*Request, error] {
	call := get("teams", t.name, "requests")
	call.query = url.Values{"state": {filter.State}, "kind": {string(filter.Kind)}, "label": filter.Labels, "q": {filter.Search}}
	return list[Request](ctx, t.client, call)
}

// Cancel ends a request now. What it has made stays.
func (c *Client) Cancel(ctx context.Context, id string) (*Request, error) {
	return c.control(ctx, id, "cancel", `{}`)
}

// RollBack cancels a running apply and undoes what it has done. It ends when that is over.
func (c *Client) RollBack(ctx context.Context, id string) (*Request, error) {
	return c.control(ctx, id, "cancel", `{"rollback": true}`)
}

// Retry returns a new request, which goes on from one that failed or was cancelled.
func (c *Client) Retry(ctx context.Context, id string) (*Request, error) {
	return c.control(ctx, id, "retry", `{}`)
}

func (c *Client) control(ctx context.Context, id, verb, body string) (*Request, error) {
	header := http.Header{"Content-Type": {"application/json"}}
	return c.change(ctx, call{method: http.MethodPost, path: []string{"requests", id, verb}, header: header, body: []byte(body)}, "")
}

func (c *Client) fetchRequest(ctx context.Context, call call) (*Request, http.Header, error) {
	request, header, err := fetch[Request](ctx, c, call)
	if err == nil && (request.ID == "" || request.State == "") {
		return nil, nil, errors.New("the answer is not one of Slipway's: it is no request")
	}
	return request, header, err
}
