package intake

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Growth is what an order would add.
type Growth struct {
	// Team is what counts against the team's limits.
	Team spec.Usage
	// Projects is what counts against quotas, by identity: "" is the portal's own project. Beside
	// spec.QuotaKeys it has the quotas that count objects, by their names in an inventory.
	Projects map[string]spec.Usage
}

// Preview is DryRun for an apply, with what it would add. That is known also if a limit refuses it.
func (in *Intake) Preview(ctx context.Context, actor models.Actor, teamName string, order Order) (*Plan, Growth, error) {
	p, err := in.receive(ctx, actor, teamName, order)
	if err != nil {
		return nil, Growth{}, err
	}
	plan, err := in.rehearse(ctx, p)
	if err != nil && models.CodeOf(err) != models.CodeLimitExceeded {
		return nil, Growth{}, err
	}
	return plan, p.growth(), err
}

func (p *planner) growth() Growth {
	growth := Growth{p.adds.Total(), map[string]spec.Usage{}}
	for _, e := range p.entries {
		if growth.Projects[e.Identity] == nil {
			growth.Projects[e.Identity] = spec.Usage{}
		}
		project := growth.Projects[e.Identity]
		for key, amount := range e.uses {
			if e.stored != nil {
				amount = max(0, amount-e.stored.Uses[key])
			}
			if e.kind() != spec.KindDatabase { // which is in Trove's own project
				project[key] += amount
			} else if key == "volume_gb" {
				project["database_gb"] += amount
			}
		}
		if e.kind() == spec.KindIdentity { // whose objects are in its own project
			continue
		}
		counts := kinds.Takings{}
		for _, object := range e.unsettled() {
			counts.Add(kinds.Takes(object.Params, new(infra.Inventory)), map[models.Verb]int{models.VerbCreate: 1, models.VerbDelete: -1}[objectVerb(object)])
		}
		for quota, count := range counts {
			if quota != "database_gb" && !slices.Contains(spec.QuotaKeys, quota) { // which its uses have told
				project[quota] += float64(count)
			}
		}
	}
	return growth
}
