package simcloud

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A nic asks for a port: one that exists, or one that Nova makes on a network.
type nic struct {
	Port    string `json:"port"`
	Network string `json:"uuid"`
}

// planNICs checks the networks and groups that a new server asks for, and notes them on it.
func (s *state) planNICs(c *call, v *server, in serverInput) error {
	if string(in.Networks) == `"none"` {
		return nil
	}
	if err := json.Unmarshal(in.Networks, &v.NICs); err != nil || len(v.NICs) == 0 {
		return badRequest("Unable to automatically allocate a network for project %s", v.Project)
	}
	for _, n := range v.NICs {
		if err := s.checkNIC(c, n); err != nil {
			return err
		}
	}
	for _, want := range in.Groups {
		groups := s.groups.all()
		i := slices.IndexFunc(groups, func(g *group) bool {
			return g.Project == v.Project && (g.ID == want.Name || g.Name == want.Name)
		})
		if i < 0 {
			return badRequest("Security group %s not found.", want.Name)
		}
		v.Groups = append(v.Groups, groups[i].ID)
	}
	return nil
}

func (s *state) checkNIC(c *call, n nic) error {
	if n.Port == "" {
		if _, err := s.networkAPI().find(c, n.Network); err != nil {
			return badRequest("Network %s could not be found.", n.Network)
		}
		if s.subnets.count("network_id", n.Network) == 0 {
			return badRequest("Network %s requires a subnet in order to boot instances on.", n.Network)
		}
		if s.checkNetworkQuota(c.project, "port", 1) != nil {
			return forbidden("The number of defined ports is over the limit")
		}
		return nil
	}
	p, err := s.portAPI().find(c, n.Port)
	switch {
	case err != nil:
		return badRequest("Port id %s could not be found.", n.Port)
	case p.Device != "":
		return conflict("Port %s is still in use.", p.ID)
	case len(p.IPs) == 0:
		return badRequest("Port %s requires a FixedIP in order to be used.", p.ID)
	}
	return nil
}

// plug binds a server's ports. That happens some time after the create was accepted, so two servers
// can be accepted for one port, and the second then fails here.
func (s *state) plug(v *server) error {
	for _, n := range v.NICs {
		p, err := s.portFor(v, n)
		if err != nil {
			return err
		}
		s.bind(p, v)
	}
	return nil
}

func (s *state) bind(p *port, v *server) {
	p.Device, p.Owner, p.Active = v.ID, "compute:"+v.Zone, true
	s.portAPI().revise(p)
}

func (s *state) portFor(v *server, n nic) (*port, error) {
	if n.Port != "" {
		p, ok := s.ports.get(n.Port)
		if !ok || p.Device != "" || p.Project != v.Project {
			return nil, fmt.Errorf("port %s is gone, in use or another project's", n.Port)
		}
		return p, nil
	}
	ips, err := s.allocate(n.Network, fixedIP{})
	if err != nil || ips == nil {
		return nil, fmt.Errorf("network %s is gone or full", n.Network)
	}
	p := &port{standard: s.newStandard(v.Project), Network: n.Network, IPs: ips, Groups: v.Groups, MadeByNova: true}
	s.autoconfigure(p)
	if p.Groups == nil {
		p.Groups = []string{s.ensureDefaultGroup(v.Project)}
	}
	for _, id := range p.Groups {
		if _, ok := s.groups.get(id); !ok {
			return nil, fmt.Errorf("security group %s is gone", id)
		}
	}
	return p, nil
}

// unplug frees the ports that a server was given, and deletes those that were made for it. Like Nova,
// it frees a given port even if another server has it.
func (s *state) unplug(v *server) {
	plugged := s.ports.where("device_id", v.ID)
	for _, n := range v.NICs {
		if p, ok := s.ports.get(n.Port); ok && p.Device != v.ID && v.Placed {
			plugged = append(plugged, p)
		}
	}
	for _, p := range plugged {
		s.finishUnplug(p)
	}
}
