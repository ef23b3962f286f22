package simcloud

import (
	"cmp"
	"slices"

	"github.com/google/uuid"
)

const ownerOctavia = "Octavia"

type balancer struct {
	lbPart
	Provider      string
	Network, Port string
	VIP           fixedIP
	// Stuck is a balancer that came with listeners. Zed's amphora drivers accept such a tree, then fail
	// before their first step, so that it stays PENDING_CREATE and can't be deleted.
	Stuck bool
}

func (b *balancer) charge() (string, amounts) { return b.chargeOne("Load Balancer") }

func (s *state) balancerAPI() lbCollection[*balancer] {
	return lbCollection[*balancer]{
		state: s, table: s.balancers, path: "/loadbalancers", noun: "loadbalancer", title: "Load Balancer",
		filters: []string{"description", "provider", "vip_address", "vip_port_id", "vip_subnet_id", "vip_network_id"},
		view:    s.balancerView, create: s.createBalancer, update: updateBalancer, remove: s.removeBalancer,
	}
}

func (s *state) balancerView(b *balancer) object {
	return b.viewWith(object{
		"vip_address": b.VIP.Address, "vip_subnet_id": b.VIP.Subnet, "vip_network_id": b.Network, "vip_port_id": b.Port,
		"listeners": references(s.listeners.where("balancer", b.ID)...), "pools": references(s.lbPools.where("balancer", b.ID)...),
		"provider": b.Provider, "additional_vips": []object{}, "flavor_id": nil, "vip_qos_policy_id": nil, "availability_zone": nil,
	})
}

func (s *state) createBalancer(c *call) (*balancer, error) {
	in, err := decode[struct {
		lbDescribed
		Project   string         `json:"project_id"`
		Subnet    string         `json:"vip_subnet_id"`
		Provider  string         `json:"provider"`
		Listeners []listenerTree `json:"listeners"`
	}](c, "loadbalancer")
	id := uuid.NewString()
	b := &balancer{
		lbPart:   lbPart{ID: id, Balancer: id, Project: cmp.Or(in.Project, c.project), Created: s.now},
		Provider: cmp.Or(in.Provider, lbProviders[0]), Stuck: len(in.Listeners) > 0,
	}
	sub, unknownSubnet := s.balancerSubnet(c, in.Subnet)
	switch {
	case err != nil:
		return nil, err
	case !c.reaches(b.Project):
		return nil, errPolicy
	case in.Subnet == "":
		return nil, validationFailure("VIP must contain one of: vip_port_id, vip_network_id, vip_subnet_id.")
	case unknownSubnet != nil:
		return nil, unknownSubnet
	case !slices.Contains(lbProviders, b.Provider):
		return nil, badRequest("Provider '%s' is not enabled.", b.Provider)
	}
	tree, err := s.planTree(c, b, sub, in.Listeners)
	if err := cmp.Or(err, in.label(&b.lbPart), s.checkBalancerQuota(b.Project, "Load Balancer", 1), s.checkTreeQuota(b.Project, tree)); err != nil {
		return nil, err
	}
	if err := s.plugVIP(b, sub); err != nil {
		return nil, err
	}
	s.plant(tree)
	return b, nil
}

func (s *state) balancerSubnet(c *call, id string) (*subnet, error) {
	sub, err := s.subnetAPI().find(c, id)
	if err != nil {
		return nil, badRequest("Subnet %s not found.", id)
	}
	return sub, nil
}

// plugVIP makes the balancer's port in its own project, so that a floating IP can be put on it.
func (s *state) plugVIP(b *balancer, sub *subnet) error {
	if err := s.checkNetworkQuota(b.Project, "port", 1); err != nil {
		return err
	}
	ips, err := s.allocate(sub.Network, fixedIP{Subnet: sub.ID})
	if err != nil {
		return err
	}
	p := &port{
		standard: s.newStandard(b.Project), Network: sub.Network, IPs: ips, Groups: []string{s.ensureDefaultGroup(b.Project)},
		Device: "lb-" + b.ID, Owner: ownerOctavia, AdminDown: true,
	}
	p.Name = "octavia-lb-" + b.ID
	s.ports.put(p)
	b.Network, b.Port, b.VIP = p.Network, p.ID, ips[0]
	return nil
}

func updateBalancer(c *call, b *balancer) (*balancer, error) {
	in, err := decode[lbDescribed](c, "loadbalancer")
	changed := *b
	return &changed, cmp.Or(err, in.label(&changed.lbPart))
}

func (s *state) removeBalancer(c *call, b *balancer) error {
	if !c.flag("cascade") && s.listeners.count("balancer", b.ID)+s.lbPools.count("balancer", b.ID) > 0 {
		return validationFailure("Cannot delete Load Balancer %s - it has children", b.ID)
	}
	if b.Status == lbError {
		return nil
	}
	return s.mutable(&b.lbPart)
}
