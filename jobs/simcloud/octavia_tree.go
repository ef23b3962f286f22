package simcloud

import (
	"cmp"
	"strings"
)

// listenerTree is a listener with all below it, as one POST of a load balancer may hold it.
type listenerTree struct {
	listenerInput
	Pool *struct {
		lbPoolInput
		Members []memberInput `json:"members"`
		Monitor *monitorInput `json:"healthmonitor"`
	} `json:"default_pool"`
}

// A tree holds checked rows that are not stored yet.
type tree struct {
	listeners []*listener
	pools     []*lbPool
	members   []*member
	monitors  []*monitor
}

func (s *state) planTree(c *call, b *balancer, sub *subnet, listeners []listenerTree) (t tree, err error) {
	for _, in := range listeners {
		l, err := in.listener(b.child(s.now), sub.CIDR.Addr(), t.listeners)
		if err != nil {
			return t, err
		}
		if t.listeners = append(t.listeners, l); in.Pool == nil {
			continue
		}
		p, err := in.Pool.pool(b.child(s.now), l)
		if err != nil {
			return t, err
		}
		l.Pool, t.pools = p.ID, append(t.pools, p)
		// Members come before the monitor, so they start as NO_MONITOR.
		members, err := s.planMembers(c, p, in.Pool.Members, nil)
		if err != nil {
			return t, err
		}
		if t.members = append(t.members, members...); in.Pool.Monitor == nil {
			continue
		}
		m, err := in.Pool.Monitor.monitor(b.child(s.now), p)
		if err != nil {
			return t, err
		}
		t.monitors = append(t.monitors, m)
	}
	return t, nil
}

func (s *state) checkTreeQuota(project string, t tree) error {
	return cmp.Or(
		s.checkBalancerQuota(project, "Pool", len(t.pools)), s.checkBalancerQuota(project, "Member", len(t.members)),
		s.checkBalancerQuota(project, "Health Monitor", len(t.monitors)), s.checkBalancerQuota(project, "Listener", len(t.listeners)),
	)
}

func (s *state) plant(t tree) {
	putAll(s.listeners, t.listeners)
	putAll(s.lbPools, t.pools)
	putAll(s.members, t.members)
	putAll(s.monitors, t.monitors)
}

func putAll[T row](t *table[T], rows []T) {
	for _, r := range rows {
		t.put(r)
	}
}

// settleBalancer ends whatever is pending. What is deleted takes its children along, but a pool is the
// balancer's child, and outlives its listener.
func (s *state) settleBalancer(b *balancer) {
	if b.Stuck {
		return
	}
	outcome := lbActive
	if b.Status == pendingDelete {
		outcome = pendingDelete
	} else if strings.Contains(b.Name, "doomed") {
		outcome = lbError
	}
	inLostPool := func(pool string) bool {
		_, ok := s.lbPools.get(pool)
		return !ok
	}
	settle(s, s.lbPools, b, outcome, nil)
	settle(s, s.members, b, outcome, func(m *member) bool { return inLostPool(m.Pool) })
	settle(s, s.monitors, b, outcome, func(m *monitor) bool { return inLostPool(m.Pool) })
	settle(s, s.listeners, b, outcome, nil)
	settle(s, s.balancers, b, outcome, nil)
	for _, l := range s.listeners.where("balancer", b.ID) {
		if l.Pool != "" && inLostPool(l.Pool) {
			l.Pool = ""
			s.listeners.put(l)
		}
	}
	if p, ok := s.ports.get(b.Port); ok && outcome == pendingDelete {
		s.dropPort(p)
	}
}

func settle[T lbRow](s *state, t *table[T], b *balancer, outcome string, orphaned func(T) bool) {
	for _, r := range t.where("balancer", b.ID) {
		switch p := r.part(); {
		case outcome == pendingDelete || p.Status == pendingDelete || orphaned != nil && orphaned(r):
			t.delete(p.ID)
		case p.Status != lbActive:
			p.Status, p.Updated = outcome, s.now
			t.put(r)
		}
	}
}
