package openstack

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

var volumeSnapshotDriver = driver{
	service: infra.Storage,
	watcher: infra.Storage,
	find:    findSnapshot,
	create:  createSnapshot,
	delete:  deleteSnapshot,
	read:    readSnapshot,
	marked:  markedSnapshots,
}

type cinderSnapshot struct {
	ID, Name, Status string
	SizeGB           int    `json:"size"`
	VolumeID         string `json:"volume_id"`
	Metadata         map[string]string
}

// seen gives it its volume's zone, which Cinder does not tell, as that is where it is restored.
func (s cinderSnapshot) seen(o Object) infra.Seen {
	zone := o.Peers[paramsOf[infra.VolumeSnapshot](o).Volume].Facts.Zone
	seen := infra.Seen{ID: s.ID, Facts: infra.Facts{SizeGB: s.SizeGB, Parent: s.VolumeID, Zone: zone}}
	switch {
	case s.Status == "available":
		seen.Phase = infra.Ready
	case strings.HasPrefix(s.Status, "error"):
		seen.Phase, seen.Fault = infra.Broken, "its status is "+tidy(s.Status)
	}
	return seen
}

func getSnapshot(ctx context.Context, r *Region, id string) (cinderSnapshot, error) {
	return exchange[cinderSnapshot](ctx, r, infra.Storage, http.MethodGet, "snapshots/"+id, "snapshot", nil)
}

func listSnapshots(ctx context.Context, r *Region, query url.Values) ([]cinderSnapshot, error) {
	return list[cinderSnapshot](ctx, r, infra.Storage, "snapshots/detail", "snapshots", r.inProject(query))
}

func (b *reading) snapshots(ctx context.Context) (map[string]cinderSnapshot, error) {
	return listAt(b, "snapshots", func(s cinderSnapshot) string { return s.ID }, func() ([]cinderSnapshot, error) {
		return listSnapshots(ctx, b.Region, url.Values{})
	})
}

func readSnapshot(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
	index, err := b.snapshots(ctx)
	snapshot, listed := index[o.ID]
	if !listed && err == nil {
		snapshot, err = getSnapshot(ctx, b.Region, o.ID)
	}
	return snapshot.seen(o), err
}

func markedSnapshots(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	index, err := b.snapshots(ctx)
	for _, snapshot := range index {
		if marker := snapshot.Metadata[markerKey]; infra.IsMarker(marker) {
			marked = append(marked, infra.Marked{ID: snapshot.ID, Name: snapshot.Name, Marker: marker})
		}
	}
	return marked, err
}

func findSnapshot(ctx context.Context, r *Region, o Object) (found []infra.Seen, err error) {
	listed, err := listSnapshots(ctx, r, url.Values{"metadata": {fmt.Sprintf("{%q:%q}", markerKey, o.Marker)}})
	for _, snapshot := range slices.Backward(listed) { // oldest first
		if snapshot.Metadata[markerKey] == o.Marker {
			found = append(found, snapshot.seen(o))
		}
	}
	return found, err
}

// createSnapshot forces it, as Cinder asks for a volume that is attached.
func createSnapshot(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	id, err := peerID(o, paramsOf[infra.VolumeSnapshot](o).Volume)
	if err != nil {
		return infra.Seen{}, err
	}
	volume, err := getVolume(ctx, r, id)
	switch {
	case err != nil:
		return infra.Seen{}, unsent(err)
	case volume.Status == "reserved":
		return infra.Seen{}, &Error{Class: Conflict, Service: infra.Storage, Message: "the volume is held by a server that is shelved, or is only now taking it: " +
			"if that is shelved, start it"}
	case volume.Status != "available" && volume.Status != "in-use" && !strings.HasPrefix(volume.Status, "error"):
		return infra.Seen{}, volume.notFree()
	}
	body := fields{"volume_id": id, "name": o.Name, "force": true, "metadata": fields{markerKey: o.Marker}}
	snapshot, err := exchange[cinderSnapshot](ctx, r, infra.Storage, http.MethodPost, "snapshots", "snapshot", body)
	if is(err, Refused) {
		// An attach or a detach may have begun since the read.
		if now, readErr := getVolume(ctx, r, id); readErr == nil && now.Status != volume.Status {
			err = now.notFree()
		}
	}
	return snapshot.seen(o), err
}

func deleteSnapshot(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	err := r.call(ctx, infra.Storage, http.MethodDelete, "snapshots/"+o.ID, nil, nil)
	if err == nil || Classify(err).Status != http.StatusBadRequest {
		return o.busy(), err
	}
	// As for a volume, 400 is for all that may pass.
	if snapshot, readErr := getSnapshot(ctx, r, o.ID); is(readErr, NotFound) || snapshot.Status == "deleting" {
		return o.busy(), nil
	}
	return o.busy(), reclassify(err, Conflict)
}
