package client

import (
	"context"
	"iter"
	"net/url"
	"strconv"
	"time"
)

// Event is one committed fact.
type Event struct {
	received
	// Seq rises in the order of commit.
	Seq  int64     `json:"seq"`
	Time time.Time `json:"time"`
	// Type is a subject and what happened to it, such as "request.accepted".
	Type  string `json:"type"`
	Team  string `json:"team"`
	Actor string `json:"actor"`
	// Request is an ID, and Resource a name.
	Request  string `json:"request"`
	Resource string `json:"resource"`
	State    string `json:"state"`
	Message  string `json:"message"`
}

// EventFilter narrows events. Its zero value keeps all that the token can see.
type EventFilter struct {
	Team string
	// After is the Seq of the last event that you have.
	After int64
}

func (f EventFilter) call() call {
	call := get("events")
	call.query = url.Values{"team": {f.Team}, "after": {strconv.FormatInt(f.After, 10)}}
	return call
}

// Events lists the events that there are now, oldest first.
func (c *Client) Events(ctx context.Context, filter EventFilter) iter.Seq2[*Event, error] {
	return list[Event](ctx, c, filter.call())
}
