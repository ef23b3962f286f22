package simcloud

import (
	"net/netip"
	"slices"
)

// A pool is a range of addresses that ports are given, both ends included.
type pool struct {
	Start netip.Addr `json:"start"`
	End   netip.Addr `json:"end"`
}

func (p pool) contains(a netip.Addr) bool { return a.IsValid() && !a.Less(p.Start) && !p.End.Less(a) }

type fixedIP struct {
	Subnet  string     `json:"subnet_id"`
	Address netip.Addr `json:"ip_address"`
}

func (f fixedIP) String() string { return f.Subnet + "/" + f.Address.String() }
func (f fixedIP) view() object   { return object{"subnet_id": f.Subnet, "ip_address": f.Address} }

func ipVersion(a netip.Addr) int {
	if a.Is4() {
		return 4
	}
	return 6
}

// hosts is the range of a prefix without its network and broadcast addresses.
func hosts(cidr netip.Prefix) pool {
	raw := cidr.Addr().AsSlice()
	for bit := cidr.Bits(); bit < len(raw)*8; bit++ {
		raw[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(raw)
	if last.Is4() {
		last = last.Prev()
	}
	return pool{cidr.Addr().Next(), last}
}

func defaultPools(cidr netip.Prefix, gateway netip.Addr) []pool {
	pools := []pool{hosts(cidr)}
	if all := pools[0]; all.contains(gateway) {
		pools = []pool{{all.Start, gateway.Prev()}, {gateway.Next(), all.End}}
	}
	return slices.DeleteFunc(pools, func(p pool) bool { return p.End.Less(p.Start) })
}

func (n *subnet) checkPools() error {
	all := hosts(n.CIDR)
	for _, p := range n.Pools {
		if !all.contains(p.Start) || !all.contains(p.End) || p.End.Less(p.Start) {
			return badRequest("The allocation pool %s-%s spans beyond the subnet cidr %s.", p.Start, p.End, n.CIDR).
				as("OutOfBoundsAllocationPool")
		}
		if p.contains(n.Gateway) {
			return conflict("Gateway ip %s conflicts with allocation pool %s-%s.", n.Gateway, p.Start, p.End).
				as("GatewayConflictWithAllocationPools")
		}
	}
	return nil
}

// allocate finds a port its address: the one it wants, else a free one. A network with no subnet gives none.
func (s *state) allocate(network string, want fixedIP) ([]fixedIP, error) {
	subnets := slices.DeleteFunc(s.subnets.where("network_id", network), func(sub *subnet) bool {
		return sub.SLAAC && !want.Address.IsValid() || want.Subnet != "" && want.Subnet != sub.ID || want.Address.IsValid() && !hosts(sub.CIDR).contains(want.Address)
	})
	switch {
	case len(subnets) == 0 && want == fixedIP{}:
		return nil, nil
	case len(subnets) == 0:
		return nil, badRequest("IP address %s is not a valid IP for any of the subnets on the specified network.", want.Address).
			as("InvalidIpForNetwork")
	case want.Address.IsValid():
		want.Subnet = subnets[0].ID
		if s.taken(want) {
			return nil, conflict("IP address %s already allocated in subnet %s", want.Address, want.Subnet).as("IpAddressAlreadyAllocated")
		}
		return []fixedIP{want}, nil
	}
	for _, sub := range subnets {
		if ip, ok := s.freeAddress(sub); ok {
			sub.LastGiven = ip.Address
			s.subnets.put(sub)
			return []fixedIP{ip}, nil
		}
	}
	return nil, conflict("No more IP addresses available on network %s.", network).as("IpAddressGenerationFailure")
}

func (s *state) taken(ip fixedIP) bool { return s.ports.count("address", ip.String()) > 0 }

// freeAddress looks beyond the last address given, and only then from the start, so that the search
// stays short however many ports there are.
func (s *state) freeAddress(sub *subnet) (fixedIP, bool) {
	for _, from := range []netip.Addr{sub.LastGiven.Next(), {}} {
		for _, p := range sub.Pools {
			a := p.Start
			if a.Less(from) {
				a = from
			}
			for ; p.contains(a); a = a.Next() {
				if ip := (fixedIP{sub.ID, a}); !s.taken(ip) {
					return ip, true
				}
			}
		}
	}
	return fixedIP{}, false
}
