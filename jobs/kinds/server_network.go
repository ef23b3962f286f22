package kinds

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// A port needs the subnet and not the router, so a server boots while its router is being built.
func portObject(r Resource, key string, nic spec.Interface) Object {
	s, _ := specs[spec.Server](r)
	params := &infra.Port{Network: infra.NewRef(nic.Network, "network"), Address: nic.FixedIP}
	for _, name := range slices.Sorted(slices.Values(s.SecurityGroups)) {
		params.Groups = append(params.Groups, infra.NewRef(name, "security_group"))
	}
	port := Object{Key: key, Label: "private address", Params: params, Needs: []infra.Ref{params.Network}, Uses: params.Groups, Holds: "the address"}
	if network, ok := r.Linked[nic.Network].(*spec.Network); ok && network.Existing == "" {
		if port.Needs = append(port.Needs, infra.NewRef(nic.Network, "subnet")); network.CIDRv6 != "" {
			port.After = []infra.Ref{infra.NewRef(nic.Network, subnetV6Key)}
		}
	}
	return port
}

// withExtraNetworks returns the server between its extra ports and their interfaces. It is made after
// those ports, to boot with them, and is not built on them, so that they can come and go.
func withExtraNetworks(r Resource, server Object) []Object {
	s, _ := specs[spec.Server](r)
	var ports, interfaces []Object
	for _, nic := range s.ExtraNetworks {
		port := portObject(r, infra.ExtraPort+nic.Network, nic)
		port.Label, port.Name, port.Holds = "private address ("+nic.Network+")", r.Name+"-"+nic.Network, ""
		params := &infra.Interface{Server: r.ref("server"), Port: r.ref(port.Key)}
		ports, server.After = append(ports, port), append(server.After, params.Port)
		interfaces = append(interfaces, Object{
			Key: "interface:" + nic.Network, Label: "interface (" + nic.Network + ")", Params: params, PartOf: params.Server, Needs: []infra.Ref{params.Port},
		})
	}
	return slices.Concat(ports, []Object{server}, interfaces)
}

// extraAddresses reads "back=10.1.0.5, storage=10.2.0.9".
func extraAddresses(seen map[string]infra.Seen) string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(seen)) {
		if network, extra := strings.CutPrefix(key, infra.ExtraPort); extra && seen[key].Facts.Address != "" {
			all = append(all, network+"="+seen[key].Facts.Address)
		}
	}
	return strings.Join(all, ", ")
}

func checkInterfaces(r Resource, report Report) {
	s, was := specs[spec.Server](r)
	ranges := map[string]netip.Prefix{}
	for i, nic := range s.Interfaces() {
		network, ok := r.Linked[nic.Network].(*spec.Network)
		if !ok {
			continue
		}
		if address, err := netip.ParseAddr(nic.FixedIP); err == nil {
			mayChoose := r.Admin || slices.Contains(was.Interfaces(), nic) && !r.remakes("port") && !r.remakes(infra.ExtraPort+nic.Network)
			report.check(spec.InterfaceField(i, "fixed_ip"), checkFixedAddress(address, nic.Network, network, mayChoose))
		}
		prefix, _ := netip.ParsePrefix(network.CIDR)
		for _, other := range slices.Sorted(maps.Keys(ranges)) {
			if ranges[other].Overlaps(prefix) {
				report(spec.InterfaceField(i, "network"), fmt.Errorf("%s (%s) overlaps %s (%s), so the server could not tell them apart", nic.Network, prefix, other, ranges[other]))
			}
		}
		ranges[nic.Network] = prefix
	}
	replugs := !slices.Equal(s.ExtraNetworks, was.ExtraNetworks) ||
		slices.ContainsFunc(s.ExtraNetworks, func(nic spec.Interface) bool { return r.remakes("interface:" + nic.Network) })
	if shelved := s.Power == spec.Shelved || was.Power == spec.Shelved; shelved && r.Was != nil && replugs && !r.remakes("server") {
		report("extra_networks", errors.New("a shelved server cannot join or leave a network: make this change by itself, while it is running or stopped"))
	}
}

func checkFixedAddress(address netip.Addr, name string, network *spec.Network, mayChoose bool) error {
	switch prefix, err := netip.ParsePrefix(network.CIDR); {
	case network.Existing != "" && !mayChoose:
		return fmt.Errorf("%s is a shared network, on which only an admin may choose an address", name)
	case err != nil:
		return nil //nolint:nilerr // only the cloud knows the range of a shared network
	case !prefix.Contains(address):
		return fmt.Errorf("%s is outside %s, the range of %s", address, prefix, name)
	case address == prefix.Addr().Next():
		return fmt.Errorf("%s is kept for the router of %s: choose a higher one", address, name)
	case address == prefix.Addr() || !prefix.Contains(address.Next()):
		return fmt.Errorf("%s is at an end of %s, which no server can have", address, prefix)
	default:
		return nil
	}
}
