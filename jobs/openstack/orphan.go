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
	var err error
	switch o.Params.(type) {
	case *infra.Router:
		err = r.unlinkOrphanedSubnets(ctx, orphan.ID, orphaned)
	case *infra.Project:
		err = r.over(orphan.ID, r.Name).everywhere(ctx, infra.Compute, func(there *Region) error { return there.dropOwnGroups(ctx, orphan.Marker) })
	case *infra.User:
		err = r.everywhere(ctx, infra.Compute, func(there *Region) error { return there.dropOwnKeypairs(ctx, orphan) })
	}
	if err == nil {
		_, err = r.Delete(ctx, o)
	}
	return err
}

// No sweep enters an orphaned identity, and Nova would keep its server group and key pairs for ever.

func (r *Region) dropOwnGroups(ctx context.Context, projectMarker string) error {
	groups, err := listGroups(ctx, r)
	for _, group := range groups {
		if _, marker, _ := infra.CutMarker(group.Name); err == nil && infra.SameInstallation(marker, projectMarker) && len(group.Members) == 0 {
			_, err = serverGroupDriver.delete(ctx, r, Object{ID: group.ID})
			err = forgiveAbsence(err)
		}
	}
	return err
}

func (r *Region) dropOwnKeypairs(ctx context.Context, user infra.Marked) error {
	theirs := r.over("", r.Name)
	theirs.user = user.ID
	names, err := listKeypairs(ctx, theirs)
	for _, name := range names {
		if _, marker, _ := infra.CutMarker(name); err == nil && infra.SameInstallation(marker, user.Marker) {
			_, err = keypairDriver.delete(ctx, theirs, Object{ID: name})
			err = forgiveAbsence(err)
		}
	}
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
