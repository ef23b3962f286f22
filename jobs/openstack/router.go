package openstack

import (
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

const routers collection = "router"

var routerDriver = driver{
	service: infra.Networking,
	watcher: infra.Networking,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		found, err := routers.find(ctx, r, o)
		for i := range found {
			found[i] = partialWithoutGateway(found[i])
		}
		return found, err
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		gateway, err := gatewayOf(o)
		if err != nil {
			return infra.Seen{}, err
		}
		return routers.create(ctx, r, o, fields{"name": o.Name, "external_gateway_info": gateway})
	},
	// Its params never change in place. This gives it a gateway that is missing, or was changed.
	update: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		gateway, err := gatewayOf(o)
		if err != nil {
			return infra.Seen{}, err
		}
		return routers.update(ctx, r, o, fields{"external_gateway_info": gateway})
	},
	delete: routers.delete,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		router, err := routers.lookUp(ctx, b, o.ID)
		seen := partialWithoutGateway(router.seen())
		seen.Differs = o.Facts.Gateway != "" && o.Facts.Gateway != seen.Facts.Gateway
		return seen, err
	},
	marked: routers.marked,
	adopt:  adoptRouter,
}

// Neutron lists a router before the call that makes it has set its gateway.
func partialWithoutGateway(seen infra.Seen) infra.Seen {
	if seen.Facts.Gateway == "" {
		seen.Phase = infra.Partial
	}
	return seen
}

func gatewayOf(o Object) (fields, error) {
	if o.Facts.Gateway != "" {
		return fields{"network_id": o.Facts.Gateway}, nil
	}
	external, err := lookUp(o, infra.Networking, (*infra.Inventory).ExternalNetwork, paramsOf[infra.Router](o).External)
	return fields{"network_id": external.ID}, err
}
