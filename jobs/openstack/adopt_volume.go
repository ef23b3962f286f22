package openstack

import (
	"cmp"
	"context"

	"github.com/slipway-portal/slipway/models/infra"
)

func adoptVolume(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Volume](o)
	volume, err := importedVolume(ctx, r, o)
	seen := volume.seen(o)
	switch {
	case err != nil:
	case seen.Phase != infra.Ready:
		err = unfit(seen.Phase, infra.Storage, volume.Status)
	case volume.SizeGB != p.SizeGB:
		err = mismatch("size in GB", volume.SizeGB, p.SizeGB)
	case p.VolumeType != "" && volume.Type != p.VolumeType:
		err = mismatch("type", tidy(volume.Type), p.VolumeType)
	case p.Zone != "" && volume.Zone != p.Zone:
		err = mismatch("zone", tidy(volume.Zone), p.Zone)
	case p.Image != "":
		err = sameImage(o, p.Image, volume.Image.ID, volume.Image.Name)
	}
	return seen, err
}

func importedVolume(ctx context.Context, r *Region, o Object) (cinderVolume, error) {
	if paramsOf[infra.Volume](o).Image == "" {
		volume, err := getVolume(ctx, r, o.Import)
		// Cinder names the project only to those who can see others.
		return volume, r.ours("volume", o.Import, cmp.Or(volume.ProjectID, r.ProjectID), err)
	}
	// Only a system disk has an image, and its resource is a server.
	server, err := importedServer(ctx, r, o)
	if err != nil {
		return cinderVolume{}, err
	}
	return bootVolume(ctx, r, server)
}

func bootVolume(ctx context.Context, r *Region, server novaServer) (cinderVolume, error) {
	var attached []cinderVolume
	for _, listed := range server.Volumes {
		volume, err := getVolume(ctx, r, listed.ID)
		if err != nil {
			return volume, err
		}
		attached = append(attached, volume)
	}
	root := server.rootAmong(attached)
	if root.ID == "" {
		return root, refusal("the server does not boot from a volume: leave boot_disk_gb out")
	}
	return root, nil
}

// rootAmong returns the volume that the server boots from, or the zero one. Nova tells the root
// device only to the cloud's admin; it is the first that holds a bootable volume.
func (s novaServer) rootAmong(volumes []cinderVolume) (root cinderVolume) {
	if s.imageID() != "" {
		return root
	}
	var first string
	for _, volume := range volumes {
		for _, attachment := range volume.Attachments {
			if attachment.ServerID == s.ID && volume.Bootable == "true" && (root.ID == "" || attachment.Device < first) {
				root, first = volume, attachment.Device
			}
		}
	}
	return root
}

func adoptAttachment(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	_, volumeID := attachmentParts(o)
	volume, err := getVolume(ctx, r, volumeID)
	seen := volume.attachment(o)
	switch {
	case err != nil:
		return seen, err
	case seen.Phase == infra.Gone:
		return seen, refusal("the volume is not attached to this server: import the server without it, and add it afterwards")
	default:
		return seen, unfit(seen.Phase, infra.Storage, volume.Status)
	}
}
