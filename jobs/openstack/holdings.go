package openstack

import (
	"context"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// stock is the project's lists as the cloud gives them.
type stock struct {
	*Region
	neutron map[collection][]neutronObject
	rules   []neutronRule
	servers []novaServer
	volumes []cinderVolume
}

// Holdings reads all that the project has, or fails: a part would make links look missing.
func (r *Region) Holdings(ctx context.Context, inventory *infra.Inventory) (*infra.Holdings, error) {
	s := &stock{Region: r, neutron: map[collection][]neutronObject{}}
	if err := s.read(ctx, inventory); err != nil {
		return nil, err
	}
	held := &infra.Holdings{Networks: s.heldNetworks(), Groups: s.heldGroups()}
	return held, s.addMachines(ctx, held)
}

func (s *stock) read(ctx context.Context, inventory *infra.Inventory) (err error) {
	if !inventory.Lacks(infra.Networking) {
		if err := s.readNeutron(ctx, inventory); err != nil {
			return err
		}
	}
	if !inventory.Lacks(infra.Compute) {
		if s.servers, err = list[novaServer](ctx, s.Region, infra.Compute, "servers/detail", "servers", nil); err != nil {
			return err
		}
	}
	if !inventory.Lacks(infra.Storage) {
		s.volumes, err = list[cinderVolume](ctx, s.Region, infra.Storage, "volumes/detail", "volumes", nil)
	}
	return err
}

func (s *stock) readNeutron(ctx context.Context, inventory *infra.Inventory) (err error) {
	if !inventory.Knows(infra.Networking) {
		return unread(infra.Networking)
	}
	own := url.Values{"project_id": {s.ProjectID}}
	wanted := []collection{subnets, ports, securityGroups}
	if inventory.Routers {
		wanted = append(wanted, routers, floatingIPs)
	}
	for _, c := range wanted {
		listed, err := c.list(ctx, s.Region, own)
		if err != nil {
			return err
		}
		s.neutron[c] = matching(listed, projectOf, s.ProjectID)
	}
	if s.neutron[networks], err = networks.list(ctx, s.Region, nil); err != nil {
		return err
	}
	s.rules, err = listRules(ctx, s.Region, own)
	return err
}

func held(id, name, marker string) infra.Held {
	if !infra.IsMarker(marker) {
		marker = ""
	}
	return infra.Held{ID: id, Name: infra.Clip(tidy(name)), Marker: marker}
}

func (s *stock) heldNetworks() (all []infra.HeldNetwork) {
	for _, n := range s.neutron[networks] {
		plugged := matching(s.neutron[ports], networkOf, n.ID)
		hasServers := slices.ContainsFunc(s.servers, func(server novaServer) bool { return len(matching(plugged, deviceOf, server.ID)) > 0 })
		if own := n.ProjectID == s.ProjectID && !n.External; !own && !hasServers {
			continue
		}
		network := infra.HeldNetwork{Held: held(n.ID, n.Name, n.Description), Foreign: n.ProjectID != s.ProjectID, BorrowOnly: n.borrowOnly(s.Region)}
		if network.Foreign && !n.Shared {
			network.Obstacle = "it belongs to another project, which does not share it"
		}
		if network.BorrowOnly == "" {
			network.BorrowOnly = s.describe(&network, interfaces(plugged))
		}
		all = append(all, network)
	}
	return all
}

// describe fills in the network's subnet and router, or says why no spec can describe them.
func (s *stock) describe(network *infra.HeldNetwork, links []neutronObject) string {
	subnet := matching(s.neutron[subnets], networkOf, network.ID)
	if len(subnet) != 1 {
		return "its subnet belongs to another project"
	}
	network.CIDR, network.DNS = subnet[0].CIDR, subnet[0].DNS
	if len(links) == 0 {
		return ""
	}
	router := matching(s.neutron[routers], idOf, links[0].DeviceID)
	switch {
	case len(links) > 1:
		return "it has several links to routers"
	case len(router) == 0:
		return "its router belongs to another project"
	case router[0].Gateway.NetworkID == "":
		return "its router has no gateway to the outside"
	}
	network.Gateway = router[0].Gateway.NetworkID
	network.SharedRouter = len(interfaces(matching(s.neutron[ports], deviceOf, router[0].ID))) > 1
	return ""
}

func (s *stock) heldGroups() (all []infra.HeldGroup) {
	for _, n := range s.neutron[securityGroups] {
		group := infra.HeldGroup{Held: held(n.ID, n.Name, n.Description), Default: n.Name == "default"}
		for _, listed := range s.rules {
			if listed.Group != n.ID {
				continue
			}
			if rule, ok := listed.held(); !ok {
				group.OddRules++
			} else if !slices.Contains(group.Rules, rule) {
				group.Rules = append(group.Rules, rule)
			}
		}
		all = append(all, group)
	}
	return all
}
