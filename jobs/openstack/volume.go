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

const markerKey = "slipway"

var volumeDriver = driver{
	service: infra.Storage,
	watcher: infra.Storage,
	find:    findVolume,
	create:  createVolume,
	update:  growVolume,
	delete:  deleteVolume,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		volume, err := b.volume(ctx, o.ID)
		return volume.seen(o), err
	},
	marked: markedVolumes,
	adopt:  adoptVolume,
}

type cinderVolume struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Status      string            `json:"status"`
	SizeGB      int               `json:"size"`
	Zone        string            `json:"availability_zone"`
	Metadata    map[string]string `json:"metadata"`
	Snapshot    string            `json:"snapshot_id"`
	Source      string            `json:"source_volid"`
	Attachments []struct {
		ServerID string `json:"server_id"`
		Device   string `json:"device"`
	} `json:"attachments"`
	ProjectID string `json:"os-vol-tenant-attr:tenant_id"`
	Type      string `json:"volume_type"`
	Bootable  string `json:"bootable"`
	Image     struct {
		ID   string `json:"image_id"`
		Name string `json:"image_name"`
	} `json:"volume_image_metadata"`
}

func (v cinderVolume) seen(o Object) infra.Seen {
	p := paramsOf[infra.Volume](o)
	restoredByOthers := v.Snapshot != "" && p.Snapshot == "" && p.CopyOf == ""
	seen := infra.Seen{
		ID: v.ID, Facts: infra.Facts{Zone: v.Zone, SizeGB: v.SizeGB, Image: v.Image.ID}, Differs: v.SizeGB < p.SizeGB,
		Used: len(v.Attachments) > 0 || restoredByOthers || v.Source != "" || v.Metadata["src_backup_id"] != "" || strings.Contains(v.Status, "restoring"),
	}
	switch {
	case v.Status == "available" || v.Status == "in-use":
		seen.Phase = infra.Ready
	case strings.HasPrefix(v.Status, "error"):
		seen.Phase, seen.Fault = infra.Broken, "its status is "+tidy(v.Status)
	}
	return seen
}

func getVolume(ctx context.Context, r *Region, id string) (cinderVolume, error) {
	return exchange[cinderVolume](ctx, r, infra.Storage, http.MethodGet, "volumes/"+id, "volume", nil)
}

func (b *reading) listVolumes(ctx context.Context) error {
	return listOnce(b, &b.volumes, func(v cinderVolume) string { return v.ID }, func() ([]cinderVolume, error) {
		return list[cinderVolume](ctx, b.Region, infra.Storage, "volumes/detail", "volumes", b.inProject(url.Values{}))
	})
}

func (b *reading) volume(ctx context.Context, id string) (cinderVolume, error) {
	err := b.listVolumes(ctx)
	if volume, listed := b.volumes[id]; listed || err != nil {
		return volume, err
	}
	return getVolume(ctx, b.Region, id)
}

func markedVolumes(ctx context.Context, b *reading) (marked []infra.Marked, err error) {
	err = b.listVolumes(ctx)
	for _, volume := range b.volumes {
		if marker := volume.Metadata[markerKey]; infra.IsMarker(marker) {
			marked = append(marked, infra.Marked{ID: volume.ID, Name: volume.Name, Marker: marker})
		}
	}
	return marked, err
}

func findVolume(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	query := url.Values{"metadata": {fmt.Sprintf("{%q:%q}", markerKey, o.Marker)}}
	listed, err := list[cinderVolume](ctx, r, infra.Storage, "volumes/detail", "volumes", r.inProject(query))
	var found []infra.Seen
	for _, volume := range slices.Backward(listed) { // oldest first
		if volume.Metadata[markerKey] == o.Marker {
			found = append(found, volume.seen(o))
		}
	}
	return found, err
}

func createVolume(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Volume](o)
	if !o.Inventory.Knows(infra.Storage) {
		return infra.Seen{}, unread(infra.Storage)
	}
	body := fields{"name": o.Name, "size": p.SizeGB, "metadata": fields{markerKey: o.Marker}}.
		set("volume_type", p.VolumeType).set("availability_zone", zoneFor(o, o.Inventory.VolumeZones))
	var err error
	switch {
	case p.Image != "":
		body["imageRef"], err = imageFor(o, p.Image)
	case p.Snapshot != "":
		body["snapshot_id"], err = peerID(o, o.Origin)
	case p.CopyOf != "":
		body["snapshot_id"], body["size"] = o.Peers[p.CopyOf].ID, o.Peers[p.CopyOf].Facts.SizeGB
	}
	if err != nil {
		return infra.Seen{}, err
	}
	volume, err := exchange[cinderVolume](ctx, r, infra.Storage, http.MethodPost, "volumes", "volume", body)
	return volume.seen(o), err
}

func growVolume(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	volume, err := getVolume(ctx, r, o.ID)
	seen := volume.seen(o)
	switch {
	case err != nil || !seen.Differs || seen.Phase == infra.Broken:
		return seen, unsent(err)
	case seen.Phase == infra.Busy:
		return seen, volume.notFree()
	}
	seen.Phase = infra.Busy
	body := fields{"os-extend": fields{"new_size": paramsOf[infra.Volume](o).SizeGB}}
	err = r.call(ctx, infra.Storage, http.MethodPost, "volumes/"+o.ID+"/action", body, nil)
	if is(err, Refused) {
		// An attach or a detach may have begun since the read.
		if now, readErr := getVolume(ctx, r, o.ID); readErr == nil && now.Status != volume.Status {
			err = now.notFree()
		}
	}
	return seen, err
}

func deleteVolume(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	err := r.call(ctx, infra.Storage, http.MethodDelete, "volumes/"+o.ID, nil, nil)
	if err == nil || Classify(err).Status != http.StatusBadRequest {
		return o.busy(), err
	}
	// Cinder says 400 for all that may pass: attached, still being made, has snapshots, or going already.
	if volume, readErr := getVolume(ctx, r, o.ID); is(readErr, NotFound) || volume.Status == "deleting" {
		return o.busy(), nil
	}
	return o.busy(), reclassify(err, Conflict)
}

func (v cinderVolume) notFree() error {
	return &Error{Class: Conflict, Service: infra.Storage, Message: fmt.Sprintf("the volume %s is %s", v.ID, tidy(v.Status))}
}

// blameBusyVolume turns Nova's 400 into a conflict if its cause will pass: the volume is still
// leaving another server.
func blameBusyVolume(ctx context.Context, r *Region, id string, refusal error) error {
	volume, err := getVolume(ctx, r, id)
	switch {
	case is(err, NotFound) || strings.HasPrefix(volume.Status, "error"):
		return refusal
	case err != nil:
		return reclassify(err, Unavailable)
	case volume.Status != "available" || strings.Contains(Classify(refusal).Message, "status must be"):
		return reclassify(refusal, Conflict)
	default:
		return refusal
	}
}
