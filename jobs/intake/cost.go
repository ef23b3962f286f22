package intake

import (
	"maps"
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// Cost is an estimate for a month, at the operator's prices. It counts a pool at its largest.
type Cost struct {
	Currency string  `json:"currency"`
	Monthly  float64 `json:"monthly" doc:"What the resources of the plan would cost in 730 hours, once it is carried out"`
	Change   float64 `json:"change" doc:"How much more that is than they cost now; below 0 if less"`
}

// Prices are the operator's, if there are any.
func (in *Intake) Prices() spec.Prices { return in.options.Prices }

// estimate adds the costs to a plan that has a resource for each entry.
func (p *planner) estimate(plan *Plan) {
	prices := p.options.Prices
	if !prices.Set() {
		return
	}
	var before, after float64
	for i, e := range p.entries {
		if e.stored != nil && !e.stored.Doomed {
			before += prices.Monthly(charged(e.stored.WillUse, e.stored.Spec, p.wasExpired(e)))
		}
		if cost := prices.Monthly(charged(e.uses, e.Spec, e.resource.Expired)); !e.deleting {
			plan.Resources[i].MonthlyCost, after = cost, after+cost
		}
	}
	plan.Cost = &Cost{prices.Currency, spec.Rounded(after), spec.Rounded(after - before)}
}

// wasExpired goes by the parents that planning has read.
func (p *planner) wasExpired(e *entry) bool {
	holder := e.stored
	for p.stored[holder.Parent] != nil {
		holder = p.stored[holder.Parent]
	}
	return HasServers(e.kind()) && holder.Lease.Expired()
}

// charged leaves out what a shelved server gives back.
func charged(uses spec.Usage, of spec.Spec, expired bool) spec.Usage {
	if server, ok := of.(*spec.Server); expired || ok && server.Power == spec.Shelved {
		uses = maps.Clone(uses)
		maps.DeleteFunc(uses, func(key string, _ float64) bool { return key == "servers" || key == "vcpus" || key == "ram_gb" })
	}
	return uses
}

// plannedEnd is when the entry will expire, or nil.
func (e *entry) plannedEnd() *time.Time {
	if e.deleting || !e.lease.Runs() {
		return nil
	}
	return new(e.lease.ExpiresAt.UTC())
}
