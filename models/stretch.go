package models

import (
	"maps"
	"math"

	"github.com/slipway-portal/slipway/models/spec"
)

// stillOpen is the end of a stretch that has none yet.
const stillOpen int64 = math.MaxInt64

// Meter records that from now on a resource has this much in the cloud. The caller saves the resource.
//
// Use is stored as stretches of time in which it did not change, so nothing is sampled, and a
// time in which Slipway was down counts like any other.
func (tx *Tx) Meter(resource *Resource, use spec.Usage) error {
	if maps.Equal(resource.Metered, use) {
		return nil
	}
	now := tx.Now.UnixMilli()
	// Another replica's clock may be ahead, and a stretch must not end before it begins.
	if err := tx.db.Exec("UPDATE stretches SET until = CASE WHEN since > ? THEN since ELSE ? END WHERE resource_id = ? AND until = ?",
		now, now, resource.ID, stillOpen).Error; err != nil {
		return err
	}
	if resource.Metered = use; len(use) == 0 {
		return nil
	}
	holder, err := tx.Leaseholder(resource)
	if err != nil {
		return err
	}
	row := map[string]any{
		"id": NewID(), "team_id": resource.TeamID, "resource_id": resource.ID, "name": resource.Name, "kind": resource.Kind,
		"parent": "", "owner": resource.Owner, "since": now, "until": stillOpen,
	}
	if holder != resource {
		row["parent"] = holder.Name
	}
	for _, key := range MeteredKeys {
		row[key] = use[key]
	}
	return tx.db.Table("stretches").Create(row).Error
}

// MeteredKeys are the amounts whose use is recorded. Each is a column of the stretches and of the shifts.
var MeteredKeys = []string{"servers", "vcpus", "ram_gb", "volume_gb", "public_ips", "identities", "vlans"}
