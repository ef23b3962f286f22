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
	// Request is an ID, and Resource a name.
	Request, Resource string
	// After is the Seq of the last event that you have.
	After int64
	// Last, if set, passes over all but that many of the events so far. It is 500 at most.
	Last int
}

func (f EventFilter) call() call {
	call := get("events")
	call.query = url.Values{
		"team": {f.Team}, "request": {f.Request}, "resource": {f.Resource}, "after": {strconv.FormatInt(f.After, 10)},
	}
	if f.Last > 0 {
		call.query.Set("last", strconv.Itoa(f.Last))
	}
	return call
}

// Events lists the events that there are now, oldest first.
func (c *Client) Events(ctx context.Context, filter EventFilter) iter.Seq2[*Event, error] {
	return list[Event](ctx, c, filter.call())
}

// Watch is [Client.Events], and then each new event as it happens. None is missed or repeated over
// a restart of the portal. It ends only with an error, such as ctx's.
func (c *Client) Watch(ctx context.Context, filter EventFilter) iter.Seq2[*Event, error] {
	return func(yield func(*Event, error) bool) {
		for rest, held := filter, false; ; rest.Last, held = 0, true {
			call, asked, before := rest.call(), time.Now(), rest.After
			if held {
				call.header.Set("Prefer", holdTime)
			}
			for event, err := range list[Event](ctx, c, call) {
				if !yield(event, err) || err != nil {
					return
				}
				rest.After = event.Seq
			}
			if !held || rest.After > before {
				continue
			}
			if err := pace(ctx, asked, 0); err != nil {
				yield(nil, err)
				return
			}
		}
	}
}
