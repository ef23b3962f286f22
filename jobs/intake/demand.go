package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// demands is what an order asks of quotas, and the reservations that it gets if it is admitted.
type demands struct {
	list         []models.Demand
	reservations []models.Reservation
}

// addUp works out the order's demands, once. It leaves out the portal's quotas that have no limit.
func (p *planner) addUp() (*demands, error) {
	if p.demands != nil {
		return p.demands, nil
	}
	all, sums := new(demands), map[models.QuotaKey]models.Demand{}
	for _, e := range p.entries {
		if !e.open() || e.importing() {
			continue
		}
		takes, frees, err := p.takings(e)
		if err != nil {
			return nil, err
		}
		key := p.quotaKeyOf(e)
		for quota, amount := range frees {
			key.Quota = quota
			sums[key] = models.Demand{Needs: sums[key].Needs - amount, Reserves: sums[key].Reserves}
		}
		for quota, amount := range takes {
			if key.Quota = quota; amount <= 0 || key.Identity == "" && unbounded(p.clouds, key) {
				continue
			}
			sums[key] = models.Demand{Needs: sums[key].Needs + amount, Reserves: sums[key].Reserves + amount}
			if key.Identity == "" {
				all.reservations = append(all.reservations, models.Reservation{ResourceID: e.id, Cloud: key.Cloud, Region: key.Region, Quota: quota, Amount: amount})
			}
		}
	}
	for key, demand := range sums {
		if demand.QuotaKey, demand.Needs = key, max(0, demand.Needs); p.upkeep() {
			demand.Needs = 0 // some of it is better than none
		}
		if home := p.byName[key.Identity]; home != nil && !home.deleting {
			demand.Limit = new(identityLimit(home.Spec, key, p.options.Policy, p.clouds))
		}
		if demand.Reserves > 0 {
			all.list = append(all.list, demand)
		}
	}
	slices.SortFunc(all.list, func(a, b models.Demand) int {
		return cmp.Or(cmp.Compare(a.Cloud, b.Cloud), cmp.Compare(a.Region, b.Region), cmp.Compare(a.Identity, b.Identity), cmp.Compare(a.Quota, b.Quota))
	})
	p.demands = all
	return all, nil
}

// upkeep reports whether the order is Slipway's own, to look after what has been admitted.
func (p *planner) upkeep() bool {
	return p.retries == "" && (p.order.Action == models.ActionHeal || p.order.Action == models.ActionScale)
}

func (p *planner) quotaKeyOf(e *entry) models.QuotaKey {
	item := e.Item
	if e.stored != nil {
		item = itemOf(e.stored)
	}
	key := models.QuotaKey{Cloud: item.Cloud, Region: p.regionOf(item), Identity: item.Identity}
	if key.Identity != "" {
		key.TeamID = p.team.ID
	}
	return key
}

// takings is what an entry takes of its project's quota that no earlier request has reserved, and what it gives back.
func (p *planner) takings(e *entry) (takes, frees kinds.Takings, err error) {
	takes, frees = kinds.Takings{}, kinds.Takings{}
	key, growth := p.quotaKeyOf(e), kinds.TakingsOf(e.uses)
	growth.Add(kinds.TakingsOf(e.had()), -1)
	inTrove := e.kind() == spec.KindDatabase // whose server and volume are in Trove's own project
	if inTrove {
		growth = kinds.Takings{"database_gb": growth["volume_gb"]}
	}
	switch cloud := p.clouds.Named(key.Cloud); {
	case cloud == nil, key.Identity != "" && inTrove:
	case key.Identity != "" && e.deleting: // there, what counts is what the rows use
		frees = kinds.TakingsOf(e.had())
	case key.Identity != "":
		takes = growth
	case e.broods:
		return p.poolTakings(e)
	case kinds.Of(e.kind()).Brood == nil:
		busy := e.stored != nil && e.stored.State.Busy() && !e.stored.Doomed
		for _, o := range e.unsettled() {
			switch {
			case o.HomeID != "": // an identity's own server group
			case o.Wanted && !o.MayExist() && (p.graph.fresh[o.ID] || !busy):
				takes.Add(kinds.Takes(o.Params, cloud.Inventory(key.Region)), 1)
				takes["volume_gb"] += p.scaffoldingGB(o)
			case !o.Wanted && o.MayExist() && o.Damage != models.DamageLost && !o.Shared:
				frees.Add(kinds.Takes(o.Params, cloud.Inventory(key.Region)), 1)
			}
		}
		for quota, amount := range growth { // a resize, or a snapshot
			takes[quota] = max(takes[quota], amount)
		}
	}
	return takes, frees, nil
}

// scaffoldingGB is the size of the snapshot, or of the copy, through which a disk becomes an image. Their params have none.
func (p *planner) scaffoldingGB(o *models.Object) int {
	n := p.graph.nodes[o.Ref]
	if copied, ok := o.Params.(*infra.Volume); ok && copied.CopyOf != "" {
		n = p.graph.nodes[copied.CopyOf]
	}
	if n == nil || n.From == "" || n.Params.Type() != new(infra.VolumeSnapshot).Type() {
		return 0
	}
	if row := p.graph.rowOf(n.From); row != nil {
		if disk, ok := row.Params.(*infra.Volume); ok {
			return max(disk.SizeGB, row.Facts.SizeGB)
		}
	}
	return 0
}

func (p *planner) poolTakings(e *entry) (takes, frees kinds.Takings, err error) {
	pool := e.resource
	if e.stored != nil {
		if pool.Children, err = ChildrenOf(p.db, e.id); err != nil {
			return nil, nil, err
		}
	}
	more, surge := kinds.PoolTakes(pool)
	takes, frees = kinds.Takings{}, kinds.Takings{}
	takes.Add(surge, 1)
	frees.Add(surge, 1)
	for quota, amount := range more {
		takes[quota] += max(0, amount)
		frees[quota] += max(0, -amount)
	}
	return takes, frees, nil
}
