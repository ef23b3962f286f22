package simcloud

import (
	"cmp"
	"net/netip"
	"slices"
)

type member struct {
	lbPart
	Pool, Subnet string
	Address      netip.Addr
	Port, Weight int
	// Monitored is whether its pool had a monitor when it joined. No packet flows, so it then passes its checks.
	Monitored bool
}

func (m *member) charge() (string, amounts) { return m.chargeOne("Member") }
func (m *member) terms() []term             { return append(m.lbPart.terms(), term{"pool", m.Pool}) }
func (m *member) same(other *member) bool   { return m.Address == other.Address && m.Port == other.Port }

func (m *member) view() object {
	view := m.viewWith(object{
		"address": m.Address, "protocol_port": m.Port, "subnet_id": nullable(m.Subnet), "weight": m.Weight, "backup": false,
		"monitor_address": nil, "monitor_port": nil, "operating_status": "NO_MONITOR",
	})
	if m.Monitored {
		view["operating_status"] = "ONLINE"
	}
	delete(view, "description")
	return view
}

func (s *state) memberAPI() lbCollection[*member] {
	return lbCollection[*member]{
		state: s, table: s.members, path: "/pools/{pool}/members", noun: "member", title: "Member",
		filters: []string{"address", "protocol_port", "subnet_id", "weight"},
		within: func(c *call) (func(*member) bool, error) {
			p, err := s.lbPoolAPI().find(c, c.PathValue("pool"))
			return func(m *member) bool { return m.Pool == p.ID }, err
		},
		view: (*member).view, create: s.createMember, update: updateMember,
	}
}

// memberSettings is what both a create and an update may set.
type memberSettings struct {
	lbLabels
	Weight *int `json:"weight"`
}

type memberInput struct {
	memberSettings
	Address string `json:"address"`
	Port    int    `json:"protocol_port"`
	Subnet  string `json:"subnet_id"`
}

func (in *memberSettings) set(m *member) error {
	m.Weight = orDefault(in.Weight, m.Weight)
	return cmp.Or(in.label(&m.lbPart), between("weight", m.Weight, 0, 256))
}

// planMembers builds members that must differ from each other and from their siblings.
func (s *state) planMembers(c *call, p *lbPool, inputs []memberInput, siblings []*member) (members []*member, err error) {
	for _, in := range inputs {
		m := &member{lbPart: p.child(s.now), Pool: p.ID, Subnet: in.Subnet, Port: in.Port, Weight: 1, Monitored: s.monitors.count("pool", p.ID) > 0}
		if m.Address, err = netip.ParseAddr(in.Address); err != nil {
			return nil, invalidAttribute("address", in.Address, "Value should be IPv4 or IPv6 format")
		}
		if in.Subnet != "" {
			_, err = s.balancerSubnet(c, in.Subnet)
		}
		if err := cmp.Or(between("protocol_port", m.Port, 1, 65535), in.set(m), err); err != nil {
			return nil, err
		}
		if slices.ContainsFunc(siblings, m.same) || slices.ContainsFunc(members, m.same) {
			return nil, conflict("Another member on this pool is already using ip %s on protocol_port %d", m.Address, m.Port)
		}
		members = append(members, m)
	}
	return members, nil
}

func (s *state) createMember(c *call) (*member, error) {
	in, err := decode[memberInput](c, "member")
	p, missing := s.lbPoolAPI().find(c, c.PathValue("pool"))
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	members, err := s.planMembers(c, p, []memberInput{in}, s.members.where("pool", p.ID))
	if err := cmp.Or(s.mutable(&p.lbPart), err, s.checkBalancerQuota(p.Project, "Member", 1)); err != nil {
		return nil, err
	}
	return members[0], nil
}

func updateMember(c *call, m *member) (*member, error) {
	in, err := decode[memberSettings](c, "member")
	changed := *m
	return &changed, cmp.Or(err, in.set(&changed))
}

// replaceMembers makes a pool's members those of the call. One whose address and port stay keeps its ID.
func (s *state) replaceMembers(c *call) (any, error) {
	in, err := decode[[]memberInput](c, "members")
	p, missing := s.lbPoolAPI().find(c, c.PathValue("pool"))
	if err := cmp.Or(err, missing); err != nil {
		return nil, err
	}
	wanted, err := s.planMembers(c, p, in, nil)
	old := s.members.where("pool", p.ID)
	if c.flag("additive_only") {
		old = slices.DeleteFunc(old, func(m *member) bool { return !slices.ContainsFunc(wanted, m.same) })
	}
	if err := cmp.Or(err, s.mutable(&p.lbPart), s.checkBalancerQuota(p.Project, "Member", len(wanted)-len(old))); err != nil {
		return nil, err
	}
	for _, m := range old {
		m.Status, m.Updated = pendingDelete, s.now
		if i := slices.IndexFunc(wanted, m.same); i >= 0 {
			m.Status, wanted[i] = pendingUpdate, m
			_ = in[i].set(m) // checked above
		}
	}
	putAll(s.members, slices.Concat(old, wanted))
	s.reload(&p.lbPart)
	return nil, nil
}
