package openstack

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// Inventory refreshes the fields and quotas of into that come from one service. On an error it
// leaves into as it was. It never touches Services or Unread.
func (r *Region) Inventory(ctx context.Context, service infra.Service, into *infra.Inventory) error {
	fresh := *into
	var quotas []infra.Quota
	var err error
	switch service {
	case infra.Compute:
		quotas, err = r.computeInventory(ctx, &fresh)
	case infra.Storage:
		quotas, err = r.storageInventory(ctx, &fresh)
	case infra.Networking:
		quotas, err = r.networkInventory(ctx, &fresh)
	case infra.Balancers:
		if fresh.Providers, err = r.providers(ctx); err == nil {
			quotas, err = r.balancerQuota(ctx)
		}
	case infra.DNS:
		var zones map[string]string
		zones, err = r.dnsZones(ctx, url.Values{})
		fresh.DNSZones, err = slices.Sorted(maps.Keys(zones)), optional(err)
	case infra.Buckets:
		fresh.SwiftRefuses, err = r.swiftRefuses(ctx)
	case infra.Databases:
		if fresh.Datastores, err = r.datastores(ctx); err == nil {
			quotas, err = r.databaseQuotas(ctx)
		}
	case infra.Images:
		fresh.Images, err = r.bootableImages(ctx)
	}
	if err != nil {
		return err
	}
	defaults, err := r.defaultQuota(ctx, service)
	if err != nil {
		return err
	}
	if len(defaults) > 0 {
		fresh.DefaultQuota = map[string]int{}
		maps.Copy(fresh.DefaultQuota, into.DefaultQuota)
		maps.Copy(fresh.DefaultQuota, defaults)
	}
	fresh.Quotas = []infra.Quota{}
	for _, s := range infra.Services {
		if s == service {
			fresh.Quotas = append(fresh.Quotas, quotas...)
			continue
		}
		for _, q := range into.Quotas {
			if q.Service == s {
				fresh.Quotas = append(fresh.Quotas, q)
			}
		}
	}
	*into = fresh
	return nil
}

// availableZones reads Nova's or Cinder's zones, which have one shape.
func (r *Region) availableZones(ctx context.Context, service infra.Service) ([]string, error) {
	zones, err := list[struct {
		ZoneName  string
		ZoneState struct{ Available bool }
	}](ctx, r, service, "os-availability-zone", "availabilityZoneInfo", nil)
	names := []string{}
	for _, zone := range zones {
		if zone.ZoneState.Available {
			names = append(names, zone.ZoneName)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), optional(err)
}

// absoluteLimit maps one of our quotas to its two figures among Nova's or Cinder's limits.
type absoluteLimit struct{ name, used, limit string }

func (r *Region) absoluteLimits(ctx context.Context, service infra.Service, wanted ...absoluteLimit) ([]infra.Quota, error) {
	var answer struct {
		Limits struct{ Absolute map[string]any }
	}
	if err := r.call(ctx, service, http.MethodGet, "limits", nil, &answer); err != nil {
		return nil, optional(err)
	}
	var quotas []infra.Quota
	for _, w := range wanted {
		used, _ := answer.Limits.Absolute[w.used].(float64)
		if limit, ok := answer.Limits.Absolute[w.limit].(float64); ok {
			quotas = append(quotas, infra.Quota{Service: service, Name: w.name, Used: int(used), Limit: max(int(limit), -1)})
		}
	}
	return quotas, nil
}
