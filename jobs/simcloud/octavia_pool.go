package simcloud

import (
	"cmp"
	"slices"
)

type lbPool struct {
	lbPart
	Protocol, Algorithm string
	Persistence         *persistence
}

type persistence struct {
	Type   string `json:"type"`
	Cookie string `json:"cookie_name"`
}

func (p *lbPool) charge() (string, amounts) { return p.chargeOne("Pool") }

func (s *state) lbPoolAPI() lbCollection[*lbPool] {
	return lbCollection[*lbPool]{
		state: s, table: s.lbPools, path: "/pools", noun: "pool", title: "Pool",
		filters: []string{"description", "protocol", "lb_algorithm", "loadbalancer_id", "load_balancer_id"},
		view:    s.lbPoolView, create: s.createLBPool, update: updateLBPool,
	}
}

func (s *state) lbPoolView(p *lbPool) object {
	listeners := slices.DeleteFunc(s.listeners.where("balancer", p.Balancer), func(l *listener) bool { return l.Pool != p.ID })
	view := p.viewWith(object{
		"protocol": p.Protocol, "lb_algorithm": p.Algorithm, "session_persistence": nil, "tls_enabled": false,
		"loadbalancers": []object{{"id": p.Balancer}}, "listeners": references(listeners...), "members": references(s.members.where("pool", p.ID)...),
	})
	if p.Persistence != nil {
		view["session_persistence"] = object{
			"type": p.Persistence.Type, "cookie_name": nullable(p.Persistence.Cookie), "persistence_timeout": nil, "persistence_granularity": nil,
		}
	}
	for _, m := range s.monitors.where("pool", p.ID) {
		view["healthmonitor_id"] = m.ID
	}
	return view
}

// lbPoolSettings is what both a create and an update may set.
type lbPoolSettings struct {
	lbDescribed
	Algorithm   optional[string]       `json:"lb_algorithm"`
	Persistence optional[*persistence] `json:"session_persistence"`
}

type lbPoolInput struct {
	lbPoolSettings
	Protocol string `json:"protocol"`
}

func (in *lbPoolSettings) set(p *lbPool) error {
	in.Algorithm.assign(&p.Algorithm)
	in.Persistence.assign(&p.Persistence)
	err := cmp.Or(in.label(&p.lbPart), oneOf("lb_algorithm", p.Algorithm, "ROUND_ROBIN", "LEAST_CONNECTIONS", "SOURCE_IP"))
	switch sticky := p.Persistence; {
	case err != nil || sticky == nil:
		return err
	case sticky.Type == "APP_COOKIE" && sticky.Cookie == "":
		return validationFailure(`Field "cookie_name" must be specified when using the "APP_COOKIE" session persistence type.`)
	case sticky.Type != "APP_COOKIE" && sticky.Cookie != "":
		return validationFailure(`Field "cookie_name" can only be specified with session persistence of type "APP_COOKIE".`)
	case p.Protocol == "UDP":
		return oneOf("type", sticky.Type, "SOURCE_IP")
	default:
		return oneOf("type", sticky.Type, "SOURCE_IP", "HTTP_COOKIE", "APP_COOKIE")
	}
}

// pool builds a pool for a listener, or for none.
func (in *lbPoolInput) pool(part lbPart, l *listener) (*lbPool, error) {
	p := &lbPool{lbPart: part, Protocol: in.Protocol}
	err := cmp.Or(oneOf("protocol", p.Protocol, "HTTP", "HTTPS", "PROXY", "TCP", "UDP"), in.set(p))
	if err == nil && l != nil {
		err = p.fits(l)
	}
	return p, err
}

func (p *lbPool) fits(l *listener) error {
	fitting := map[string][]string{
		"HTTP": {"HTTP", "PROXY"}, "HTTPS": {"HTTPS", "PROXY", "TCP"}, "TCP": {"HTTP", "HTTPS", "PROXY", "TCP"}, "UDP": {"UDP"},
	}
	if !slices.Contains(fitting[l.Protocol], p.Protocol) {
		return validationFailure("The pool protocol '%s' is invalid while the listener protocol is '%s'.", p.Protocol, l.Protocol)
	}
	return nil
}

func (s *state) createLBPool(c *call) (*lbPool, error) {
	in, err := decode[struct {
		lbPoolInput
		Balancer string `json:"loadbalancer_id"`
		Listener string `json:"listener_id"`
	}](c, "pool")
	var l *listener
	switch {
	case err != nil:
	case in.Listener != "":
		if l, err = s.listenerAPI().find(c, in.Listener); err == nil {
			in.Balancer = l.Balancer
		}
	case in.Balancer == "":
		err = validationFailure("Must provide at least one of: loadbalancer_id, listener_id")
	}
	b, missing := s.balancerAPI().find(c, in.Balancer)
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	p, err := in.pool(b.child(s.now), l)
	if err == nil && l != nil && l.Pool != "" {
		err = conflict("This listener already has a default pool")
	}
	if err = cmp.Or(err, s.checkBalancerQuota(b.Project, "Pool", 1), s.mutable(&p.lbPart)); err == nil && l != nil {
		l.Pool, l.Status = p.ID, pendingUpdate
		s.listeners.put(l)
	}
	return p, err
}

func updateLBPool(c *call, p *lbPool) (*lbPool, error) {
	in, err := decode[lbPoolSettings](c, "pool")
	changed := *p
	return &changed, cmp.Or(err, in.set(&changed))
}
