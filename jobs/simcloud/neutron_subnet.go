package simcloud

import (
	"cmp"
	"net/netip"
	"slices"
)

type subnet struct {
	standard
	Network   string
	CIDR      netip.Prefix
	Gateway   netip.Addr // zero if it has none
	Pools     []pool
	DHCP      bool
	SLAAC     bool `json:",omitempty"`
	DNS       []string
	LastGiven netip.Addr // where the search for a free address goes on
}

func (n *subnet) terms() []term             { return n.termsWith(term{"network_id", n.Network}) }
func (n *subnet) charge() (string, amounts) { return n.chargeOne("subnet") }

func (n *subnet) view() object {
	var gateway, mode any
	if n.SLAAC {
		mode = slaac
	}
	if n.Gateway.IsValid() {
		gateway = n.Gateway
	}
	return n.viewWith(object{
		"network_id": n.Network, "cidr": n.CIDR, "ip_version": ipVersion(n.CIDR.Addr()), "gateway_ip": gateway,
		"allocation_pools": list(n.Pools), "enable_dhcp": n.DHCP, "dns_nameservers": list(n.DNS),
		"host_routes": []object{}, "service_types": []string{},
		"subnetpool_id": nil, "ipv6_ra_mode": mode, "ipv6_address_mode": mode,
	})
}

func (s *state) subnetAPI() collection[*subnet] {
	return collection[*subnet]{
		state: s, table: s.subnets,
		indexed: []string{"network_id"}, filters: []string{"name", "cidr", "ip_version", "gateway_ip", "enable_dhcp"},
		missing: refusal{kind: "SubnetNotFound", message: "Subnet %s could not be found."},
		shared: func(sub *subnet) bool {
			n, _ := s.networks.get(sub.Network)
			return n.Shared
		},
		view: (*subnet).view, create: s.createSubnet, update: updateSubnet, remove: s.removeSubnet,
	}
}

type subnetInput struct {
	standardInput
	Network string               `json:"network_id"`
	CIDR    string               `json:"cidr"`
	Version int                  `json:"ip_version"`
	Gateway optional[netip.Addr] `json:"gateway_ip"`
	Pools   []pool               `json:"allocation_pools"`
	DHCP    *bool                `json:"enable_dhcp"`
	DNS     []string             `json:"dns_nameservers"`
	Mode    string               `json:"ipv6_address_mode"`
	RAMode  string               `json:"ipv6_ra_mode"`
}

func (s *state) createSubnet(c *call) (*subnet, error) {
	in, err := decode[subnetInput](c, "subnet")
	if err != nil {
		return nil, err
	}
	sub, err := in.subnet()
	if err != nil {
		return nil, err
	}
	n, err := s.networkAPI().find(c, in.Network)
	if err != nil {
		return nil, err
	}
	// Zed's default policy lets any member add a subnet to a shared network.
	if !c.reaches(n.Project) && !n.Shared {
		return nil, disallowed("create_subnet")
	}
	if sub.standard, err = s.admit(c, "subnet", in.standardInput); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(s.subnets.where("network_id", n.ID), sub.overlaps) {
		return nil, invalidInput("Requested subnet with cidr: %s for network: %s overlaps with another subnet", sub.CIDR, n.ID)
	}
	s.giveAutoAddresses(sub)
	return sub, nil
}

func (n *subnet) overlaps(other *subnet) bool { return n.CIDR.Overlaps(other.CIDR) }

// subnet works out the addresses that the input asks for.
func (in *subnetInput) subnet() (*subnet, error) {
	cidr, err := netip.ParsePrefix(in.CIDR)
	switch {
	case in.Version == 0:
		return nil, badRequest("Failed to parse request. Required attribute 'ip_version' not specified")
	case err != nil:
		return nil, invalidInput("%s is not in a CIDR format", in.CIDR)
	case in.Version != ipVersion(cidr.Addr()):
		return nil, invalidInput("cidr '%s' does not match the ip_version '%d'", cidr, in.Version)
	case !isFalse(in.DHCP) && cidr.Bits() > cidr.Addr().BitLen()-2:
		return nil, invalidInput("Subnet has a prefix length that is incompatible with DHCP service enabled")
	case in.Mode == slaac && (in.Version != 6 || cidr.Bits() != slaacBits):
		return nil, invalidInput("Invalid CIDR %s for IPv6 address mode. OpenStack uses the EUI-64 address format, which requires the prefix to be /64", cidr)
	}
	cidr = cidr.Masked()
	sub := &subnet{Network: in.Network, CIDR: cidr, Gateway: cidr.Addr().Next(), Pools: in.Pools, DHCP: !isFalse(in.DHCP), DNS: in.DNS}
	if sub.SLAAC = in.Mode == slaac; in.Gateway.given {
		sub.Gateway = in.Gateway.value
	}
	if sub.Pools == nil {
		sub.Pools = defaultPools(cidr, sub.Gateway)
	}
	return sub, cmp.Or(sub.checkPools(), checkNameservers(in.DNS))
}

func updateSubnet(c *call, sub *subnet) error {
	in, err := decode[struct {
		labels
		DHCP optional[bool]     `json:"enable_dhcp"`
		DNS  optional[[]string] `json:"dns_nameservers"`
	}](c, "subnet")
	if err := cmp.Or(err, in.check(), checkNameservers(in.DNS.value)); err != nil {
		return err
	}
	in.apply(&sub.standard)
	in.DHCP.assign(&sub.DHCP)
	in.DNS.assign(&sub.DNS)
	return nil
}

func checkNameservers(servers []string) error {
	const most = 5
	for i, server := range servers {
		if _, err := netip.ParseAddr(server); err != nil {
			return badRequest("Invalid input for dns_nameservers. Reason: '%s' is not a valid nameserver.", server)
		}
		if slices.Contains(servers[:i], server) {
			return badRequest("Invalid input for dns_nameservers. Reason: Duplicate nameserver '%s'.", server)
		}
	}
	if len(servers) > most {
		return badRequest("Unable to complete operation for new subnet. The number of DNS nameservers exceeds the limit %d.", most).
			as("DNSNameServersExhausted")
	}
	return nil
}

func (s *state) removeSubnet(sub *subnet) error {
	if !s.takeAutoAddresses(sub) {
		return conflict("Unable to complete operation on subnet %s: One or more ports have an IP allocation from this subnet.", sub.ID).
			as("SubnetInUse")
	}
	s.subnets.delete(sub.ID)
	return nil
}
