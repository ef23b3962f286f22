package simcloud

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	volumeTime = 1500 * time.Millisecond

	stepCreateVolume = "volume.create"
	stepExtendVolume = "volume.extend"
	stepDeleteVolume = "volume.delete"
)

func (s *state) setVolumeStatus(v *volume, status string) {
	v.Status, v.Updated = status, s.now
	s.volumes.put(v)
}

func (s *state) createVolume(c *call) (any, error) {
	// Cinder ignores fields that it doesn't know.
	in, err := decodeWith[struct {
		Name, Description string
		Size              int
		Metadata          map[string]string
		Zone              string `json:"availability_zone"`
		Type              string `json:"volume_type"`
		Image             string `json:"imageRef"`
		Snapshot          string `json:"snapshot_id"`
		Source            string `json:"source_volid"`
	}](c, "volume")
	switch {
	case err != nil:
		return nil, err
	case in.Source != "":
		return nil, badRequest("The simulated cloud makes a volume only blank, or from an image or a snapshot.")
	case in.Size < 1:
		return nil, badRequest("Invalid input for field/attribute size. Value: %d. %[1]d is less than the minimum of 1", in.Size)
	case !slices.Contains([]string{"", defaultVolumeType.Name, defaultVolumeType.ID}, in.Type):
		return nil, notFound("Volume type with name %s could not be found.", in.Type)
	case in.Zone != "" && !slices.Contains(zones, in.Zone):
		return nil, badRequest("Availability zone '%s' is invalid.", in.Zone)
	}
	v := &volume{
		ID: uuid.NewString(), Project: c.project, User: c.token.User, Name: in.Name, Description: in.Description, Size: in.Size,
		Zone: in.Zone, Image: in.Image, Snapshot: in.Snapshot, Metadata: in.Metadata, Status: volumeCreating, Created: s.now,
	}
	if err := cmp.Or(s.fill(c, v), s.checkVolumeSize(c.project, in.Size), s.checkVolumeQuota(c.project, 1, in.Size)); err != nil {
		return nil, err
	}
	v.Zone = cmp.Or(v.Zone, zones[0])
	s.volumes.put(v)
	s.after(volumeTime, stepCreateVolume, v.ID)
	view := volumeView(c, v)
	delete(view, "os-vol-tenant-attr:tenant_id") // an extension adds it, and only to reads
	return object{"volume": view}, nil
}

func (s *state) extendVolume(c *call) (any, error) {
	in, err := decode[struct {
		NewSize int `json:"new_size"`
	}](c, "os-extend")
	if err != nil {
		return nil, err
	}
	v, err := s.volume(c, c.PathValue("id"))
	switch {
	case err != nil:
		return nil, err
	case in.NewSize <= v.Size:
		return nil, badRequest("Invalid input received: New size for extend must be greater than current size. (current: %d, extended: %d).",
			v.Size, in.NewSize)
	case v.Status != volumeAvailable && (v.Status != volumeInUse || c.minor < 42):
		return nil, badRequest("Invalid volume: Volume %s status must be '{'status': 'available'}' to extend, currently %s.", v.ID, v.Status)
	}
	if err := cmp.Or(s.checkVolumeSize(v.Project, in.NewSize), s.checkVolumeQuota(v.Project, 0, in.NewSize-v.Size)); err != nil {
		return nil, err
	}
	v.NewSize = in.NewSize
	s.setVolumeStatus(v, volumeExtending)
	s.after(volumeTime, stepExtendVolume, v.ID)
	return nil, nil
}

func (s *state) finishExtend(v *volume) {
	if v.Status != volumeExtending {
		return
	}
	v.Size, v.NewSize = v.NewSize, 0
	if v.Attachment != nil {
		s.setVolumeStatus(v, volumeInUse)
	} else {
		s.setVolumeStatus(v, volumeAvailable)
	}
}

func (s *state) deleteVolume(c *call) (any, error) {
	v, err := s.volume(c, c.PathValue("id"))
	if err != nil {
		return nil, err
	}
	if !slices.Contains([]string{volumeAvailable, "error", "error_restoring", "error_extending", "error_managing"}, v.Status) || s.snapshots.count("volume", v.ID) > 0 {
		return nil, badRequest("Invalid volume: Volume status must be available or error or error_restoring or error_extending " +
			"or error_managing and must not be migrating, attached, belong to a group, have snapshots, awaiting a transfer, " +
			"or be disassociated from snapshots after volume transfer.")
	}
	s.beginDelete(v)
	return nil, nil
}

func (s *state) beginDelete(v *volume) {
	s.setVolumeStatus(v, volumeDeleting)
	s.after(destroyTime, stepDeleteVolume, v.ID)
}
