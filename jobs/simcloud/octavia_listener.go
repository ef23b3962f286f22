package simcloud

import (
	"cmp"
	"net/netip"
)

type listener struct {
	lbPart
	Protocol string
	Port     int
	Pool     string
	CIDRs    []netip.Prefix
	// The timeouts are in milliseconds; nil is the default.
	ClientData, MemberConnect, MemberData *int
	// Active and Total count connections. Both are 0 while there are no statistics.
	Active, Total int
}

func (l *listener) charge() (string, amounts) { return l.chargeOne("Listener") }

func (l *listener) view() object {
	return l.viewWith(object{
		"protocol": l.Protocol, "protocol_port": l.Port, "default_pool_id": nullable(l.Pool), "allowed_cidrs": l.CIDRs,
		"loadbalancers": []object{{"id": l.Balancer}}, "connection_limit": -1, "insert_headers": object{}, "l7policies": []object{},
		"timeout_client_data": orDefault(l.ClientData, 50_000), "timeout_member_data": orDefault(l.MemberData, 50_000),
		"timeout_member_connect": orDefault(l.MemberConnect, 5000), "timeout_tcp_inspect": 0,
	})
}

func (s *state) listenerAPI() lbCollection[*listener] {
	return lbCollection[*listener]{
		state: s, table: s.listeners, path: "/listeners", noun: "listener", title: "Listener",
		filters: []string{"description", "protocol", "protocol_port", "default_pool_id", "loadbalancer_id", "load_balancer_id"},
		view:    (*listener).view, create: s.createListener, update: s.updateListener,
	}
}

// listenerSettings is what both a create and an update may set.
type listenerSettings struct {
	lbDescribed
	CIDRs         optional[[]string] `json:"allowed_cidrs"`
	ClientData    optional[*int]     `json:"timeout_client_data"`
	MemberConnect optional[*int]     `json:"timeout_member_connect"`
	MemberData    optional[*int]     `json:"timeout_member_data"`
}

type listenerInput struct {
	listenerSettings
	Protocol string `json:"protocol"`
	Port     int    `json:"protocol_port"`
}

func (in *listenerSettings) set(l *listener, vip netip.Addr) error {
	const maxTimeout = 24 * 24 * 60 * 60 * 1000
	if in.CIDRs.given {
		l.CIDRs = nil
	}
	for _, text := range in.CIDRs.value {
		cidr, err := netip.ParsePrefix(text)
		if err != nil {
			return invalidAttribute("allowed_cidrs", text, "Value should be IPv4 or IPv6 CIDR format")
		}
		if cidr.Addr().Is4() != vip.Is4() {
			return validationFailure("CIDR %s IP version incompatible with VIP %s IP version.", cidr, vip)
		}
		l.CIDRs = append(l.CIDRs, cidr.Masked())
	}
	in.ClientData.assign(&l.ClientData)
	in.MemberConnect.assign(&l.MemberConnect)
	in.MemberData.assign(&l.MemberData)
	return cmp.Or(
		in.label(&l.lbPart), between("timeout_client_data", orDefault(l.ClientData, 0), 0, maxTimeout),
		between("timeout_member_connect", orDefault(l.MemberConnect, 0), 0, maxTimeout),
		between("timeout_member_data", orDefault(l.MemberData, 0), 0, maxTimeout),
	)
}

func (in *listenerInput) listener(part lbPart, vip netip.Addr, siblings []*listener) (*listener, error) {
	l := &listener{lbPart: part, Protocol: in.Protocol, Port: in.Port}
	err := cmp.Or(oneOf("protocol", l.Protocol, "HTTP", "HTTPS", "TCP", "UDP"), between("protocol_port", l.Port, 1, 65535), in.set(l, vip))
	for _, other := range siblings {
		if err == nil && other.Port == l.Port && (other.Protocol == "UDP") == (l.Protocol == "UDP") {
			err = conflict("Another Listener on this Load Balancer is already using protocol %s and protocol_port %d", other.Protocol, l.Port)
		}
	}
	return l, err
}

func (s *state) createListener(c *call) (*listener, error) {
	in, err := decode[struct {
		listenerInput
		Balancer string `json:"loadbalancer_id"`
		Pool     string `json:"default_pool_id"`
	}](c, "listener")
	b, missing := s.balancerAPI().find(c, in.Balancer)
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	l, err := in.listener(b.child(s.now), b.VIP.Address, s.listeners.where("balancer", b.ID))
	return l, cmp.Or(s.mutable(&l.lbPart), err, s.usePool(l, in.Pool), s.checkBalancerQuota(b.Project, "Listener", 1))
}

func (s *state) updateListener(c *call, l *listener) (*listener, error) {
	in, err := decode[struct {
		listenerSettings
		Pool optional[string] `json:"default_pool_id"`
	}](c, "listener")
	b, _ := s.balancers.get(l.Balancer)
	changed := *l
	in.Pool.assign(&changed.Pool)
	return &changed, cmp.Or(err, in.set(&changed, b.VIP.Address), s.usePool(&changed, changed.Pool))
}

// usePool makes a pool of the same balancer the listener's default, or none.
func (s *state) usePool(l *listener, id string) error {
	if l.Pool = id; id == "" {
		return nil
	}
	p, ok := s.lbPools.get(id)
	if !ok || p.Balancer != l.Balancer {
		return notFound("Pool %s not found.", id)
	}
	return p.fits(l)
}
