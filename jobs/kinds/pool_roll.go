package kinds

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// roll is a pool's servers, sorted by what is to become of them.
type roll struct {
	Brood
	// fresh and making have the pool's spec, and old are ready with an earlier one.
	fresh, making, old []Child
	leaving            int
}

// poolBrood makes a new server before it removes an old one. The first of a spec goes alone, so that
// a bad spec costs nothing.
func poolBrood(r Resource, joining bool) Brood {
	s, _ := specs[spec.Pool](r)
	size := s.Size(r.Stored.Scale)
	if r.Stored.Doomed {
		size = 0
	}
	hash := s.ConfigHash(r.Stored.Salt)
	p := sortServers(r, hash)
	if p.Scale = size; p.Failed == nil {
		p.shrink(size, s.Slack(size), joining)
		p.grow(r, s, size)
	}
	p.Done = len(p.fresh) == size && len(p.Make)+len(p.making)+len(p.old)+p.leaving == 0 && !joining
	p.Outputs = poolOutputs(hash, p.fresh, p.making, p.old)
	switch p.Progress = fmt.Sprintf("%d of %d servers are ready", len(p.fresh), size); {
	case len(p.old) > 0:
		p.Progress = fmt.Sprintf("%d of %d servers have been replaced", len(p.fresh), size)
	case len(p.fresh) == size && p.leaving > 0:
		p.Progress = fmt.Sprintf("%d more to be deleted", p.leaving)
	}
	return p.Brood
}

func sortServers(r Resource, hash string) *roll {
	p := new(roll)
	for _, child := range r.Children {
		current, failed := child.Labels[ConfigHash] == hash, child.State == models.ResourceFailed
		switch {
		// One that failed in an earlier request is tried again.
		case failed && child.LastRequestID == r.Stored.LastRequestID && (current || child.Doomed):
			p.Failed = child.Resource
		case child.State == models.ResourceDeleting:
			p.leaving++
		case failed || child.Lost() || r.Stored.Doomed || !current && !child.Ready():
			p.Remove, p.leaving = append(p.Remove, child.Name), p.leaving+1
		case !current:
			p.old = append(p.old, child)
		case child.Ready():
			p.fresh = append(p.fresh, child)
		default:
			p.making = append(p.making, child)
		}
	}
	return p
}

func (p *roll) shrink(size, slack int, joining bool) {
	for len(p.fresh)+len(p.making) > size {
		if len(p.making) > 0 {
			p.drop(&p.making)
		} else {
			p.drop(&p.fresh)
		}
	}
	if joining {
		return
	}
	for len(p.old) > 0 && len(p.fresh)+len(p.old) > size {
		p.drop(&p.old)
	}
	// Only where quota has no room for the new beside the old does an old one go first.
	cramped := slices.ContainsFunc(p.making, func(c Child) bool { return c.Waiting.Reason == models.ReasonQuota })
	if cramped && p.leaving == 0 && len(p.old) > 0 && len(p.fresh)+len(p.old) > size-slack {
		p.drop(&p.old)
	}
}

// drop removes, of a group, the newest in the zone that has most of the pool.
func (p *roll) drop(group *[]Child) {
	crowd, worst := countZones(p.fresh, p.making, p.old), 0
	for i, child := range *group {
		if crowd[child.Zone()] >= crowd[(*group)[worst].Zone()] {
			worst = i
		}
	}
	p.Remove, p.leaving = append(p.Remove, (*group)[worst].Name), p.leaving+1
	*group = slices.Delete(*group, worst, worst+1)
}

func (p *roll) grow(r Resource, s *spec.Pool, size int) {
	missing := size - len(p.fresh) - len(p.making)
	if len(p.old) > 0 {
		extra := max(1, min(s.Slack(size), len(p.fresh)))
		missing = min(missing, missing+extra-len(p.old)-p.leaving)
	}
	var zones []string
	if s.Server.Zone == "" && r.Inventory.Knows(infra.Compute) {
		zones = r.Inventory.Zones
	}
	crowd := countZones(p.fresh, p.making)
	for range missing {
		server := s.Server
		child := NewChild{Spec: &server, Labels: map[string]string{ConfigHash: s.ConfigHash(r.Stored.Salt)}}
		if len(zones) > 1 {
			child.Zones = slices.SortedStableFunc(slices.Values(zones), func(a, b string) int { return cmp.Compare(crowd[a], crowd[b]) })
			crowd[child.Zones[0]]++
		}
		p.Make = append(p.Make, child)
	}
}

func countZones(groups ...[]Child) map[string]int {
	crowd := map[string]int{}
	for _, child := range slices.Concat(groups...) {
		crowd[child.Zone()]++
	}
	return crowd
}
