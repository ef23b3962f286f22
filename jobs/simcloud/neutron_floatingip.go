package simcloud

import (
	"cmp"
	"net/netip"
)

type floatingIP struct {
	standard
	association
	Network      string
	Address      netip.Addr
	ExternalPort string // holds the address
}

// An association is where a floating IP leads; it is zero while it leads nowhere.
type association struct {
	Port, Router string
	Fixed        fixedIP
}

func (f *floatingIP) charge() (string, amounts) { return f.chargeOne("floatingip") }

func (f *floatingIP) terms() []term {
	return f.termsWith(term{"port_id", f.Port}, term{"router_id", f.Router})
}

func (f *floatingIP) view() object {
	view := f.viewWith(object{
		"floating_network_id": f.Network, "floating_ip_address": f.Address,
		"port_id": nullable(f.Port), "router_id": nullable(f.Router), "fixed_ip_address": nil,
		// Only a router's agent makes it ACTIVE, and not every cloud has one: nobody should wait for that.
		"status": "DOWN",
	})
	if f.Port != "" {
		view["fixed_ip_address"] = f.Fixed.Address
	}
	delete(view, "name")
	return view
}

func (s *state) floatingIPAPI() collection[*floatingIP] {
	return collection[*floatingIP]{
		state: s, table: s.floatingIPs,
		indexed: []string{"port_id", "router_id"},
		filters: []string{"status", "floating_network_id", "floating_ip_address", "fixed_ip_address"},
		missing: refusal{kind: "FloatingIPNotFound", message: "Floating IP %s could not be found"},
		view:    (*floatingIP).view, create: s.createFloatingIP, update: s.updateFloatingIP,
		remove: func(f *floatingIP) error {
			s.ports.delete(f.ExternalPort)
			s.floatingIPs.delete(f.ID)
			return nil
		},
	}
}

func (s *state) createFloatingIP(c *call) (*floatingIP, error) {
	in, err := decode[struct {
		standardInput
		Network string `json:"floating_network_id"`
		Port    string `json:"port_id"`
	}](c, "floatingip")
	if err != nil {
		return nil, err
	}
	f := &floatingIP{Network: in.Network}
	if f.standard, err = s.admit(c, "floatingip", in.standardInput); err != nil {
		return nil, err
	}
	p, err := s.externalPort(c, "floatingip", in.Network, ownerFloatingIP, f.ID)
	if err != nil {
		return nil, err
	}
	f.ExternalPort, f.Address = p.ID, p.IPs[0].Address
	if err := s.associate(c, f, in.Port); err != nil {
		s.ports.delete(p.ID)
		return nil, err
	}
	return f, nil
}

func (s *state) updateFloatingIP(c *call, f *floatingIP) error {
	in, err := decode[struct {
		labels
		Port optional[string] `json:"port_id"`
	}](c, "floatingip")
	if err = cmp.Or(err, in.check()); err == nil && in.Port.given {
		err = s.associate(c, f, in.Port.value)
	}
	if err == nil {
		in.apply(&f.standard)
	}
	return err
}

// associate points a floating IP at a port, or at nothing.
func (s *state) associate(c *call, f *floatingIP, portID string) error {
	if portID == "" {
		f.association = association{}
		return nil
	}
	p, err := s.portAPI().find(c, portID)
	if err != nil {
		return err
	}
	if len(p.IPs) == 0 {
		return badRequest("Bad floatingip request: Cannot add floating IP to port %s that has no fixed IPv4 addresses.", p.ID).as("BadRequest")
	}
	fixed := p.IPs[0]
	for _, other := range s.floatingIPs.where("port_id", p.ID) {
		if other.ID != f.ID {
			return conflict("Cannot associate floating IP %s (%s) with port %s using fixed IP %s, as that fixed IP already has "+
				"a floating IP on external network %s.", f.Address, f.ID, p.ID, fixed.Address, f.Network).as("FloatingIPPortAlreadyAssociated")
		}
	}
	for _, iface := range s.ports.where("interface", fixed.Subnet) {
		if r, ok := s.routers.get(iface.Device); ok && s.gatewayNetwork(r) == f.Network {
			f.association = association{Port: p.ID, Router: r.ID, Fixed: fixed}
			return nil
		}
	}
	return notFound("External network %s is not reachable from subnet %s.  Therefore, cannot associate Port %s with a Floating IP.",
		f.Network, fixed.Subnet, p.ID).as("ExternalGatewayForFloatingIPNotFound")
}
