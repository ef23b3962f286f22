package spec

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	maxDNSServers = 5 // Neutron's default limit
	// A smaller network has no address left once the router and DHCP have theirs.
	longestPrefix = 29
)

// Network is a private network with an IPv4 subnet and perhaps an IPv6 one, or an existing network used as it is.
type Network struct {
	CIDR            string   `json:"cidr,omitempty" example:"10.0.0.0/24" doc:"The IPv4 range of a new network. Give this or existing"`
	CIDRv6          string   `json:"cidr_v6,omitempty" example:"fd00:1::/64" doc:"An IPv6 range of /64 beside cidr, from which each server gets an address too"`
	Existing        string   `json:"existing,omitempty" doc:"A shared or provider network, by name or ID, used as it is"`
	DNS             []string `json:"dns,omitempty" doc:"DNS servers that servers are told to use"`
	Routed          *bool    `json:"routed,omitempty" doc:"Whether a router leads outside. True for a new network unless set; for an existing one, set it if Slipway cannot see its router"`
	ExternalNetwork string   `json:"external_network,omitempty" doc:"Where public addresses come from, by name or ID; the cloud's default unless set"`
	Physical        bool     `json:"physical,omitempty" doc:"Whether it is a VLAN of the data centre, from the operator's ranges"`
}

// Kind implements Spec.
func (*Network) Kind() Kind { return KindNetwork }

// Links implements Spec.
func (*Network) Links() []Link { return nil }

// HasRouter reports whether Slipway makes a router for the network.
func (n *Network) HasRouter() bool { return n.Existing == "" && (n.Routed == nil || *n.Routed) }

// Validate implements Spec.
func (n *Network) Validate(report Report) {
	n.CIDR = strings.TrimSpace(n.CIDR)
	cloudName(report, "existing", &n.Existing, false)
	cloudName(report, "external_network", &n.ExternalNetwork, false)
	switch {
	case n.CIDR == "" && n.Existing == "":
		report("cidr", "is required, such as 10.0.0.0/24, unless existing names a shared network")
	case n.CIDR != "" && n.Existing != "":
		report("existing", "cannot be given with cidr: an existing network keeps its own addresses")
	case n.CIDR != "":
		n.validateCIDR(report)
		n.Routed = new(n.HasRouter())
	case len(n.DNS) > 0:
		report("dns", "cannot be set on an existing network, which is used as it is")
	}
	if n.Physical && n.Existing != "" {
		report("physical", "cannot be set on an existing network, which is used as it is")
	}
	if n.ExternalNetwork != "" && n.Routed != nil && !*n.Routed {
		report("external_network", "has no use on a network that is not routed")
	}
	n.validateCIDRv6(report)
	n.validateDNS(report)
}

func (n *Network) validateCIDRv6(report Report) {
	const slaacBits = 64
	n.CIDRv6 = strings.TrimSpace(n.CIDRv6)
	switch prefix, err := netip.ParsePrefix(n.CIDRv6); {
	case n.CIDRv6 == "":
	case n.Existing != "":
		report("cidr_v6", "cannot be set on an existing network, which is used as it is")
	case err != nil || !prefix.Addr().Is6() || prefix.Addr().Is4In6():
		report("cidr_v6", "%q is not an IPv6 range such as fd00:1::/64", infra.Clip(n.CIDRv6))
	case prefix.Bits() != slaacBits:
		report("cidr_v6", "%s must be a /%d, the one size in which servers make their own addresses", prefix, slaacBits)
	case prefix != prefix.Masked():
		report("cidr_v6", "%s is an address inside a range; did you mean %s?", prefix, prefix.Masked())
	case !prefix.Addr().IsGlobalUnicast():
		report("cidr_v6", "%s is reserved; use a private range such as fd00:1::/64", prefix)
	case !n.HasRouter():
		report("cidr_v6", "needs a router, which tells servers the range: set routed to true")
	default:
		n.CIDRv6 = prefix.String()
	}
}

func (n *Network) validateCIDR(report Report) {
	prefix, err := netip.ParsePrefix(n.CIDR)
	switch {
	case err != nil || !prefix.Addr().Is4():
		report("cidr", "%q is not an IPv4 range such as 10.0.0.0/24", infra.Clip(n.CIDR))
	case prefix != prefix.Masked():
		report("cidr", "%s is an address inside a range; did you mean %s?", prefix, prefix.Masked())
	case prefix.Bits() > longestPrefix:
		report("cidr", "%s is too small to hold a server; use /%d or larger", prefix, longestPrefix)
	case !prefix.Addr().IsGlobalUnicast():
		report("cidr", "%s is reserved; use a private range such as 10.0.0.0/24", prefix)
	}
}

func (n *Network) validateDNS(report Report) {
	if len(n.DNS) > maxDNSServers {
		report("dns", "has %d servers; the most is %d", len(n.DNS), maxDNSServers)
		return
	}
	for i, server := range n.DNS {
		address, err := netip.ParseAddr(strings.TrimSpace(server))
		if err != nil || address.Zone() != "" {
			report(indexed("dns", i), "%q is not an IP address", infra.Clip(server))
			continue
		}
		if n.DNS[i] = address.String(); slices.Contains(n.DNS[:i], n.DNS[i]) {
			report(indexed("dns", i), "%s is listed twice", address)
		}
	}
}
