package client

import (
	"context"
	"iter"
	"strconv"
	"time"
)

// Cause is one reason for which requests are stuck.
type Cause struct {
	received
	// Reason is that of their [Waiting], or "queued" if no worker has taken them up.
	Reason  string `json:"cause"`
	Cloud   string `json:"cloud"`
	Region  string `json:"region"`
	Service string `json:"service"`
	Title   string `json:"title"`
	Detail  string `json:"detail"`
	Advice  string `json:"advice"`
	// Count is how many it holds up. Requests has 500 of them at most, the longest wait first.
	Count    int     `json:"count"`
	Requests []Stall `json:"requests"`
}

// Stall is a request that a [Cause] holds up.
type Stall struct {
	Request
	Stuck      bool      `json:"stuck"`
	ProgressAt time.Time `json:"progress_at"`
}

// Stuck lists, for admins, why requests are stuck. With early, it adds those that are in trouble
// and not stuck yet.
func (c *Client) Stuck(ctx context.Context, early bool) iter.Seq2[*Cause, error] {
	call := get("admin", "stuck")
	call.query.Set("early", strconv.FormatBool(early))
	return list[Cause](ctx, c, call)
}
