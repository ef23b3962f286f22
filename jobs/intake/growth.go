package intake

import (
	"context"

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

// quotaOfType names the quotas that count objects, and that no kind's Uses tells of.
var quotaOfType = map[infra.Type]string{
	new(infra.Volume).Type(): "volumes", new(infra.Network).Type(): "networks", new(infra.Subnet).Type(): "subnets",
	new(infra.Port).Type(): "ports", new(infra.Router).Type(): "routers",
	new(infra.SecurityGroup).Type(): "security_groups", new(infra.Rule).Type(): "security_group_rules",
	new(infra.Keypair).Type(): "key_pairs", new(infra.ServerGroup).Type(): "server_groups", new(infra.VolumeSnapshot).Type(): "snapshots",
	new(infra.Balancer).Type(): "load_balancers", new(infra.Database).Type(): "databases",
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
		for _, object := range e.unsettled() {
			if quota, counted := quotaOfType[object.Type]; counted && e.kind() != spec.KindIdentity { // whose objects are in its own project
				project[quota] += map[models.Verb]float64{models.VerbCreate: 1, models.VerbDelete: -1}[objectVerb(object)]
			}
		}
	}
	return growth
}
