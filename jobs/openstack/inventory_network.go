package openstack

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// routerPortOwners are the device owners of a router's inner ports: plain, distributed and HA.
var routerPortOwners = []string{
	"network:router_interface", "network:router_interface_distributed", "network:ha_router_replicated_interface",
}

func (r *Region) networkInventory(ctx context.Context, inv *infra.Inventory) ([]infra.Quota, error) {
	type extension struct{ Alias string }
	extensions, err := list[extension](ctx, r, infra.Networking, "extensions", "extensions", nil)
	if err != nil {
		return nil, err
	}
	inv.Routers = slices.Contains(extensions, extension{"router"})
	var routed map[string]bool
	if inv.Routers {
		if routed, err = r.routedNetworks(ctx); err != nil {
			return nil, err
		}
	}
	if inv.Networks, err = r.existingNetworks(ctx, routed); err != nil {
		return nil, err
	}
	if !slices.Contains(extensions, extension{"quota_details"}) {
		return nil, nil // A limit without its usage would show as an empty project.
	}
	return r.networkQuotas(ctx)
}

func (r *Region) routedNetworks(ctx context.Context) (map[string]bool, error) {
	ports, err := list[struct {
		NetworkID   string `json:"network_id"`
		DeviceOwner string `json:"device_owner"`
	}](ctx, r, infra.Networking, "ports", "ports", url.Values{"device_owner": routerPortOwners})
	routed := map[string]bool{}
	for _, p := range ports {
		if slices.Contains(routerPortOwners, p.DeviceOwner) {
			routed[p.NetworkID] = true
		}
	}
	return routed, optional(err)
}

// existingNetworks lists, by name, the networks that the project may use and Slipway did not make.
func (r *Region) existingNetworks(ctx context.Context, routed map[string]bool) ([]infra.ExistingNetwork, error) {
	listed, err := list[struct {
		ID, Name, Description string
		Shared                bool
		ProjectID             string `json:"project_id"`
		TenantID              string `json:"tenant_id"`
		External              bool   `json:"router:external"`
		Default               bool   `json:"is_default"`
	}](ctx, r, infra.Networking, "networks", "networks", nil)
	if err != nil {
		return nil, err
	}
	networks := []infra.ExistingNetwork{}
	for _, n := range listed {
		// An admin is shown the networks of every project.
		own := cmp.Or(n.ProjectID, n.TenantID) == r.ProjectID
		if infra.IsMarker(n.Description) || !own && !n.Shared && !n.External {
			continue
		}
		networks = append(networks, infra.ExistingNetwork{
			ID: n.ID, Name: cmp.Or(n.Name, n.ID), External: n.External, Default: n.External && n.Default,
			Shared: n.Shared, Own: own, Routed: routed[n.ID],
		})
	}
	slices.SortFunc(networks, func(a, b infra.ExistingNetwork) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return networks, nil
}

type neutronQuota struct{ Limit, Used, Reserved int }

// quotaDetails returns Neutron's quotas with their use, by its own names.
func (r *Region) quotaDetails(ctx context.Context) (map[string]neutronQuota, error) {
	var answer struct{ Quota map[string]neutronQuota }
	err := r.call(ctx, infra.Networking, http.MethodGet, "quotas/"+url.PathEscape(r.ProjectID)+"/details", nil, &answer)
	return answer.Quota, err
}

func (r *Region) networkQuotas(ctx context.Context) ([]infra.Quota, error) {
	details, err := r.quotaDetails(ctx)
	if err != nil {
		return nil, optional(err)
	}
	var quotas []infra.Quota
	for _, name := range []struct{ ours, theirs string }{
		{"networks", "network"}, {"subnets", "subnet"}, {"ports", "port"}, {"routers", "router"}, {"public_ips", "floatingip"},
		{"security_groups", "security_group"}, {"security_group_rules", "security_group_rule"},
	} {
		if q, ok := details[name.theirs]; ok {
			quotas = append(quotas, infra.Quota{Service: infra.Networking, Name: name.ours, Used: q.Used + q.Reserved, Limit: max(q.Limit, -1)})
		}
	}
	return quotas, nil
}
