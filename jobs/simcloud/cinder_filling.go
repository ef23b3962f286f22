package simcloud

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"
)

const (
	volumeUploading  = "uploading"
	stepUploadVolume = "volume.upload"
)

// fill gives a new volume what comes with its image or its snapshot, if it has either.
func (s *state) fill(c *call, v *volume) error {
	if v.Snapshot != "" {
		return s.restore(c, v)
	}
	if v.Image == "" {
		return nil
	}
	switch i, ok := s.image(c, v.Image); {
	case !ok:
		return badRequest("Invalid image identifier or unable to access requested image.")
	case i.Status != imageActive:
		return badRequest("Invalid input received: Image %s is not active.", i.ID)
	case v.Size < i.minDiskGB():
		return badRequest("Invalid input received: Volume size %dGB cannot be smaller than the image minDisk size %dGB.", v.Size, i.minDiskGB())
	default:
		v.Inherited = i.bequest()
		return nil
	}
}

func (s *state) restore(c *call, v *volume) error {
	switch n, err := s.snapshot(c, v.Snapshot); {
	case err != nil:
		return err
	case n.Status != volumeAvailable:
		return badRequest("Invalid snapshot: Originating snapshot status must be one of 'available' values")
	case v.Size < n.Of.Size:
		return badRequest("Invalid input received: Volume size '%d'GB cannot be smaller than the snapshot size %dGB. They must be >= original snapshot size.", v.Size, n.Of.Size)
	case cmp.Or(v.Zone, n.Of.Zone) != n.Of.Zone:
		return badRequest("Invalid input received: Volume must be in the same availability zone as the snapshot")
	default:
		v.Zone, v.Image, v.Inherited = n.Of.Zone, n.Of.Image, n.Of.Inherited
		return nil
	}
}

// finishFilling notes that it has looked for the image's signature. As in Zed, that fails if the image has such a note itself.
func (s *state) finishFilling(v *volume) {
	const note = "signature_verified"
	status := volumeAvailable
	if v.Image != "" && v.Snapshot == "" {
		if v.Inherited.Properties[note] != "" {
			status = "error"
		}
		v.Inherited.Properties = dict(v.Inherited.Properties)
		v.Inherited.Properties[note] = "False"
	}
	s.setVolumeStatus(v, status)
}

func (s *state) actOnVolume(c *call) (any, error) {
	var actions map[string]json.RawMessage
	switch _ = json.Unmarshal(c.peek(), &actions); { // the action tells what is wrong with its body
	case actions["os-volume_upload_image"] != nil:
		return s.uploadVolume(c)
	case actions["os-unset_image_metadata"] != nil:
		return nil, s.unsetImageMetadata(c)
	default:
		return s.extendVolume(c)
	}
}

func (s *state) unsetImageMetadata(c *call) error {
	in, err := decodeWith[struct {
		Key string `json:"key"`
	}](c, "os-unset_image_metadata")
	if err != nil {
		return err
	}
	v, err := s.volume(c, c.PathValue("id"))
	if err != nil {
		return err
	}
	if _, has := v.Inherited.Properties[in.Key]; !has {
		return notFound("Glance metadata for volume/snapshot %s cannot be found.", v.ID)
	}
	v.Inherited.Properties = maps.Clone(v.Inherited.Properties) // its snapshots keep theirs
	delete(v.Inherited.Properties, in.Key)
	s.volumes.put(v)
	c.status = http.StatusOK
	return nil
}

func (s *state) uploadVolume(c *call) (any, error) {
	in, err := decodeWith[struct {
		Name   string `json:"image_name"`
		Format string `json:"disk_format"`
	}](c, "os-volume_upload_image")
	if err != nil {
		return nil, err
	}
	v, err := s.volume(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if v.Status != volumeAvailable {
		return nil, badRequest("Invalid volume: Volume %s status must be available", v.ID)
	}
	i := s.newImage(v.Project, in.Name, v.Inherited)
	i.Format, i.Size, v.Upload = cmp.Or(in.Format, "raw"), int64(v.Size)<<30, i.ID
	s.images.put(i)
	s.setVolumeStatus(v, volumeUploading)
	s.after(imageTime, stepUploadVolume, v.ID)
	return object{"os-volume_upload_image": object{"id": v.ID, "status": v.Status, "image_id": i.ID, "image_name": i.Name}}, nil
}

func (s *state) finishUpload(v *volume) {
	on(s.images, s.activate)(v.Upload)
	v.Upload = ""
	s.setVolumeStatus(v, volumeAvailable)
}
