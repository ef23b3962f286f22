package simcloud

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
)

// NoStatistics is the load of a balancer that reports nothing, as all do at first. Octavia then answers
// with zeros, so it differs from an idle one only in that total_connections is 0 too.
const NoStatistics = -1

// A Balancer is a load balancer and its load.
type Balancer struct {
	ID, Name string
	// Connections is the number of active ones, or [NoStatistics].
	Connections int
}

// Balancers returns the load balancers of all projects, oldest first.
func (c *Cloud) Balancers() (balancers []Balancer) {
	c.edit(func(s *state) {
		for _, b := range slices.SortedFunc(slices.Values(s.balancers.all()), oldestPart) {
			active, total := connections(s.listeners.where("balancer", b.ID)...)
			if total == 0 {
				active = NoStatistics
			}
			balancers = append(balancers, Balancer{b.ID, b.Name, active})
		}
	})
	return balancers
}

// SetConnections sets the active connections of a listener, or those of a load balancer, which are
// spread over its listeners. A negative number, such as [NoStatistics], takes the statistics away.
func (c *Cloud) SetConnections(id string, active int) (err error) {
	saved := c.transact(func(s *state) {
		listeners := s.listeners.where("balancer", id)
		if l, ok := s.listeners.get(id); ok {
			listeners = []*listener{l}
		}
		if len(listeners) == 0 {
			err = fmt.Errorf("simcloud: %q is no listener, and no load balancer that has one", id)
		}
		for i, l := range listeners {
			l.Active = (active + i) / len(listeners)
			if l.Total += l.Active + 1; active < 0 {
				l.Active, l.Total = 0, 0
			}
			s.listeners.put(l)
		}
	})
	return cmp.Or(saved, err)
}

func connections(listeners ...*listener) (active, total int) {
	for _, l := range listeners {
		active, total = active+l.Active, total+l.Total
	}
	return active, total
}

func statistics(listeners ...*listener) object {
	active, total := connections(listeners...)
	return object{"stats": object{
		"active_connections": active, "total_connections": total, "bytes_in": 400 * total, "bytes_out": 9000 * total, "request_errors": 0,
	}}
}

func (s *state) showBalancerStatistics(c *call) (any, error) {
	b, err := s.balancerAPI().find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return statistics(s.listeners.where("balancer", b.ID)...), nil
}

func (s *state) showListenerStatistics(c *call) (any, error) {
	l, err := s.listenerAPI().find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	return statistics(l), nil
}

func (s *state) showStatusTree(c *call) (any, error) {
	b, err := s.balancerAPI().find(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	root := statusNode(s.balancerView(b))
	root["listeners"] = mapped(s.listeners.where("balancer", b.ID), func(l *listener) object {
		node := statusNode(l.view())
		node["pools"] = []object{}
		if p, ok := s.lbPools.get(l.Pool); ok {
			node["pools"] = []object{s.poolStatus(p)}
		}
		return node
	})
	return object{"statuses": object{"loadbalancer": root}}, nil
}

func (s *state) poolStatus(p *lbPool) object {
	node := statusNode(s.lbPoolView(p))
	node["members"] = mapped(s.members.where("pool", p.ID), func(m *member) object { return statusNode(m.view(), "address", "protocol_port") })
	for _, m := range s.monitors.where("pool", p.ID) {
		node["health_monitor"] = statusNode(m.view(), "type")
	}
	return node
}

func statusNode(view object, more ...string) object {
	kept := append([]string{"id", "name", "provisioning_status", "operating_status"}, more...)
	maps.DeleteFunc(view, func(name string, _ any) bool { return !slices.Contains(kept, name) })
	return view
}
