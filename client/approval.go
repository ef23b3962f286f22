package client

import (
	"context"
	"encoding/json"
	"iter"
	"time"
)

// Approval is the question put to the portal's admins about a request, and their answer.
type Approval struct {
	// State is wanted, approved or rejected.
	State string `json:"state"`
	Why   string `json:"why"`
	// Plan is a digest of the plan that it is about.
	Plan      string    `json:"plan"`
	DecidedBy string    `json:"decided_by"`
	DecidedAt time.Time `json:"decided_at"`
	Reason    string    `json:"reason"`
}

// HeldPlan is what a request that has waited for approval or quota was to do.
type HeldPlan struct {
	Plan
	// Digest is for [Client.Approve].
	Digest string `json:"digest"`
	// Adds is what counts against the team's limits and thresholds.
	Adds map[string]float64 `json:"adds"`
	// Specs are by name.
	Specs map[string]json.RawMessage `json:"specs"`
}

// Approvals lists, for admins, the requests of all teams that wait for approval, oldest first.
func (c *Client) Approvals(ctx context.Context) iter.Seq2[*Request, error] {
	return list[Request](ctx, c, get("admin", "approvals"))
}

// HeldPlan reads the plan of a request that is held, or has been.
func (c *Client) HeldPlan(ctx context.Context, id string) (*HeldPlan, error) {
	plan, _, err := fetch[HeldPlan](ctx, c, get("requests", id, "plan"))
	return plan, err
}

// Approve lets another's request start. With the digest of a plan, it approves that one and no other.
func (c *Client) Approve(ctx context.Context, id, reason, digest string) (*Request, error) {
	return c.decide(ctx, id, "approve", map[string]string{"reason": reason, "plan": digest})
}

// Reject ends a request that waits for approval. It needs a reason.
func (c *Client) Reject(ctx context.Context, id, reason string) (*Request, error) {
	return c.decide(ctx, id, "reject", map[string]string{"reason": reason})
}

func (c *Client) decide(ctx context.Context, id, verb string, fields map[string]string) (*Request, error) {
	body, err := json.Marshal(fields)
	if err != nil {
		return nil, err
	}
	return c.control(ctx, id, verb, string(body))
}
