package openstack

import (
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

func (r *Region) storageInventory(ctx context.Context, inv *infra.Inventory) ([]infra.Quota, error) {
	types, err := list[struct{ Name string }](ctx, r, infra.Storage, "types", "volume_types", nil)
	if optional(err) != nil {
		return nil, err
	}
	inv.VolumeTypes = []string{}
	for _, t := range types {
		inv.VolumeTypes = append(inv.VolumeTypes, t.Name)
	}
	slices.Sort(inv.VolumeTypes)
	if inv.VolumeZones, err = r.availableZones(ctx, infra.Storage); err != nil {
		return nil, err
	}
	return r.absoluteLimits(ctx, infra.Storage,
		absoluteLimit{"volumes", "totalVolumesUsed", "maxTotalVolumes"},
		absoluteLimit{"volume_gb", "totalGigabytesUsed", "maxTotalVolumeGigabytes"},
		absoluteLimit{"snapshots", "totalSnapshotsUsed", "maxTotalSnapshots"})
}
