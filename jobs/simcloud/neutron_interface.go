package simcloud

import (
	"encoding/json"
	"slices"
)

// An interface joins a router to a subnet. It is a port, and has no ID of its own.
type interfaceInput struct {
	Subnet string `json:"subnet_id"`
	Port   string `json:"port_id"`
}

func (s *state) interfaces(r *router) []*port {
	return slices.DeleteFunc(s.ports.where("device_id", r.ID), func(p *port) bool { return !p.isInterface() || len(p.IPs) == 0 })
}

func badRouterRequest(format string, args ...any) error {
	return badRequest("Bad router request: "+format+".", args...).as("BadRequest")
}

func (s *state) readInterfaceCall(c *call) (*router, interfaceInput, error) {
	var in interfaceInput
	r, err := s.routerAPI().find(c, c.PathValue("id"))
	if err == nil && (json.NewDecoder(c.Body).Decode(&in) != nil || in == interfaceInput{}) {
		err = badRouterRequest("Either subnet_id or port_id must be specified")
	}
	return r, in, err
}

func (s *state) addInterface(c *call) (any, error) {
	r, in, err := s.readInterfaceCall(c)
	if err != nil {
		return nil, err
	}
	var p *port
	if in.Port != "" {
		p, err = s.portAsInterface(c, r, in.Port)
	} else {
		p, err = s.gatewayAsInterface(c, r, in.Subnet)
	}
	if err != nil {
		return nil, err
	}
	p.Device, p.Owner = r.ID, ownerInterface
	s.portAPI().revise(p)
	return interfaceView(r, p), nil
}

func (s *state) portAsInterface(c *call, r *router, id string) (*port, error) {
	p, err := s.portAPI().find(c, id)
	switch {
	case err != nil:
		return nil, err
	case p.Device != "":
		return nil, conflict("Unable to complete operation on port %s for network %s. Port already has an attached device %s.",
			p.ID, p.Network, p.Device).as("PortInUse")
	case len(p.IPs) == 0:
		return nil, badRouterRequest("Router port must have at least one fixed IP")
	}
	sub, _ := s.subnets.get(p.IPs[0].Subnet)
	return p, s.checkJoin(r, sub)
}

// gatewayAsInterface makes a port on a subnet's gateway address.
func (s *state) gatewayAsInterface(c *call, r *router, id string) (*port, error) {
	sub, err := s.subnetAPI().find(c, id)
	switch {
	case err != nil:
		return nil, err
	case !c.reaches(sub.Project):
		return nil, badRouterRequest("Cannot add interface to router because subnet %s is not owned by project making the request", id)
	case !sub.Gateway.IsValid():
		return nil, badRouterRequest("Subnet for router interface must have a gateway IP")
	}
	if err := s.checkJoin(r, sub); err != nil {
		return nil, err
	}
	p := &port{standard: s.newStandard(r.Project), Network: sub.Network}
	p.IPs, err = s.allocate(sub.Network, fixedIP{sub.ID, sub.Gateway})
	return p, err
}

func (s *state) checkJoin(r *router, sub *subnet) error {
	for _, p := range s.interfaces(r) {
		joined, _ := s.subnets.get(p.IPs[0].Subnet)
		if joined.ID == sub.ID {
			return badRouterRequest("Router already has a port on subnet %s", sub.ID)
		}
		if joined.overlaps(sub) {
			return badRouterRequest("Cidr %s of subnet %s overlaps with cidr %s of subnet %s", sub.CIDR, sub.ID, joined.CIDR, joined.ID)
		}
	}
	return nil
}

func (s *state) removeInterface(c *call) (any, error) {
	r, in, err := s.readInterfaceCall(c)
	if err != nil {
		return nil, err
	}
	p, err := s.findInterface(c, r, in)
	if err != nil {
		return nil, err
	}
	for _, f := range s.floatingIPs.where("router_id", r.ID) {
		if f.Fixed.Subnet == p.IPs[0].Subnet {
			return nil, conflict("Router interface for subnet %s on router %s cannot be deleted, as it is required "+
				"by one or more floating IPs.", f.Fixed.Subnet, r.ID).as("RouterInterfaceInUseByFloatingIP")
		}
	}
	s.dropPort(p)
	return interfaceView(r, p), nil
}

func (s *state) findInterface(c *call, r *router, in interfaceInput) (*port, error) {
	for _, p := range s.interfaces(r) {
		if p.ID == in.Port || in.Port == "" && p.IPs[0].Subnet == in.Subnet {
			return p, nil
		}
	}
	if in.Port != "" {
		return nil, notFound("Router %s does not have an interface with id %s", r.ID, in.Port).as("RouterInterfaceNotFound")
	}
	if _, err := s.subnetAPI().find(c, in.Subnet); err != nil {
		return nil, err
	}
	return nil, notFound("Router %s has no interface on subnet %s", r.ID, in.Subnet).as("RouterInterfaceNotFoundForSubnet")
}

func interfaceView(r *router, p *port) object {
	sub := p.IPs[0].Subnet
	return object{"id": r.ID, "tenant_id": r.Project, "port_id": p.ID, "network_id": p.Network, "subnet_id": sub, "subnet_ids": []string{sub}}
}
