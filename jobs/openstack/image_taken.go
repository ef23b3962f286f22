package openstack

import (
	"cmp"
	"context"
	"net/http"

	"github.com/slipway-portal/slipway/models/infra"
)

// createServerImage reads first, so that a server that is not fit for it is waited for, or refused, in plain words.
func createServerImage(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	source := paramsOf[infra.ServerImage](o).Server
	id, err := peerID(o, source)
	if err != nil {
		return infra.Seen{}, err
	}
	server, err := getServer(ctx, r, id)
	if err != nil {
		return infra.Seen{}, unsent(err)
	}
	if err := server.fitForSnapshot(source.Resource()); err != nil {
		return infra.Seen{}, err
	}
	var answer struct {
		ID string `json:"image_id"`
	}
	body := fields{"createImage": fields{"name": o.markedName(), "metadata": fields{privateKey: "true"}}}
	err = r.call(ctx, infra.Compute, http.MethodPost, "servers/"+id+"/action", body, &answer)
	return infra.Seen{ID: answer.ID, Phase: infra.Busy}, err
}

func (s novaServer) fitForSnapshot(name string) error {
	refuse := func(state, advice string) error {
		return &Error{Class: Refused, Service: infra.Compute, Message: name + " is " + state, Advice: advice}
	}
	switch power := infra.PowerOf(s.Status); {
	case s.atWork() || s.Status == awaitsConfirmation:
		return &Error{Class: Conflict, Service: infra.Compute, Message: name + " is busy (" + tidy(cmp.Or(s.Task, s.Status)) + "), and is waited for"}
	case power == "shelved":
		return refuse("shelved", "Start the server, and then retry.")
	case s.Status == "RESCUE":
		return refuse("in rescue", "End the rescue, and then retry.")
	case power == "":
		return refuse("in the state "+tidy(s.Status), "Bring the server back, as with a hard reboot, and then retry.")
	default:
		return nil
	}
}

// createVolumeImage asks for raw, the one format that needs no conversion, which a cloud may forbid.
func createVolumeImage(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	id, err := peerID(o, paramsOf[infra.VolumeImage](o).Copy)
	if err != nil {
		return infra.Seen{}, err
	}
	// Cinder notes this on a volume that it fills from an image, and hands it on to the volume's own images.
	// From an image that has it, it can fill no volume.
	unset := fields{"os-unset_image_metadata": fields{"key": "signature_verified"}}
	if err := optional(r.call(ctx, infra.Storage, http.MethodPost, "volumes/"+id+"/action", unset, nil)); err != nil {
		return infra.Seen{}, unsent(err)
	}
	answer, err := exchange[struct {
		ID string `json:"image_id"`
	}](ctx, r, infra.Storage, http.MethodPost, "volumes/"+id+"/action", "os-volume_upload_image",
		fields{"image_name": o.markedName(), "disk_format": "raw", "container_format": "bare"})
	if is(err, Refused) && Classify(err).Status == http.StatusBadRequest {
		err = blameBusyVolume(ctx, r, id, err) // an earlier try may still be leaving it
	}
	return infra.Seen{ID: answer.ID, Phase: infra.Busy}, err
}
