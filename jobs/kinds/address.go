package kinds

import (
	"errors"
	"fmt"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var addressKind = Kind{
	Timeouts: minutes(15, 15, 15), Check: checkAddress, Objects: addressObjects,
	Uses: func(Resource) spec.Usage { return spec.Usage{"public_ips": 1} },
	Outputs: func(seen map[string]infra.Seen) map[string]string {
		return map[string]string{"address_id": seen["address"].ID, "public_ip": seen["address"].Facts.Address}
	},
}

// The address itself stands on nothing, so nothing takes it along. Only its association is built on
// the server, and that has one key whichever server it is, so a move is one call.
func addressObjects(r Resource) []Object {
	s, _ := specs[spec.Address](r)
	objects := []Object{{Key: "address", Label: "public address", Params: &infra.FloatingIP{External: s.ExternalNetwork}, Holds: "the address"}}
	server, ok := r.Linked[s.Server].(*spec.Server)
	if !ok {
		return objects
	}
	params := &infra.Association{Address: r.ref("address"), Port: infra.NewRef(s.Server, "port")}
	association := Object{
		Key: "association", Label: "server link", Params: params, PartOf: params.Port, Needs: []infra.Ref{params.Address},
		// It stays where it is until the server is up, and has given back any address of its own.
		After: []infra.Ref{infra.NewRef(s.Server, "server"), infra.NewRef(s.Server, publicAddressKey)},
	}
	if network, ok := r.Linked[server.Network].(*spec.Network); ok && network.HasRouter() {
		association.Needs = append(association.Needs, infra.NewRef(server.Network, "router"), infra.NewRef(server.Network, "router_interface"))
	}
	return append(objects, association)
}

func checkAddress(r Resource, report Report) {
	s, was := specs[spec.Address](r)
	var source infra.ExistingNetwork
	if r.requires(infra.Networking, "public addresses", "", report) {
		var err error
		switch source, err = r.Inventory.ExternalNetwork(s.ExternalNetwork); {
		case r.Was != nil && s.ExternalNetwork == was.ExternalNetwork && !r.remakes("address"):
		case len(r.Inventory.ExternalNetworks()) == 0:
			report("", errors.New("this cloud has no public addresses"))
		default:
			report.check("external_network", err)
		}
	}
	server, ok := r.Linked[s.Server].(*spec.Server)
	if !ok {
		return
	}
	network, ok := r.Linked[server.Network].(*spec.Network)
	stays := s.Server == was.Server && !r.remakes("association")
	if !ok || !report.check("server", checkRouted(r.Inventory, server.Network, network, stays)) || source.ID == "" || !network.HasRouter() {
		return
	}
	if gateway, err := r.Inventory.ExternalNetwork(network.ExternalNetwork); err == nil && gateway.ID != source.ID {
		report("server", fmt.Errorf("%s is on %s, whose router leads to %s, and this address is from %s", s.Server, server.Network, gateway.Name, source.Name))
	}
}
