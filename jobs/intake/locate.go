package intake

import (
	"cmp"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// leadersFirst sorts entries so that each comes after those whose place it may follow: a server
// after its network, and that after its identity.
func (p *planner) leadersFirst(entries []*entry) (sorted []*entry) {
	waiting := make(map[*entry]bool, len(entries))
	for _, e := range entries {
		waiting[e] = true
	}
	var add func(*entry)
	add = func(e *entry) {
		if !waiting[e] {
			return
		}
		waiting[e] = false
		for _, link := range append(p.leaders(e), spec.Link{Name: e.Identity}) {
			add(p.byName[link.Name])
		}
		sorted = append(sorted, e)
	}
	for _, e := range entries {
		add(e)
	}
	return sorted
}

// locate gives each entry its cloud and region.
func (p *planner) locate(entries []*entry) {
	for _, e := range p.leadersFirst(entries) {
		if e.stored != nil {
			p.stayPut(e)
			continue
		}
		if d := spec.DeferralOf(e.Spec); d != nil && d.ByRegion && len(d.Allowed) > 0 {
			e.Region = cmp.Or(e.Region, d.Allowed[0]) // until a consumer decides
		}
		for _, link := range append(p.leaders(e), spec.Link{Name: e.Identity}) {
			if target, ok := p.target(link.Name); ok && target.Cloud != "" && cmp.Or(e.Cloud, target.Cloud) == target.Cloud {
				e.Cloud, e.Region = target.Cloud, cmp.Or(e.Region, target.Region)
			}
		}
		cloud := p.clouds.Named(e.Cloud)
		if e.Cloud == "" {
			cloud = p.team.Allowed.Cloud(p.clouds)
		}
		if cloud == nil {
			var names []string
			for _, known := range p.clouds {
				names = append(names, known.Name)
			}
			p.faults.Add(e.location("cloud"), "the portal has no cloud %q%s", infra.Clip(e.Cloud), infra.Suggest(e.Cloud, names))
			continue
		}
		e.Cloud, e.Region = cloud.Name, cmp.Or(e.Region, p.team.Allowed.Region(cloud))
		switch {
		case e.Region == cloud.DefaultRegion():
		case cloud.Regions == nil:
			p.faults.Add(e.location("region"), "the cloud's regions have not been read yet; try again in a moment")
		default:
			if err := infra.OneOf("region", e.Region, cloud.RegionNames); err != nil {
				p.faults.Add(e.location("region"), "%v", err)
			}
		}
	}
}

func (p *planner) stayPut(e *entry) {
	if e.Cloud != "" && e.Cloud != e.stored.Cloud {
		p.faults.Add(e.location("cloud"), "%s is on %s and cannot move: delete it and make it again", e.Name, e.stored.Cloud)
	}
	region := p.regionOf(itemOf(e.stored))
	// The region of what a consumer places is not its spec's to say.
	if d := spec.DeferralOf(e.Spec); e.Region != "" && e.Region != region && (d == nil || !d.ByRegion) {
		p.faults.Add(e.location("region"), "%s is in %s and cannot move: delete it and make it again", e.Name, cmp.Or(region, "the default region"))
	}
	e.Cloud, e.Region = e.stored.Cloud, region
}

func (p *planner) regionOf(item Item) string {
	if cloud := p.clouds.Named(item.Cloud); cloud != nil && item.Region == "" {
		return cloud.DefaultRegion()
	}
	return item.Region
}
