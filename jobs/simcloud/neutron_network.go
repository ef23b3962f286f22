package simcloud

import (
	"cmp"
	"strings"
)

const defaultMTU = 1450

type network struct {
	standard
	Shared, External bool
	AdminDown        bool
	MTU              int
	Segment          segment `json:",omitzero"`
}

func (n *network) terms() []term             { return n.termsWith(term{"segment", n.Segment.String()}) }
func (n *network) charge() (string, amounts) { return n.chargeOne("network") }

func (s *state) networkAPI() collection[*network] {
	filters := []string{"name", "status", "shared", "admin_state_up", "mtu"}
	if s.has(Routers) {
		filters = append(filters, "router:external", "is_default")
	}
	return collection[*network]{
		state: s, table: s.networks, filters: filters, adminOnly: segmentFields,
		missing: refusal{kind: "NetworkNotFound", message: "Network %s could not be found."},
		shared:  func(n *network) bool { return n.Shared || n.External && s.has(Routers) },
		view:    s.networkView, create: s.createNetwork, update: relabel[*network]("network"), remove: s.removeNetwork,
	}
}

func (s *state) networkView(n *network) object {
	view := n.viewWith(object{
		"status": "ACTIVE", "admin_state_up": !n.AdminDown, "shared": n.Shared, "mtu": n.MTU, "port_security_enabled": true,
		"subnets":            mapped(s.subnets.where("network_id", n.ID), (*subnet).key),
		"availability_zones": []string{}, "availability_zone_hints": []string{},
		"ipv4_address_scope": nil, "ipv6_address_scope": nil,
	})
	if s.has(Routers) {
		view["router:external"] = n.External
	}
	addSegment(view, n)
	if n.External {
		view["is_default"] = false
	}
	return view
}

func (s *state) createNetwork(c *call) (*network, error) {
	in, err := decode[struct {
		standardInput
		segment
		AdminStateUp *bool `json:"admin_state_up"`
		MTU          int   `json:"mtu"`
		Shared       bool  `json:"shared"`
		External     bool  `json:"router:external"`
	}](c, "network")
	if err != nil {
		return nil, err
	}
	if !c.admin && (in.Shared || in.External || in.segment != segment{}) {
		return nil, disallowed("create_network")
	}
	a, err := s.admit(c, "network", in.standardInput)
	if err != nil {
		return nil, err
	}
	// The default group comes first, so even a refused segment leaves one behind.
	s.ensureDefaultGroup(a.Project)
	n := &network{
		standard: a, Shared: in.Shared, External: in.External, Segment: in.segment,
		AdminDown: isFalse(in.AdminStateUp), MTU: cmp.Or(in.MTU, defaultMTU),
	}
	if n.Segment != (segment{}) {
		n.MTU = cmp.Or(in.MTU, vlanMTU)
	}
	return n, s.claimSegment(&n.Segment)
}

func (s *state) removeNetwork(n *network) error {
	if ports := s.ports.where("network_id", n.ID); len(ports) > 0 {
		return conflict("Unable to complete operation on network %s. There are one or more ports still in use on the network, "+
			"id for these ports is: %s.", n.ID, strings.Join(mapped(ports, (*port).key), ",")).as("NetworkInUse")
	}
	for _, sub := range s.subnets.where("network_id", n.ID) {
		s.subnets.delete(sub.ID)
	}
	s.networks.delete(n.ID)
	return nil
}
