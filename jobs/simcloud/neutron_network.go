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
}

func (n *network) terms() []term             { return n.termsWith() }
func (n *network) charge() (string, amounts) { return n.chargeOne("network") }

func (s *state) networkAPI() collection[*network] {
	filters := []string{"name", "status", "shared", "admin_state_up", "mtu"}
	if s.has(Routers) {
		filters = append(filters, "router:external", "is_default")
	}
	return collection[*network]{
		state: s, table: s.networks, filters: filters,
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
	if n.External {
		view["is_default"] = false
	}
	return view
}

func (s *state) createNetwork(c *call) (*network, error) {
	in, err := decode[struct {
		standardInput
		AdminStateUp *bool  `json:"admin_state_up"`
		MTU          int    `json:"mtu"`
		Shared       bool   `json:"shared"`
		External     bool   `json:"router:external"`
		Type         string `json:"provider:network_type"`
		Physical     string `json:"provider:physical_network"`
		Segment      int    `json:"provider:segmentation_id"`
	}](c, "network")
	if err != nil {
		return nil, err
	}
	if in.Shared || in.External || in.Type != "" || in.Physical != "" || in.Segment != 0 {
		return nil, disallowed("create_network")
	}
	a, err := s.admit(c, "network", in.standardInput)
	if err != nil {
		return nil, err
	}
	s.ensureDefaultGroup(c.project)
	return &network{standard: a, AdminDown: isFalse(in.AdminStateUp), MTU: cmp.Or(in.MTU, defaultMTU)}, nil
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
