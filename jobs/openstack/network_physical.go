package openstack

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

func isPhysical(o Object) bool {
	network, ok := o.Params.(*infra.Network)
	return ok && network.Physical
}

// createPhysical takes an admin, who makes the network for the project. If its VLAN is in use, one
// list tells whether by an earlier try of its own, and else all that others hold.
func createPhysical(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	seen, err := networks.create(ctx, r, o, fields{
		"name": o.Name, "project_id": r.ProjectID,
		"provider:network_type": "vlan", "provider:physical_network": o.Segment.Physnet, "provider:segmentation_id": o.Segment.VLAN,
	})
	if is(err, Refused) && Classify(err).Status == http.StatusBadRequest {
		refusal := *Classify(err)
		refusal.Message += " Slipway asked for " + o.Segment.String() + ": an admin of the portal should check --vlan-range"
		return seen, &refusal
	}
	if err == nil || Classify(err).Type != "VlanIdInUse" {
		return seen, err
	}
	listed, listErr := networks.list(ctx, r, url.Values{"provider:network_type": {"vlan"}, "provider:physical_network": {o.Segment.Physnet}})
	if listErr != nil {
		return seen, reclassify(listErr, Unavailable)
	}
	conflict := *Classify(err)
	conflict.Taken = []infra.Segment{o.Segment}
	for _, n := range listed {
		if n.Description == o.Marker && n.ProjectID == r.ProjectID {
			return n.seenAs(o), nil
		}
		if segment := (infra.Segment{Physnet: n.Physnet, VLAN: n.VLAN}); n.Physnet == o.Segment.Physnet && !slices.Contains(conflict.Taken, segment) {
			conflict.Taken = append(conflict.Taken, segment)
		}
	}
	return seen, &conflict
}
