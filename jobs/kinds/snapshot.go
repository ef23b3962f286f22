package kinds

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const snapshotKey = string(spec.KindSnapshot)

var snapshotKind = Kind{
	Timeouts: minutes(90, 15, 30), Check: checkSnapshot, Objects: snapshotObjects, Outputs: snapshotOutputs, Uses: snapshotUses,
	Spent: spentScaffolding,
}

func snapshotObjects(r Resource) []Object {
	snapshot := Object{Key: snapshotKey, Label: "snapshot", Params: r.snapshotParams()}
	switch params := snapshot.Params.(type) {
	case *infra.VolumeSnapshot:
		snapshot.Needs = []infra.Ref{params.Volume}
	case *infra.ServerImage:
		snapshot.From = params.Server
	case *infra.VolumeImage:
		if snapshot.From = params.Copy; !isTaken(r.Rows) {
			return append(scaffolding(r, params.Disk), snapshot)
		}
	}
	return []Object{snapshot}
}

// snapshotParams stay as they are once the cloud has begun, whatever has become of the source. They
// are nil if it has not, and there is no source.
func (r Resource) snapshotParams() infra.Params {
	if row := snapshotRow(r.Rows); row != nil && slices.ContainsFunc(r.Rows, (*models.Object).MayExist) {
		return row.Params
	}
	if r.Origin == nil {
		return nil
	}
	server, ok := r.Origin.Spec.(*spec.Server)
	if !ok {
		return &infra.VolumeSnapshot{Volume: r.Origin.main()}
	}
	if disk := systemVolume(r.Origin.Name, server); disk != "" {
		return &infra.VolumeImage{Disk: disk, Copy: r.ref("disk_copy")}
	}
	return &infra.ServerImage{Server: r.Origin.main()}
}

// scaffolding is the way to an image of a server that boots from a volume. Nova's own way leaves Cinder
// snapshots that bear no marker, of its data volumes too, and that keep its disk from being deleted.
func scaffolding(r Resource, disk infra.Ref) []Object {
	name, ref := r.Name+"-temporary", r.ref("disk_snapshot")
	frozen := Object{Key: "disk_snapshot", Label: "temporary disk snapshot", Name: name, Params: &infra.VolumeSnapshot{Volume: disk}, From: disk}
	if server := r.Origin; server != nil && (server.Stored == nil || server.Stored.ReadyAt == nil) {
		frozen.After = []infra.Ref{server.main()}
	}
	return []Object{frozen, {Key: "disk_copy", Label: "temporary volume", Name: name, Params: &infra.Volume{CopyOf: ref}, Needs: []infra.Ref{ref}}}
}

func spentScaffolding(rows []*models.Object) []*models.Object {
	if !isTaken(rows) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *models.Object) bool { return !row.Wanted || row.Key() == snapshotKey })
}

// snapshotRow is nil if there is none, or its delete has been sent.
func snapshotRow(rows []*models.Object) *models.Object {
	for _, row := range slices.Backward(rows) {
		if row.Key() == snapshotKey && row.State != models.ObjectDeleting && row.State != models.ObjectGone {
			return row
		}
	}
	return nil
}

func isTaken(rows []*models.Object) bool {
	row := snapshotRow(rows)
	return row != nil && row.ReadyAt != nil
}

// OfVolume reports whether a snapshot is a volume's, and not a server's. It needs its Rows or its Origin.
func OfVolume(snapshot Resource) bool { return infra.Clings(snapshot.snapshotParams()) }

// OfServer is the converse, and false too for a snapshot whose source is missing.
func OfServer(snapshot Resource) bool { return snapshot.snapshotParams() != nil && !OfVolume(snapshot) }

func snapshotOutputs(seen map[string]infra.Seen) map[string]string {
	snapshot := seen[snapshotKey]
	outputs := imageOutputs("snapshot_id", snapshot)
	if snapshot.Facts.Parent != "" {
		outputs["source_kind"] = string(spec.KindVolume)
	} else if snapshot.ID != "" {
		outputs["source_kind"] = string(spec.KindServer)
	}
	return outputs
}

// snapshotUses is the size that its volume had, as Cinder's quota counts it.
func snapshotUses(r Resource) spec.Usage {
	switch row := snapshotRow(r.Rows); {
	case !OfVolume(r):
		return nil
	case isTaken(r.Rows) || r.Origin == nil:
		return spec.Usage{"volume_gb": float64(row.Facts.SizeGB)}
	default:
		return volumeUses(*r.Origin)
	}
}
