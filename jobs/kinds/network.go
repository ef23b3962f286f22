package kinds

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const subnetV6Key = "subnet_v6"

var networkKind = Kind{
	Timeouts: minutes(15, 15, 15), Check: checkNetwork, Objects: networkObjects, Outputs: networkOutputs, Uses: networkUses,
}

func networkObjects(r Resource) []Object {
	s, _ := specs[spec.Network](r)
	if s.Existing != "" {
		return []Object{{Key: "network", Label: "shared network", Params: &infra.BorrowedNetwork{Name: s.Existing}}}
	}
	network, subnet, router := r.ref("network"), r.ref("subnet"), r.ref("router")
	objects := []Object{
		{Key: "network", Label: "network", Params: &infra.Network{Physical: s.Physical}, Holds: "its addresses"},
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
	if subnet6 := r.ref(subnetV6Key); s.CIDRv6 != "" {
		objects = append(objects,
			Object{
				Key: subnetV6Key, Label: "IPv6 subnet", Name: r.Name + "-v6", PartOf: network, After: []infra.Ref{subnet},
				Params: &infra.Subnet{Network: network, CIDR: s.CIDRv6},
			},
			Object{
				Key: "router_interface_v6", Label: "IPv6 router link", Needs: []infra.Ref{network, subnet6, router},
				Params: &infra.RouterInterface{Router: router, Subnet: subnet6},
			})
	}
	return objects
}

func networkOutputs(seen map[string]infra.Seen) map[string]string {
	outputs := map[string]string{
		"network_id": seen["network"].ID,
		"subnet_id":  cmp.Or(seen["subnet"].ID, seen["network"].Facts.SubnetID),
		"router_id":  seen["router"].ID,
	}
	if segment := seen["network"].Facts.Segment; segment.VLAN != 0 {
		outputs["vlan"], outputs["physical_network"] = strconv.Itoa(segment.VLAN), segment.Physnet
	}
	return outputs
}

func networkUses(r Resource) spec.Usage {
	if s, _ := specs[spec.Network](r); s.Physical {
		return spec.Usage{"vlans": 1}
	}
	return nil
}

func checkPhysical(r Resource) error {
	if len(r.Policy.VLANs) == 0 {
		return errors.New("this portal has no VLANs to give: an admin must start it with --vlan-range")
	}
	return r.mayAdminister("VLANs")
}

func checkNetwork(r Resource, report Report) {
	s, was := specs[spec.Network](r)
	if s.Existing != "" && s.Existing != was.Existing && !r.Inventory.Knows(infra.Networking) && !r.Admin {
		report("existing", errors.New("the cloud's networks have not been read yet; try again in a moment"))
	}
	if s.Physical && (!was.Physical || r.remakes("network")) {
		report.check("physical", checkPhysical(r))
	}
	if !r.requires(infra.Networking, "networks", "", report) {
		return
	}
	if s.Existing != "" && s.Existing != was.Existing {
		network, err := r.Inventory.Network(s.Existing)
		switch {
		case !report.check("existing", err) || network.Shared:
		case r.Identity != "":
			report("existing", fmt.Errorf("%q is private to the portal's own project, and cannot be used in that of %s", s.Existing, r.Identity))
		case !r.Admin:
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
