package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

const networks collection = "network"

var networkDriver = driver{
	service: infra.Networking,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		if isPhysical(o) {
			r = r.asPortal()
		}
		return networks.find(ctx, r, o)
	},
	create: func(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
		if isPhysical(o) {
			return createPhysical(ctx, r.asPortal(), o)
		}
		return networks.create(ctx, r, o, fields{"name": o.Name})
	},
	delete: networks.delete,
	read:   networks.reader(nil),
	marked: networks.marked,
	adopt:  adoptNetwork,
}

// A borrowed network is "made" by reading it, and "deleted" by forgetting it.
var borrowedNetworkDriver = driver{
	service: infra.Networking,
	find: func(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
		seen, err := readBorrowedNetwork(ctx, r, o)
		if is(err, Refused) || is(err, NotFound) {
			return nil, nil
		}
		return []infra.Seen{seen}, err
	},
	create: readBorrowedNetwork,
	delete: func(context.Context, *Region, Object) (infra.Seen, error) { return gone, nil },
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		_, err := networks.lookUp(ctx, b, o.ID)
		return infra.Seen{ID: o.ID, Phase: infra.Ready, Facts: o.Facts}, err
	},
	adopt: adoptBorrowedNetwork,
}

func readBorrowedNetwork(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	listed, err := lookUp(o, infra.Networking, (*infra.Inventory).Network, paramsOf[infra.BorrowedNetwork](o).Name)
	if err != nil {
		return infra.Seen{}, err
	}
	network, err := exchange[struct {
		Subnets []string `json:"subnets"`
	}](ctx, r, infra.Networking, http.MethodGet, "networks/"+listed.ID, "network", nil)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	seen := infra.Seen{ID: listed.ID, Phase: infra.Ready}
	if len(network.Subnets) > 0 {
		seen.Facts.SubnetID = network.Subnets[0]
	}
	return seen, nil
}
