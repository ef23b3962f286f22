package spec

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

// maxExtraNetworks is the most networks that a server joins besides its first.
const maxExtraNetworks = 7

// Interface is a server's place on one network.
type Interface struct {
	Network string `json:"network" doc:"A network of the team"`
	FixedIP string `json:"fixed_ip,omitempty" example:"10.1.0.10" doc:"Its IPv4 address there; any free one unless set"`
}

// Interfaces lists all of the server's, the first one first.
func (s *Server) Interfaces() []Interface {
	return append([]Interface{{s.Network, s.FixedIP}}, s.ExtraNetworks...)
}

// InterfaceField locates a field of one of a server's Interfaces.
func InterfaceField(i int, field string) string {
	if i == 0 {
		return field
	}
	return indexed("extra_networks", i-1) + "." + field
}

func (s *Server) networkLinks() (links []Link) {
	for i, nic := range s.Interfaces() {
		links = append(links, Link{Field: InterfaceField(i, "network"), Kind: KindNetwork, Name: nic.Network})
	}
	return links
}

func (s *Server) validateNetworks(report Report) {
	joined := []string{}
	validate := func(i int, network, fixedIP *string) {
		*network = strings.TrimSpace(*network)
		if err := CheckName(*network); err != nil {
			report(InterfaceField(i, "network"), "%v", err)
		} else if slices.Contains(joined, *network) {
			report(InterfaceField(i, "network"), "the server is on %s already", *network)
		}
		joined, *fixedIP = append(joined, *network), strings.TrimSpace(*fixedIP)
		if address, err := netip.ParseAddr(*fixedIP); *fixedIP != "" && (err != nil || !address.Is4()) {
			report(InterfaceField(i, "fixed_ip"), "%q is not an IPv4 address such as 10.0.0.10", infra.Clip(*fixedIP))
		}
	}
	validate(0, &s.Network, &s.FixedIP)
	if len(s.ExtraNetworks) > maxExtraNetworks {
		report("extra_networks", "has %d entries; the most is %d", len(s.ExtraNetworks), maxExtraNetworks)
		return
	}
	for i := range s.ExtraNetworks {
		validate(i+1, &s.ExtraNetworks[i].Network, &s.ExtraNetworks[i].FixedIP)
	}
}
