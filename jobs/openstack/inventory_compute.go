package openstack

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

func (r *Region) computeInventory(ctx context.Context, inv *infra.Inventory) (quotas []infra.Quota, err error) {
	if inv.Flavors, err = r.enabledFlavors(ctx); err != nil {
		return nil, err
	}
	if inv.Zones, err = r.availableZones(ctx, infra.Compute); err != nil {
		return nil, err
	}
	quotas, err = r.absoluteLimits(ctx, infra.Compute,
		absoluteLimit{"servers", "totalInstancesUsed", "maxTotalInstances"},
		absoluteLimit{"vcpus", "totalCoresUsed", "maxTotalCores"},
		absoluteLimit{"ram_mb", "totalRAMUsed", "maxTotalRAMSize"},
		absoluteLimit{"server_groups", "totalServerGroupsUsed", "maxServerGroups"},
		absoluteLimit{"key_pairs", "", "maxTotalKeypairs"})
	if err != nil {
		return nil, err
	}
	return r.countKeypairs(ctx, quotas)
}

// enabledFlavors lists the flavors, smallest first.
func (r *Region) enabledFlavors(ctx context.Context) ([]infra.Flavor, error) {
	listed, err := list[struct {
		ID, Name         string
		VCPUs, RAM, Disk int
		Disabled         bool `json:"OS-FLV-DISABLED:disabled"`
	}](ctx, r, infra.Compute, "flavors/detail", "flavors", nil)
	if err != nil {
		return nil, err
	}
	flavors := []infra.Flavor{}
	for _, f := range listed {
		if !f.Disabled {
			flavors = append(flavors, infra.Flavor{ID: f.ID, Name: f.Name, VCPUs: f.VCPUs, RAMMB: f.RAM, DiskGB: f.Disk})
		}
	}
	slices.SortFunc(flavors, func(a, b infra.Flavor) int {
		return cmp.Or(a.VCPUs-b.VCPUs, a.RAMMB-b.RAMMB, a.DiskGB-b.DiskGB, cmp.Compare(a.Name, b.Name))
	})
	return flavors, nil
}
