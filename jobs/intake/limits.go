package intake

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// checkLimits refuses an order that would take the team past a limit. One that is past it already
// may still change what it has, and shrink.
func (p *planner) checkLimits() error {
	p.adds, p.uncounted = models.Ledger{}, nil
	for _, e := range p.entries {
		if err := p.count(e); err != nil {
			return err
		}
	}
	if err := p.findRivals(); err != nil {
		return err
	}
	added := p.adds.Total()
	if err := p.faults.Err(); err != nil || !slices.ContainsFunc(spec.LimitKeys, func(key string) bool { return p.limited(key) && added[key] > 0 }) {
		return err
	}
	has, err := p.db.TeamLedger(p.team.ID)
	if err != nil {
		return err
	}
	// What waits has its share already, so that it is not refused when its turn comes.
	before := has
	if p.rivals.any {
		waiting, err := p.db.HeldAdds(p.team.ID, p.rivals.displaced())
		if err != nil {
			return err
		}
		before = has.Plus(waiting)
	}
	var faults models.Faults
	var keys []string
	// An identity's quota may be above a limit that came later. What is made in it must fit even so.
	for _, sum := range []func(models.Ledger) spec.Usage{models.Ledger.Total, models.Ledger.Made} {
		stored, used, after := sum(has), sum(before), sum(before.Plus(p.adds))
		for _, key := range spec.LimitKeys {
			if allowed := p.team.Limits[key]; p.limited(key) && after[key] > max(used[key], float64(allowed)) && !slices.Contains(keys, key) {
				keys = append(keys, key)
				faults.Add("limits."+key, "%s used%s, %s more asked for, %d allowed", figure(used[key]), ofThemHeld(used[key]-stored[key]), figure(after[key]-used[key]), allowed)
			}
		}
	}
	if len(keys) == 0 {
		return nil
	}
	return &models.Error{Code: models.CodeLimitExceeded, Faults: faults, Message: fmt.Sprintf(
		"This would take the team %s past its limit on %s. Nothing was stored.%s An admin of the portal can raise the team's limits.",
		p.team.Name, models.Enumerate(keys, len(keys)), p.quotaHint(keys))}
}

func (p *planner) limited(key string) bool {
	_, limited := p.team.Limits[strings.TrimPrefix(key, models.QuotaPrefix)]
	return limited
}

func ofThemHeld(amount float64) string {
	if amount <= 0 {
		return ""
	}
	return " (" + figure(amount) + " by requests that wait)"
}

func (p *planner) quotaHint(keys []string) string {
	for _, adds := range p.adds {
		if slices.ContainsFunc(keys, func(key string) bool { return adds[models.QuotaPrefix+key] > 0 }) {
			return " An identity counts with its whole quota, so a smaller one may fit."
		}
	}
	return ""
}

// count works out what an entry uses, and adds its growth. What shrinks or is deleted counts until it is gone.
func (p *planner) count(e *entry) error {
	had := e.had()
	if e.uses = had; e.deleting {
		return p.checkRemoval(e)
	}
	if e.uses = nil; kinds.Of(e.kind()).Uses != nil && !e.replica() && (!e.resource.Deferred || e.promised) {
		e.uses = kinds.Of(e.kind()).Uses(e.resource)
	}
	growth := spec.Usage{}
	for key := range e.uses {
		if e.uses[key] == kinds.Unknown {
			p.checkUnknown(e, key)
			e.uses[key] = had[key]
		}
		if e.uses[key] > had[key] {
			growth[key] = e.uses[key] - had[key]
		}
	}
	p.adds.Add(models.ProjectOf(e.kind(), e.Name, e.Identity), growth, 1)
	return nil
}

func (e *entry) had() spec.Usage {
	if e.stored == nil {
		return nil
	}
	return e.stored.Uses
}

// checkUnknown refuses what cannot be counted, where a limit needs it to be, and otherwise notes it for the thresholds.
func (p *planner) checkUnknown(e *entry, key string) {
	name, isQuota := strings.CutPrefix(key, models.QuotaPrefix)
	switch asked := isQuota && e.newGeneration() || !isQuota && (e.stored == nil || e.replaced || e.broods && !e.tended); {
	case !asked:
	case !p.limited(key):
		p.uncounted = append(p.uncounted, name)
	case isQuota:
		p.faults.Add(e.location("spec."+key), "is required: the team has a limit on %s, and the cloud's default has no bound that Slipway knows of", name)
	default:
		p.faults.Add(e.location("kind"), "the team has a limit on %s, and the cloud has not yet told how much this takes; try again in a moment", key)
	}
}

// checkRemoval keeps a member from undoing what an admin has set: by deleting the team's default
// identity, or by having Slipway forget what counts against a limit or has to expire.
func (p *planner) checkRemoval(e *entry) error {
	if e.Name == p.team.Identity && !p.actor.Admin {
		return models.Errorf(models.CodeForbidden, "%s is the team's default identity, so only an admin may delete it.", e.Name)
	}
	if !p.order.Keep || p.actor.Admin || e.importing() {
		return nil
	}
	if p.team.Leases.Bounds(e.kind()) {
		return models.Errorf(models.CodeForbidden, "%s would never expire, and this team's leases may be at most %s, so only an admin may leave it in the cloud.",
			e.Name, spec.FormatDuration(p.team.Leases.Max))
	}
	for _, key := range spec.LimitKeys {
		if p.limited(key) && e.uses[key]+e.uses[models.QuotaPrefix+key] > 0 {
			return models.Errorf(models.CodeForbidden, "%s counts against the team's limit on %s, so only an admin may leave it in the cloud.", e.Name, key)
		}
	}
	return nil
}

func figure(amount float64) string { return strconv.FormatFloat(amount, 'f', -1, 32) }
