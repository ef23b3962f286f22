package simcloud

import (
	"cmp"
	"slices"
)

type port struct {
	standard
	Network       string
	IPs           []fixedIP
	Groups        []string
	Device, Owner string
	AdminDown     bool
	MadeByNova    bool // and so deleted with its server
	Active        bool
}

func (p *port) charge() (string, amounts) { return p.chargeOne("port") }
func (p *port) isInterface() bool         { return p.Owner == ownerInterface }
func (p *port) mac() string               { return "fa:16:3e:" + p.ID[0:2] + ":" + p.ID[2:4] + ":" + p.ID[4:6] }

func (p *port) terms() []term {
	terms := p.termsWith(term{"network_id", p.Network}, term{"device_id", p.Device})
	for _, ip := range p.IPs {
		terms = append(terms, term{"subnet_id", ip.Subnet}, term{"address", ip.String()})
		if p.isInterface() {
			terms = append(terms, term{"interface", ip.Subnet})
		}
	}
	for _, g := range p.Groups {
		terms = append(terms, term{"security_groups", g})
	}
	return terms
}

func (p *port) view() object {
	status := "DOWN"
	if p.Active {
		status = "ACTIVE"
	}
	return p.viewWith(object{
		"network_id": p.Network, "mac_address": p.mac(), "fixed_ips": mapped(p.IPs, fixedIP.view),
		"status": status, "admin_state_up": !p.AdminDown, "device_id": p.Device, "device_owner": p.Owner,
		"security_groups": list(p.Groups), "port_security_enabled": !p.isInterface(),
		"binding:vnic_type": "normal", "allowed_address_pairs": []object{}, "extra_dhcp_opts": []object{},
	})
}

func (s *state) portAPI() collection[*port] {
	return collection[*port]{
		state: s, table: s.ports,
		indexed: []string{"device_id", "network_id", "security_groups"},
		filters: []string{"name", "status", "device_owner", "mac_address", "fixed_ips", "admin_state_up"},
		missing: refusal{kind: "PortNotFound", message: "Port %s could not be found."},
		view:    (*port).view, create: s.createPort, update: s.updatePort, remove: s.removePort,
		host: func(p *port) string { // a network's owner sees every port on it
			n, _ := s.networks.get(p.Network)
			return n.Project
		},
	}
}

// portSettings is what both a create and an update may set.
type portSettings struct {
	Groups       optional[[]string] `json:"security_groups"`
	Device       optional[string]   `json:"device_id"`
	Owner        optional[string]   `json:"device_owner"`
	AdminStateUp *bool              `json:"admin_state_up"`
}

func (in *portSettings) set(p *port) {
	in.Groups.assign(&p.Groups)
	p.Groups = slices.Compact(slices.Sorted(slices.Values(p.Groups)))
	in.Device.assign(&p.Device)
	in.Owner.assign(&p.Owner)
	if in.AdminStateUp != nil {
		p.AdminDown = !*in.AdminStateUp
	}
}

func (s *state) createPort(c *call) (*port, error) {
	in, err := decode[struct {
		standardInput
		portSettings
		Network string    `json:"network_id"`
		IPs     []fixedIP `json:"fixed_ips"`
	}](c, "port")
	if err != nil {
		return nil, err
	}
	n, err := s.networkAPI().find(c, in.Network)
	if err != nil {
		return nil, err
	}
	var want fixedIP
	if len(in.IPs) > 0 {
		want = in.IPs[0]
	}
	switch {
	case !c.reaches(n.Project) && !n.Shared:
		return nil, forbidden("Tenant %s not allowed to create port on this network", c.project).as("HTTPForbidden")
	case !c.reaches(n.Project) && want.Address.IsValid():
		return nil, disallowed("create_port:fixed_ips:ip_address")
	case len(in.IPs) > 1:
		return nil, invalidInput("The simulated cloud gives a port one address")
	}
	p := &port{Network: n.ID}
	p.standard, err = s.admit(c, "port", in.standardInput)
	if err := cmp.Or(err, s.checkGroups(c, in.Groups.value)); err != nil {
		return nil, err
	}
	if p.IPs, err = s.allocate(n.ID, want); err != nil {
		return nil, err
	}
	s.autoconfigure(p)
	p.Groups = []string{s.ensureDefaultGroup(p.Project)}
	in.set(p)
	return p, nil
}

func (s *state) updatePort(c *call, p *port) error {
	in, err := decode[struct {
		labels
		portSettings
		IPs []fixedIP `json:"fixed_ips"`
	}](c, "port")
	if err := cmp.Or(err, in.check(), s.checkGroups(c, in.Groups.value)); err != nil {
		return err
	}
	if len(in.IPs) > 0 && !slices.ContainsFunc(p.IPs, func(ip fixedIP) bool { return ip.Address == in.IPs[0].Address }) {
		ips, err := s.allocate(p.Network, in.IPs[0])
		if err != nil {
			return err
		}
		p.IPs = ips
		s.autoconfigure(p)
	}
	in.apply(&p.standard)
	in.set(p)
	return nil
}

func (s *state) removePort(p *port) error {
	if _, routed := s.routers.get(p.Device); routed && p.isInterface() {
		return conflict("Port %s cannot be deleted directly via the port API: has device owner %s.", p.ID, p.Owner).as("ServicePortInUse")
	}
	s.dropPort(p)
	return nil
}

// dropPort deletes a port. Its floating IP stays allocated, and so leaks unless its owner remembers it.
func (s *state) dropPort(p *port) {
	for _, f := range s.floatingIPs.where("port_id", p.ID) {
		f.association = association{}
		s.floatingIPAPI().revise(f)
	}
	s.ports.delete(p.ID)
}
