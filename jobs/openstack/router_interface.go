package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

// An interface has no marker: it is ours as the link between our router and our subnet. Its ID is its port's.
var routerInterfaceDriver = driver{
	service: infra.Networking,
	unique:  true,
	find:    findRouterInterface,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		portID, err := changeRouterInterface(ctx, r, o, "add_router_interface")
		return infra.Seen{ID: portID, Phase: infra.Ready}, err
	},
	delete: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		_, err := changeRouterInterface(ctx, r, o, "remove_router_interface")
		return gone, err
	},
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		_, err := ports.lookUp(ctx, b, o.ID)
		return infra.Seen{ID: o.ID, Phase: infra.Ready}, err
	},
	adopt: adoptRouterInterface,
}

func changeRouterInterface(ctx context.Context, r *Region, o Object, action string) (portID string, err error) {
	p := paramsOf[infra.RouterInterface](o)
	var reply struct {
		PortID string `json:"port_id"`
	}
	path := "routers/" + o.Peers[p.Router].ID + "/" + action
	err = r.call(ctx, infra.Networking, http.MethodPut, path, fields{"subnet_id": o.Peers[p.Subnet].ID}, &reply)
	return reply.PortID, err
}

func findRouterInterface(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	p := paramsOf[infra.RouterInterface](o)
	routerID := o.Peers[p.Router].ID
	listed, err := ports.list(ctx, r, url.Values{"device_id": {routerID}})
	for _, port := range listed {
		for _, ip := range port.FixedIPs {
			if port.DeviceID == routerID && ip.SubnetID == o.Peers[p.Subnet].ID {
				return []infra.Seen{{ID: port.ID, Phase: infra.Ready}}, nil
			}
		}
	}
	return nil, err
}
