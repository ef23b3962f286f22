package client

import (
	"context"
	"time"
)

// holdTime is under the 30 s after which many proxies give up on an answer.
const holdTime = "wait=25"

// Wait returns the request of that ID once it has ended. The portal holds each answer until then,
// so the end is known at once.
//
// The error is nil only if the request has succeeded; if it failed or was cancelled, it is its
// [*Failure]. With any other error comes the request as it was last seen, or nil. Ending ctx stops
// the waiting, and not the work.
func (c *Client) Wait(ctx context.Context, id string) (*Request, error) {
	call := get("requests", id)
	call.header.Set("Prefer", holdTime)
	var seen *Request
	for {
		asked := time.Now()
		request, header, err := c.fetchRequest(ctx, call)
		switch {
		case err != nil:
			return seen, err
		case request.State == Succeeded:
			return request, nil
		case request.Ended() && request.Error != nil:
			return request, request.Error
		case request.Ended():
			return request, &Failure{Code: request.State, Message: "The request has ended as " + request.State + "."}
		}
		seen = request
		if err := pace(ctx, asked, retryAfter(header)); err != nil {
			return seen, err
		}
	}
}

// pace takes no time after an answer that was held. One that was not, because the portal is
// stopping or a proxy drops Prefer, must not be asked for again at once.
func pace(ctx context.Context, asked time.Time, retryAfter time.Duration) error {
	return sleep(ctx, max(retryAfter, time.Second)-time.Since(asked))
}
