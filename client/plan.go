package client

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// Plan is what an order would do.
type Plan struct {
	received
	// Resources has those of the order, and then those that it would take along.
	Resources []PlannedResource `json:"resources"`
	// Cost is nil unless the portal has prices.
	Cost *Cost `json:"cost"`
	// Waits is set, with no Since, if the request would be held for approval or quota.
	Waits *Waiting `json:"waits"`
}

// Cost is an estimate for a month.
type Cost struct {
	Currency string `json:"currency"`
	// Monthly is for the resources of the plan once it is carried out, and Change is how much more that is than now.
	Monthly float64 `json:"monthly"`
	Change  float64 `json:"change"`
}

// Change is what a request does to one resource.
type Change struct {
	Name string    `json:"name"`
	Kind spec.Kind `json:"kind"`
	// Verb is create, update, replace, delete or none.
	Verb string `json:"change"`
	// Along is set if it was not asked for, and follows from another change.
	Along bool `json:"along"`
}

// PlannedResource is what would happen to one resource.
type PlannedResource struct {
	Change
	Objects []PlannedObject `json:"objects"`
	// Children says, in words, what would become of a pool's servers.
	Children string `json:"children"`
	// ExpiresAt is zero if it would not expire.
	ExpiresAt   time.Time `json:"expires_at"`
	MonthlyCost float64   `json:"monthly_cost"`
}

// PlannedObject is what would happen to one object in the cloud.
type PlannedObject struct {
	Key   string `json:"key"`
	Type  string `json:"type"`
	Label string `json:"label"`
	// Verb is create, update or delete.
	Verb string `json:"change"`
}

// Plan says what [Team.Submit] would do, or how it would refuse. Nothing is stored.
func (t Team) Plan(ctx context.Context, order Order) (*Plan, error) {
	call, err := t.orderCall(order)
	if err != nil {
		return nil, err
	}
	call.query.Set("dry_run", "true")
	plan, _, err := fetch[Plan](ctx, t.client, call)
	return plan, order.attribute(err)
}
