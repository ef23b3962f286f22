package web

import (
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// poolView is a pool's share of its page.
type poolView struct {
	*spec.Pool
	rolling bool
	servers []kinds.Child
	// hash is stored, since a viewer's spec lacks the user data that goes into it.
	hash string
	// Of the `size` servers that it is to have, `current` are ready with its spec. `old` have another.
	size, current, old int
	// previous is one of those with the earlier spec that most ready servers have, if any has one.
	previous *models.Resource
	// For one that is autoscaled: its samples, and whether a load balancer leads to it.
	samples  []models.Sample
	balanced bool
}

// loadPool takes a resource whose spec is whole, and returns nil if it is no pool.
func loadPool(db models.Reader, r *models.Resource) (*poolView, error) {
	s, ok := r.Spec.(*spec.Pool)
	if !ok {
		return nil, nil //nolint:nilnil // being another kind is no fault
	}
	servers, err := intake.ChildrenOf(db, r.ID)
	p := &poolView{Pool: s, servers: servers, hash: s.ConfigHash(r.Salt), size: s.Size(r.Scale), rolling: kinds.Rolling(r, servers)}
	serving := map[string]int{}
	for _, server := range servers {
		switch hash := server.Labels[kinds.ConfigHash]; {
		case !server.Ready():
		case hash == p.hash:
			p.current++
		default:
			p.old++
			if serving[hash]++; p.previous == nil || serving[hash] > serving[p.previous.Labels[kinds.ConfigHash]] {
				p.previous = server.Resource
			}
		}
	}
	if err == nil && s.Autoscale != nil {
		err = p.loadSamples(db, r.ID)
	}
	return p, err
}

func (p *poolView) progress() string {
	if p.old > 0 {
		return strconv.Itoa(p.current) + " of " + strconv.Itoa(p.size) + " replaced"
	}
	return strconv.Itoa(p.current) + " of " + strconv.Itoa(p.size) + " ready"
}

func (v resourceView) rollStopped() bool { return v.pool != nil && v.pool.previous != nil && !v.Doomed }

// withoutChildren leaves out the resources that their parent stands for: it is `self`, or among them.
func withoutChildren(resources []*models.Resource, self string) []*models.Resource {
	listed := map[string]bool{self: true}
	for _, r := range resources {
		listed[r.Name] = true
	}
	return slices.DeleteFunc(resources, func(r *models.Resource) bool { return listed[r.Parent] })
}

func ofParent(r *models.Resource) string {
	if r.Parent == "" {
		return ""
	}
	return "part of " + r.Parent
}
