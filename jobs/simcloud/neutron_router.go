package simcloud

import "strings"

const (
	ownerInterface  = "network:router_interface"
	ownerGateway    = "network:router_gateway"
	ownerFloatingIP = "network:floatingip"
)

type router struct {
	standard
	AdminDown   bool
	GatewayPort string
}

func (r *router) terms() []term             { return r.termsWith() }
func (r *router) charge() (string, amounts) { return r.chargeOne("router") }

func (s *state) routerAPI() collection[*router] {
	return collection[*router]{
		state: s, table: s.routers, filters: []string{"name", "status", "admin_state_up"},
		missing: refusal{kind: "RouterNotFound", message: "Router %s could not be found"},
		view:    s.routerView, create: s.createRouter, update: s.updateRouter, remove: s.removeRouter,
	}
}

func (s *state) routerView(r *router) object {
	var gateway any
	if p, ok := s.ports.get(r.GatewayPort); ok {
		gateway = object{"network_id": p.Network, "enable_snat": true, "external_fixed_ips": p.IPs}
	}
	return r.viewWith(object{
		"status": "ACTIVE", "admin_state_up": !r.AdminDown, "external_gateway_info": gateway, "routes": []object{},
		"availability_zones": []string{}, "availability_zone_hints": []string{}, "flavor_id": nil,
	})
}

type gatewayInput struct {
	Network string `json:"network_id"`
	SNAT    *bool  `json:"enable_snat"`
}

func (s *state) createRouter(c *call) (*router, error) {
	in, err := decode[struct {
		standardInput
		AdminStateUp *bool        `json:"admin_state_up"`
		Gateway      gatewayInput `json:"external_gateway_info"`
	}](c, "router")
	if err != nil {
		return nil, err
	}
	r := &router{AdminDown: isFalse(in.AdminStateUp)}
	if r.standard, err = s.admit(c, "router", in.standardInput); err != nil {
		return nil, err
	}
	return r, s.setGateway(c, r, in.Gateway)
}

func (s *state) updateRouter(c *call, r *router) error {
	in, err := decode[struct {
		labels
		Gateway optional[gatewayInput] `json:"external_gateway_info"`
	}](c, "router")
	if err == nil {
		err = in.check()
	}
	if err == nil && in.Gateway.given {
		err = s.setGateway(c, r, in.Gateway.value)
	}
	if err == nil {
		in.apply(&r.standard)
	}
	return err
}

func (s *state) setGateway(c *call, r *router, in gatewayInput) error {
	switch {
	case in.SNAT != nil && !*in.SNAT:
		return disallowed("create_router:external_gateway_info:enable_snat")
	case in.Network == s.gatewayNetwork(r):
		return nil
	case s.floatingIPs.count("router_id", r.ID) > 0:
		return conflict("Gateway cannot be updated for router %s, since a gateway to external network %s is required "+
			"by one or more floating IPs.", r.ID, s.gatewayNetwork(r)).as("RouterExternalGatewayInUseByFloatingIp")
	}
	var gateway string
	if in.Network != "" {
		p, err := s.externalPort(c, "router", in.Network, ownerGateway, r.ID)
		if err != nil {
			return err
		}
		gateway = p.ID
	}
	s.ports.delete(r.GatewayPort)
	r.GatewayPort = gateway
	return nil
}

// gatewayNetwork is the external network that a router leads to, if any.
func (s *state) gatewayNetwork(r *router) string {
	if p, ok := s.ports.get(r.GatewayPort); ok {
		return p.Network
	}
	return ""
}

// externalPort takes an address on an external network. The port is in no project, so only an admin
// sees it and nobody is charged for it.
func (s *state) externalPort(c *call, noun, networkID, owner, device string) (*port, error) {
	n, err := s.networkAPI().find(c, networkID)
	if err != nil {
		return nil, err
	}
	if !n.External {
		return nil, badRequest("Bad %s request: Network %s is not an external network.", noun, n.ID).as("BadRequest")
	}
	p := &port{standard: s.newStandard(""), Network: n.ID, Owner: owner, Device: device}
	if p.IPs, err = s.allocate(n.ID, fixedIP{}); err != nil {
		return nil, err
	}
	s.ports.put(p)
	return p, nil
}

func (s *state) removeRouter(r *router) error {
	if ports := s.interfaces(r); len(ports) > 0 {
		return conflict("Router %s has ports still attached: %s", r.ID, strings.Join(mapped(ports, (*port).key), ",")).as("RouterInUse")
	}
	s.ports.delete(r.GatewayPort)
	s.routers.delete(r.ID)
	return nil
}
