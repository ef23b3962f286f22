package intake

import (
	"fmt"
	"maps"
	"strconv"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkLimits refuses an order that would take the team past a limit. One that is past it already
// may still change what it has, and shrink.
func (p *planner) checkLimits() error {
	added := spec.Usage{}
	for _, e := range p.entries {
		if err := p.count(e, added); err != nil {
			return err
		}
	}
	maps.DeleteFunc(added, func(key string, amount float64) bool {
		_, limited := p.team.Limits[key]
		return !limited || amount <= 0
	})
	if err := p.faults.Err(); err != nil || len(added) == 0 {
		return err
	}
	used, err := p.db.TeamUsage(p.team.ID)
	if err != nil {
		return err
	}
	var faults models.Faults
	var keys []string
	for _, key := range spec.LimitKeys {
		if allowed := p.team.Limits[key]; added[key] > 0 && used[key]+added[key] > float64(allowed) {
			keys = append(keys, key)
			faults.Add("limits."+key, "%s used, %s more asked for, %d allowed", figure(used[key]), figure(added[key]), allowed)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return &models.Error{Code: models.CodeLimitExceeded, Faults: faults, Message: fmt.Sprintf(
		"This would take the team %s past its limit on %s. Nothing was stored. An admin of the portal can raise the team's limits.",
		p.team.Name, models.Enumerate(keys, len(keys)))}
}

// count works out what an entry uses, and adds its growth. What shrinks or is deleted counts until it is gone.
func (p *planner) count(e *entry, added spec.Usage) error {
	var had spec.Usage
	if e.stored != nil {
		had = e.stored.Uses
	}
	if e.uses = had; e.deleting {
		return p.checkRemoval(e)
	}
	if e.uses = nil; kinds.Of(e.kind()).Uses != nil && !e.replica() && !e.resource.Deferred {
		e.uses = kinds.Of(e.kind()).Uses(e.resource)
	}
	for _, key := range spec.LimitKeys {
		if e.uses[key] == kinds.Unknown {
			if _, limited := p.team.Limits[key]; limited && (e.stored == nil || e.replaced || e.broods && !e.tended) {
				p.faults.Add(e.location("kind"), "the team has a limit on %s, and the cloud has not yet told how much this takes; try again in a moment", key)
			}
			e.uses[key] = had[key]
		}
		added[key] += max(0, e.uses[key]-had[key])
	}
	return nil
}

// checkRemoval keeps a member from undoing what an admin has set: by deleting the team's default
// identity, or by having Slipway forget what counts against a limit.
func (p *planner) checkRemoval(e *entry) error {
	if e.Name == p.team.Identity && !p.actor.Admin {
		return models.Errorf(models.CodeForbidden, "%s is the team's default identity, so only an admin may delete it.", e.Name)
	}
	for _, key := range spec.LimitKeys {
		if _, limited := p.team.Limits[key]; limited && e.uses[key] > 0 && p.order.Keep && !p.actor.Admin && !e.importing() {
			return models.Errorf(models.CodeForbidden, "%s counts against the team's limit on %s, so only an admin may leave it in the cloud.", e.Name, key)
		}
	}
	return nil
}

func figure(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 32) }
