package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

// DeleteOrphan deletes something that a sweep has just found. `orphaned` tells whether another
// object, by its ID, is an orphan too.
func (r *Region) DeleteOrphan(ctx context.Context, orphan infra.Marked, orphaned func(id string) bool) error {
	o := Object{Params: infra.NewParams(orphan.Type), ID: orphan.ID, Marker: orphan.Marker, Facts: orphan.Facts}
	if _, isRouter := o.Params.(*infra.Router); isRouter {
		if err := r.unlinkOrphanedSubnets(ctx, orphan.ID, orphaned); err != nil {
			return err
		}
	}
	_, err := r.Delete(ctx, o)
	return err
}

// A router's interfaces carry no marker, so no sweep lists them. Those between two orphans go with the router.
func (r *Region) unlinkOrphanedSubnets(ctx context.Context, routerID string, orphaned func(id string) bool) error {
	listed, err := ports.list(ctx, r, url.Values{"device_id": {routerID}})
	for _, port := range listed {
		for _, ip := range port.FixedIPs {
			if err == nil && port.DeviceID == routerID && orphaned(ip.SubnetID) {
				err = r.call(ctx, infra.Networking, http.MethodPut, "routers/"+routerID+"/remove_router_interface", fields{"subnet_id": ip.SubnetID}, nil)
			}
		}
	}
	return err
}
