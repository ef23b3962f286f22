package openstack

import (
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// The services tell these quotas' limits, but not what is in use. That takes a list, so a quota with no
// limit is left out, as is one that the cloud's policy withholds.

// countKeypairs completes Nova's quotas. That of key pairs is the user's, and not the project's.
func (r *Region) countKeypairs(ctx context.Context, quotas []infra.Quota) ([]infra.Quota, error) {
	at := slices.IndexFunc(quotas, func(q infra.Quota) bool { return q.Name == "key_pairs" })
	if at < 0 {
		return quotas, nil
	}
	if quotas[at].Limit < 0 {
		return slices.Delete(quotas, at, at+1), nil
	}
	names, err := listKeypairs(ctx, r)
	if quotas[at].Used = len(names); err != nil {
		return slices.Delete(quotas, at, at+1), optional(err)
	}
	return quotas, nil
}

func (r *Region) balancerQuota(ctx context.Context) ([]infra.Quota, error) {
	limits, err := exchange[struct {
		Balancers *int `json:"load_balancer"`
	}](ctx, r, infra.Balancers, http.MethodGet, "lbaas/quotas/"+url.PathEscape(r.ProjectID), "quota", nil)
	if err != nil || !bounded(limits.Balancers) {
		return nil, optional(err)
	}
	listed, err := list[entity](ctx, r, infra.Balancers, "lbaas/loadbalancers", "loadbalancers", url.Values{"project_id": {r.ProjectID}})
	if err != nil {
		return nil, optional(err)
	}
	return []infra.Quota{{Service: infra.Balancers, Name: "load_balancers", Used: len(listed), Limit: *limits.Balancers}}, nil
}

type troveLimit struct {
	Verb      string
	Instances *int `json:"max_instances"`
	GB        *int `json:"max_volumes"`
}

func (r *Region) databaseQuotas(ctx context.Context) (quotas []infra.Quota, err error) {
	limits, err := list[troveLimit](ctx, r, infra.Databases, "limits", "limits", nil)
	at := slices.IndexFunc(limits, func(l troveLimit) bool { return l.Verb == "ABSOLUTE" }) // the others are rates
	if at < 0 || !bounded(limits[at].Instances) && !bounded(limits[at].GB) {
		return nil, optional(err)
	}
	instances, err := listInstances(ctx, r)
	if err != nil {
		return nil, optional(err)
	}
	var gb int
	for _, instance := range instances {
		gb += instance.Volume.Size
	}
	if limit := limits[at].Instances; bounded(limit) {
		quotas = append(quotas, infra.Quota{Service: infra.Databases, Name: "databases", Used: len(instances), Limit: *limit})
	}
	if limit := limits[at].GB; bounded(limit) {
		quotas = append(quotas, infra.Quota{Service: infra.Databases, Name: "database_gb", Used: gb, Limit: *limit})
	}
	return quotas, nil
}

func bounded(limit *int) bool { return limit != nil && *limit >= 0 }
