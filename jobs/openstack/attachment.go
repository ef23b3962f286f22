package openstack

import (
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// An attachment has no marker: it is ours as the link between our server and our volume. Its ID is
// the volume's, as in Nova. Nova answers before the work is done, and Cinder tells when it is.
var attachmentDriver = driver{
	service: infra.Compute,
	watcher: infra.Storage,
	unique:  true,
	find:    findAttachment,
	create:  attach,
	delete:  detach,
	read: func(ctx context.Context, b *reading, o Object) (infra.Seen, error) {
		volume, err := b.volume(ctx, o.ID)
		return volume.attachment(o), err
	},
	adopt: adoptAttachment,
}

func attachmentParts(o Object) (attachments, volumeID string) {
	p := paramsOf[infra.Attachment](o)
	return "servers/" + o.Peers[p.Server].ID + "/os-volume_attachments", o.Peers[p.Volume].ID
}

func (v cinderVolume) attachment(o Object) infra.Seen {
	seen := infra.Seen{ID: v.ID, Phase: infra.Gone}
	for _, attachment := range v.Attachments {
		if attachment.ServerID == o.Peers[paramsOf[infra.Attachment](o).Server].ID {
			seen.Phase = infra.Ready
		}
	}
	switch server := o.Peers[paramsOf[infra.Attachment](o).Server]; {
	// A shelved server has no host to attach it to, and Cinder only keeps it for that server.
	case v.Status == "reserved" && infra.PowerOf(server.Facts.Status) == "shelved":
		seen.Phase = infra.Ready
	case v.Status == "reserved" || v.Status == "attaching" || v.Status == "detaching":
		seen.Phase = infra.Busy
	}
	return seen
}

func findAttachment(ctx context.Context, r *Region, o Object) ([]infra.Seen, error) {
	attachments, volumeID := attachmentParts(o)
	err := r.call(ctx, infra.Compute, http.MethodGet, attachments+"/"+volumeID, nil, nil)
	if is(err, NotFound) {
		return nil, nil
	}
	return []infra.Seen{{ID: volumeID, Phase: infra.Busy}}, err
}

func attach(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	attachments, volumeID := attachmentParts(o)
	err := r.call(ctx, infra.Compute, http.MethodPost, attachments, fields{"volumeAttachment": fields{"volumeId": volumeID}}, nil)
	if is(err, Refused) {
		err = blameBusyVolume(ctx, r, volumeID, err)
	}
	return infra.Seen{ID: volumeID, Phase: infra.Busy}, err
}

func detach(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	attachments, volumeID := attachmentParts(o)
	err := r.call(ctx, infra.Compute, http.MethodDelete, attachments+"/"+volumeID, nil, nil)
	if is(err, NotFound) || is(err, Refused) && Classify(err).Status == http.StatusBadRequest {
		// It is coming, going or gone. Cinder will tell which, and the call is sent again if it stays.
		err = nil
	}
	return o.busy(), err
}
