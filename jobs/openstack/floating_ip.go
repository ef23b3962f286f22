package openstack

import (
	"cmp"
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

const floatingIPs collection = "floatingip"

var floatingIPDriver = driver{
	service: infra.Networking,
	unique:  true, // by its port
	find:    floatingIPs.find,
	create:  createFloatingIP,
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		if portFor(o) == "" {
			return infra.Seen{ID: o.ID, Phase: infra.Ready, Facts: o.Facts}, nil // its association's to change
		}
		return floatingIPs.update(ctx, r, o, fields{"port_id": portFor(o)})
	},
	delete: floatingIPs.delete,
	read: floatingIPs.reader(func(n neutronObject, o Object) bool {
		return portFor(o) != "" && n.PortID != portFor(o)
	}),
	marked: floatingIPs.marked,
	adopt:  adoptFloatingIP,
}

func createFloatingIP(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.FloatingIP](o)
	source := o.Peers[p.Router].Facts.Gateway
	if source == "" {
		external, err := lookUp(o, infra.Networking, (*infra.Inventory).ExternalNetwork, p.External)
		if err != nil {
			return infra.Seen{}, err
		}
		source = external.ID
	}
	return floatingIPs.create(ctx, r, o, fields{"floating_network_id": source}.set("port_id", portFor(o)))
}

// portFor is empty for an address that is only held.
func portFor(o Object) string {
	peer := o.Peers[paramsOf[infra.FloatingIP](o).Port]
	return cmp.Or(peer.Facts.PortID, peer.ID)
}
