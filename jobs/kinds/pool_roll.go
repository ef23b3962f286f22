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
	// fresh and making are to stay. old are ready and idle are not, and both go once they are replaced.
	fresh, making, old, idle []Child
	leaving                  int
	// changing is set while one that is fresh is being worked on.
	changing bool
}

// poolBrood makes a new server before it removes an old one. The first of a spec goes alone, so that
// a bad spec costs nothing.
func poolBrood(r Resource, joining bool) Brood {
	s, _ := specs[spec.Pool](r)
	size := s.Size(r.Stored.Scale)
	if r.Stored.Doomed {
		size = 0
	} else if r.Expired {
		return shelvedBrood(r, size)
	}
	model, held := modelOf(r)
	p := sortServers(r, model.Labels[ConfigHash], held)
	if p.Scale = size; p.Failed == nil {
		p.shrink(size, s.Slack(size), joining)
		p.grow(r, model, size, s.Slack(size))
	}
	p.Done = len(p.fresh) == size && len(p.Make)+len(p.Resume)+len(p.making)+len(p.old)+len(p.idle)+p.leaving == 0 && !joining && !p.changing
	p.Outputs, p.Unfinished = poolOutputs(r, p.Remove), held
	switch p.Progress = fmt.Sprintf("%d of %d servers are ready", len(p.fresh), size); {
	case len(p.old) > 0:
		p.Progress = fmt.Sprintf("%d of %d servers have been replaced", len(p.fresh), size)
	case len(p.fresh) == size && p.leaving > 0:
		p.Progress = fmt.Sprintf("%d more to be deleted", p.leaving)
	}
	return p.Brood
}

// shelvedBrood only waits for the servers of an expired pool, and replaces none.
func shelvedBrood(r Resource, size int) Brood {
	return Brood{
		Done:     !slices.ContainsFunc(r.Children, func(c Child) bool { return c.State.Busy() }),
		Progress: "they are being shelved", Unfinished: Rolling(r.Stored, r.Children), Scale: size, Outputs: poolOutputs(r, nil),
	}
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
	for len(p.idle) > 0 && len(p.fresh)+len(p.old) >= size {
		p.drop(&p.idle)
	}
	if len(p.fresh) == 0 {
		slack = min(slack, 1) // one is enough to try the spec
	}
	// Only where quota has no room for the new beside the old does an old one go first.
	cramped := slices.ContainsFunc(p.making, func(c Child) bool { return c.Waiting.Reason == models.ReasonQuota })
	switch {
	case !cramped || p.leaving > 0:
	case len(p.idle) > 0:
		p.drop(&p.idle)
	case len(p.old) > 0 && len(p.fresh)+len(p.old) > size-slack:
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

func (p *roll) grow(r Resource, model NewChild, size, slack int) {
	missing := size - len(p.fresh) - len(p.making)
	if len(p.old) > 0 {
		extra := max(1, min(slack, len(p.fresh)))
		if missing = min(missing, missing+extra-len(p.old)-p.leaving); len(p.fresh) == 0 {
			missing = min(missing, 1-len(p.making))
		}
	}
	var zones []string
	like := *model.Spec.(*spec.Server)
	if like.Zone == "" && r.Inventory.Knows(infra.Compute) {
		zones = r.Inventory.Zones
	}
	crowd := countZones(p.fresh, p.making)
	for range missing {
		child := NewChild{Spec: new(like), Labels: model.Labels}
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
