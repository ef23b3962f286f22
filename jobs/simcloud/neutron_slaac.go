package simcloud

import (
	"net"
	"net/netip"
	"slices"
)

const (
	slaac     = "slaac"
	slaacBits = 64
)

// autoAddress is the one that SLAAC makes of a port's MAC address.
func autoAddress(sub *subnet, p *port) fixedIP {
	mac, _ := net.ParseMAC(p.mac())
	raw := sub.CIDR.Addr().As16()
	copy(raw[slaacBits/8:], []byte{mac[0] ^ 2, mac[1], mac[2], 0xff, 0xfe, mac[3], mac[4], mac[5]})
	return fixedIP{sub.ID, netip.AddrFrom16(raw)}
}

// autoconfigure gives a port an address in each SLAAC subnet of its network, asked or not.
func (s *state) autoconfigure(p *port) {
	for _, sub := range s.subnets.where("network_id", p.Network) {
		if sub.SLAAC {
			p.IPs = append(p.IPs, autoAddress(sub, p))
		}
	}
}

// giveAutoAddresses is for the ports that are older than a subnet.
func (s *state) giveAutoAddresses(sub *subnet) {
	for _, p := range s.ports.where("network_id", sub.Network) {
		if sub.SLAAC && !p.isInterface() {
			p.IPs = append(p.IPs, autoAddress(sub, p))
			s.portAPI().revise(p)
		}
	}
}

// takeAutoAddresses empties a subnet, unless a port has an address there that SLAAC did not give.
func (s *state) takeAutoAddresses(sub *subnet) (empty bool) {
	ports := s.ports.where("subnet_id", sub.ID)
	if slices.ContainsFunc(ports, func(p *port) bool { return !sub.SLAAC || p.isInterface() }) {
		return false
	}
	for _, p := range ports {
		p.IPs = slices.DeleteFunc(p.IPs, func(ip fixedIP) bool { return ip.Subnet == sub.ID })
		s.portAPI().revise(p)
	}
	return true
}
