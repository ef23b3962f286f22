package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// Connections returns a load balancer's active connections, and whether Octavia knows them. For one
// that has never reported it answers zeros, and only the total tells that from an idle one.
func (r *Region) Connections(ctx context.Context, balancerID string) (active int, known bool, err error) {
	var reply struct {
		Stats struct {
			Active *int  `json:"active_connections"`
			Total  int64 `json:"total_connections"`
		} `json:"stats"`
	}
	err = r.call(ctx, infra.Balancers, http.MethodGet, "lbaas/loadbalancers/"+balancerID+"/stats", nil, &reply)
	if err != nil || reply.Stats.Active == nil || reply.Stats.Total == 0 {
		return 0, false, err
	}
	return *reply.Stats.Active, true, nil
}
