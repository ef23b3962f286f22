package intake

import (
	"cmp"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// A spec must name an image, and a volume need not remember one.
const unknownImage = "unknown"

func (t *translation) serverSpec(c *Candidate, held infra.HeldServer, all *infra.Holdings, inventory *infra.Inventory) spec.Spec {
	s := &spec.Server{Flavor: held.Flavor, Image: cmp.Or(held.Image, unknownImage), Zone: held.Zone, BootDiskGB: held.BootDiskGB}
	if image, err := inventory.Image(held.Image); err != nil {
		c.note("Its image is not on offer, so it cannot be rebuilt until its spec names another.")
	} else if _, err := inventory.Image(image.Name); err == nil {
		s.Image = image.Name
	}
	if s.SSHKey, _ = spec.ParseSSHKey(held.PublicKey); s.SSHKey == "" && held.KeyName != "" {
		c.note("Slipway cannot read its key pair %s, which is left alone.", held.KeyName)
	}
	t.plugIn(c, s, held.Ports, all.Groups)
	for _, volume := range all.Volumes {
		if !slices.Equal(volume.Servers, []string{held.ID}) {
			continue
		}
		if name := t.link(c, volume.ID); name != "" {
			s.Volumes = append(s.Volumes, name)
		} else {
			c.note("Its volume %s cannot be this team's, and stays attached.", cmp.Or(volume.Name, volume.ID))
		}
	}
	slices.Sort(s.Volumes)
	return s
}

// plugIn describes one port: of those on a network that the team can name, one with a public address if any has.
func (t *translation) plugIn(c *Candidate, s *spec.Server, ports []infra.HeldPort, groups []infra.HeldGroup) {
	usable := slices.DeleteFunc(slices.Clone(ports), func(port infra.HeldPort) bool { return t.nameOf(port.Network) == "" })
	switch {
	case len(ports) == 0:
		c.Obstacle = "it is on no network, and a server's spec must name one"
		return
	case len(usable) == 0:
		c.Obstacle = "its network belongs to another team or project"
		return
	case len(ports) > 1:
		c.note("It has %d ports. Its spec describes one, and the others are left alone.", len(ports))
	}
	port := usable[max(0, slices.IndexFunc(usable, func(port infra.HeldPort) bool { return port.PublicIP }))]
	s.Network = t.link(c, port.Network)
	// Of ports that a spec cannot tell apart, the first is the one that gets adopted.
	port = usable[slices.IndexFunc(usable, func(other infra.HeldPort) bool {
		return other.Network == port.Network && slices.Equal(slices.Sorted(slices.Values(other.Groups)), slices.Sorted(slices.Values(port.Groups)))
	})]
	if s.PublicIP = port.PublicIP; s.PublicIP && t.unrouted(port.Network) {
		s.PublicIP = false
		c.note("Its public address is left alone, since the spec of %s has no router.", s.Network)
	}
	if slices.ContainsFunc(groups, func(g infra.HeldGroup) bool { return g.Default && slices.Equal(port.Groups, []string{g.ID}) }) {
		return // which is what naming none means
	}
	for _, id := range port.Groups {
		name := t.link(c, id)
		if name == "" {
			c.Obstacle = "its security group " + id + " belongs to another team or project"
		}
		s.SecurityGroups = append(s.SecurityGroups, name)
	}
	slices.Sort(s.SecurityGroups)
}

func (t *translation) unrouted(networkID string) bool {
	var s spec.Spec
	if resource := t.team[networkID]; resource != nil {
		s = resource.Spec
	} else {
		s = t.byID[networkID].Spec
	}
	network, ok := s.(*spec.Network)
	return ok && network.Routed != nil && !*network.Routed
}
