package kinds

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func networkObjects(r Resource) []Object {
	s, _ := specs[spec.Network](r)
	if s.Existing != "" {
		return []Object{{Key: "network", Label: "shared network", Params: &infra.BorrowedNetwork{Name: s.Existing}}}
	}
	network, subnet, router := r.ref("network"), r.ref("subnet"), r.ref("router")
	objects := []Object{
		{Key: "network", Label: "network", Params: &infra.Network{}, Holds: "its addresses"},
		{
			Key: "subnet", Label: "subnet", PartOf: network, Holds: "its addresses",
			Params: &infra.Subnet{Network: network, CIDR: s.CIDR, DNS: s.DNS},
		},
	}
	if s.HasRouter() {
		objects = append(objects,
			Object{Key: "router", Label: "router", Params: &infra.Router{External: s.ExternalNetwork}},
			Object{
				Key: "router_interface", Label: "router link", Needs: []infra.Ref{network, subnet, router},
				Params: &infra.RouterInterface{Router: router, Subnet: subnet},
			})
	}
	return objects
}

func networkOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{
		"network_id": seen["network"].ID,
		"subnet_id":  cmp.Or(seen["subnet"].ID, seen["network"].Facts.SubnetID),
		"router_id":  seen["router"].ID,
	}
}

func checkNetwork(r Resource, report Report) {
	s, was := specs[spec.Network](r)
	if s.Existing != "" && s.Existing != was.Existing && !r.Inventory.Knows(infra.Networking) && !r.Admin {
		report("existing", errors.New("the cloud's networks have not been read yet; try again in a moment"))
	}
	if !r.requires(infra.Networking, "networks", "", report) {
		return
	}
	if s.Existing != "" && s.Existing != was.Existing {
		network, err := r.Inventory.Network(s.Existing)
		if report.check("existing", err) && !network.Shared && !r.Admin {
			report("existing", fmt.Errorf("%q is private to the portal's own project, and only an admin may use it", s.Existing))
		}
	}
	hadRouter := r.Was != nil && was.HasRouter() && !r.remakes("router")
	switch {
	case s.ExternalNetwork == was.ExternalNetwork && (hadRouter || !s.HasRouter()):
	case len(r.Inventory.ExternalNetworks()) == 0 && s.ExternalNetwork == "":
		report("routed", errors.New("this cloud has no external network for a router: "+
			"set routed to false, or use a shared network with existing"))
	case s.HasRouter() || s.ExternalNetwork != "":
		_, err := r.Inventory.ExternalNetwork(s.ExternalNetwork)
		report.check("external_network", err)
	}
}
