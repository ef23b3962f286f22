package kinds

import (
	"cmp"
	"maps"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Metered is what a resource's objects take of the cloud, as they were last seen. Unlike Uses it
// has no regard for what is only planned, and a shelved server counts for its disks and addresses alone.
func Metered(r *models.Resource, rows []*models.Object, inventory func() *infra.Inventory) spec.Usage {
	use := spec.Usage{}
	for _, o := range rows {
		if o.ReadyAt == nil || !o.MayExist() || o.Damage == models.DamageLost {
			continue
		}
		switch params := o.Params.(type) {
		case *infra.Server:
			if infra.PowerOf(o.Facts.Status) != spec.Shelved {
				use["servers"]++
				meterSize(use, r, inventory(), cmp.Or(o.Facts.Flavor, onceSettled(o, params.Flavor)))
			}
		case *infra.Database:
			use["volume_gb"] += float64(o.Facts.SizeGB)
			meterSize(use, r, inventory(), onceSettled(o, params.Flavor))
		case *infra.Volume, *infra.VolumeSnapshot:
			use["volume_gb"] += float64(o.Facts.SizeGB)
		case *infra.FloatingIP:
			use["public_ips"]++
		case *infra.Project:
			use["identities"]++
		case *infra.Network:
			if o.Facts.Segment != (infra.Segment{}) && r.Uses["vlans"] > 0 {
				use["vlans"]++
			}
		}
	}
	maps.DeleteFunc(use, func(_ string, amount float64) bool { return amount <= 0 })
	return use
}

func onceSettled(o *models.Object, flavor string) string {
	if !o.Settled() {
		return ""
	}
	return flavor
}

// meterSize goes by what was known before in the middle of a resize, and for a flavor that has been retired.
func meterSize(use spec.Usage, r *models.Resource, inventory *infra.Inventory, flavor string) {
	for key, amount := range flavorUses(inventory, flavor) {
		if amount == Unknown || flavor == "" {
			amount = cmp.Or(r.Metered[key], r.WillUse[key])
		}
		use[key] += amount
	}
}
