package kinds

import (
	"cmp"
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	balancerKey      = "endpoint"
	publicAddressKey = "floating_ip"
	// publicPrefix starts the keys of the balancer that the public side may have to itself.
	publicPrefix = "public:"
)

var endpointKind = Kind{
	Timeouts: minutes(30, 20, 20), Check: checkEndpoint, Objects: endpointObjects, Outputs: endpointOutputs, Publishes: endpointURLs,
	Uses: endpointUses, Claims: endpointClaims, AdminsOnly: endpointIsForAdmins, Role: "load-balancer_member", Follows: true,
}

func endpointObjects(r Resource) []Object {
	s, _ := specs[spec.Endpoint](r)
	var objects []Object
	all := fronts(s)
	for _, f := range all {
		objects = append(objects, f.objects(r, s)...)
	}
	if s.HasPublicAddress() {
		objects = append(objects, all[len(all)-1].publicAddress(r, s))
	}
	return slices.Concat(objects, recordObjects(r, s), catalogObjects(r, s))
}

// front is one load balancer, with the sides that it serves.
type front struct {
	prefix string
	// traffic is the side whose settings it has. Any other agrees with it.
	traffic *spec.Override
	sides   []*spec.Override
}

// fronts lists the main balancer and then, if need be, the public side's. A public address only
// leads to the internal one, so a balancer cannot tell its sides apart, and they share one only
// where they want the same.
func fronts(s *spec.Endpoint) []front {
	switch {
	case s.Public == nil || s.Internal == nil:
		side := cmp.Or(s.Internal, s.Public)
		return []front{{"", side, []*spec.Override{side}}}
	case trafficOf(s.Public) == trafficOf(s.Internal) || s.Public.URL != "" && trafficOf(s.Public) == trafficOf(new(spec.Override)):
		return []front{{"", s.Internal, []*spec.Override{s.Public, s.Internal}}}
	default:
		return []front{{"", s.Internal, []*spec.Override{s.Internal}}, {publicPrefix, s.Public, []*spec.Override{s.Public}}}
	}
}

func trafficOf(side *spec.Override) string {
	return spec.Hash([]any{slices.Sorted(slices.Values(side.SourceRanges)), side.SessionAffinity, idleOf(side), side.Provider})
}

// The address moves between the balancers in place, once its new one is listening.
func (f front) publicAddress(r Resource, s *spec.Endpoint) Object {
	name, network := targetsNetwork(r, s)
	address := publicAddressObject(r.ref(f.prefix+balancerKey), name, network)
	address.After = []infra.Ref{r.ref(f.prefix + "listener")}
	return address
}

// backends names the servers that get connections.
func backends(r Resource, s *spec.Endpoint) (servers []string) {
	network, _ := targetsNetwork(r, s)
	for _, target := range s.Targets {
		if _, ok := r.Linked[target].(*spec.Server); ok {
			servers = append(servers, target)
		}
		for _, name := range slices.Sorted(maps.Keys(r.Members[target])) {
			if r.Members[target][name].Network == network { // else its pool is leaving that one
				servers = append(servers, name)
			}
		}
	}
	return servers
}

// networkOf names the network of a target, or is "" if there is no such target.
func networkOf(target spec.Spec) string {
	switch target := target.(type) {
	case *spec.Server:
		return target.Network
	case *spec.Pool:
		return target.Server.Network
	default:
		return ""
	}
}

func targetsNetwork(r Resource, s *spec.Endpoint) (name string, network *spec.Network) {
	for _, target := range s.Targets {
		name = cmp.Or(name, networkOf(r.Linked[target]))
	}
	network, _ = r.Linked[name].(*spec.Network)
	return name, network
}

func endpointUses(r Resource) spec.Usage {
	if s, _ := specs[spec.Endpoint](r); s.HasPublicAddress() {
		return spec.Usage{"public_ips": 1}
	}
	return nil
}
