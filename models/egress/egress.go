// Package egress says which IP addresses Slipway may connect to on a user's word.
package egress

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

// Guard admits the addresses of the public internet, and those in its ranges.
type Guard []netip.Prefix

// RefusedError tells what sort of address was refused. It does not tell which: a name's address
// inside the operator's network is nothing for a user to learn.
type RefusedError struct{ Sort string }

func (r *RefusedError) Error() string {
	return "leads to a " + r.Sort + " address, which the portal's operator has not allowed"
}

var (
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	carrierNAT = netip.MustParsePrefix("100.64.0.0/10")
	reserved   = []netip.Prefix{
		netip.MustParsePrefix("0.0.0.0/8"),      // this host
		netip.MustParsePrefix("192.0.0.0/24"),   // protocol assignments
		netip.MustParsePrefix("192.88.99.0/24"), // 6to4 relays
		netip.MustParsePrefix("198.18.0.0/15"),  // benchmarks
		netip.MustParsePrefix("224.0.0.0/3"),    // multicast, future use and broadcast
		netip.MustParsePrefix("2001::/23"),      // protocol assignments, with Teredo
		netip.MustParsePrefix("2002::/16"),      // 6to4, which may wrap any IPv4 address
		netip.MustParsePrefix("192.0.2.0/24"),   // from here on, documentation
		netip.MustParsePrefix("198.51.100.0/24"),
		netip.MustParsePrefix("203.0.113.0/24"),
		netip.MustParsePrefix("2001:db8::/32"),
		netip.MustParsePrefix("3fff::/20"),
	}
)

// Parse reads addresses and ranges.
func Parse(texts []string) (guard Guard, err error) {
	for _, text := range texts {
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		prefix, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(text); addressErr == nil {
			prefix, err = address.Prefix(address.BitLen())
		}
		if err != nil || prefix.Addr().Is4In6() {
			return nil, fmt.Errorf("%q is not an address or a range such as 10.0.0.0/8", text)
		}
		guard = append(guard, prefix)
	}
	return guard, nil
}

// Check returns a *RefusedError unless the address may be connected to. An IPv4 address that is
// mapped into IPv6, or is behind NAT64, is judged as itself.
func (g Guard) Check(address netip.Addr) error {
	if address = address.WithZone("").Unmap(); nat64.Contains(address) {
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	holds := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	switch {
	case slices.ContainsFunc(g, holds):
		return nil
	case address.IsLoopback():
		return &RefusedError{"loopback"}
	case address.IsLinkLocalUnicast():
		return &RefusedError{"link-local"}
	case address.IsPrivate() || holds(carrierNAT):
		return &RefusedError{"private"}
	case slices.ContainsFunc(reserved, holds) || !address.Is4() && !holds(globalIPv6):
		return &RefusedError{"reserved"}
	}
	return nil
}
