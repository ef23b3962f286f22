package openstack

import (
	"context"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// unshelveBeside brings a server back where its volumes can attach. Left to itself, Nova picks any zone
// and then fails. One that is too old to be told, or takes no zone that it is told, is left to itself.
func unshelveBeside(ctx context.Context, r *Region, serverID, lastZone, volumeID string) error {
	into := func(zone string) error {
		_, err := r.do(ctx, request{
			service: infra.Compute, method: http.MethodPost, url: "servers/" + serverID + "/action", microversion: "2.77",
			body: fields{"unshelve": fields{"availability_zone": zone}},
		}, nil)
		return err
	}
	err := into(lastZone)
	if is(err, Conflict) { // a resize has moved it away from them
		volume, problem := getVolume(ctx, r, volumeID)
		if problem != nil {
			return unsent(problem)
		}
		err = into(volume.Zone)
	}
	if err != nil && slices.Contains([]int{http.StatusNotAcceptable, http.StatusBadRequest, http.StatusConflict}, Classify(err).Status) {
		return act(ctx, r, serverID, "unshelve", nil)
	}
	return err
}
