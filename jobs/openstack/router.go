package openstack

import (
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

const routers collection = "router"

var routerDriver = driver{
	service: infra.Networking,
	find:    routers.find,
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		external, err := lookUp(o, infra.Networking, (*infra.Inventory).ExternalNetwork, paramsOf[infra.Router](o).External)
		if err != nil {
			return infra.Seen{}, err
		}
		return routers.create(ctx, r, o, fields{"name": o.Name, "external_gateway_info": fields{"network_id": external.ID}})
	},
	// Its params never change in place. This puts back a gateway that was taken away.
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		return routers.update(ctx, r, o, fields{"external_gateway_info": fields{"network_id": o.Facts.Gateway}})
	},
	delete: routers.delete,
	read:   routers.reader(func(n neutronObject, o Object) bool { return n.Gateway.NetworkID != o.Facts.Gateway }),
	marked: routers.marked,
}
