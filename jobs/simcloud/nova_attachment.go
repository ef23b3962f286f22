package simcloud

import (
	"slices"
	"time"

	"github.com/google/uuid"
)

const (
	attachTime = time.Second

	stepAttachVolume = "volume.attach"
	stepDetachVolume = "volume.detach"
)

// An attachment is kept on its volume. Nova shows it at once, Cinder only when it is complete.
type attachment struct {
	ID, Server, Device     string
	Root, DeleteWithServer bool
	Completed              time.Time
}

func attachmentView(vol *volume) object {
	return object{"id": vol.ID, "volumeId": vol.ID, "serverId": vol.Attachment.Server, "device": vol.Attachment.Device}
}

func (s *state) attachVolume(c *call) (any, error) {
	in, err := decode[struct{ VolumeID, Device, Tag string }](c, "volumeAttachment")
	if err != nil {
		return nil, err
	}
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	if err := v.checkReady("attach_volume"); err != nil {
		return nil, err
	}
	vol, err := s.volume(c, in.VolumeID)
	switch {
	case err != nil:
		return nil, err
	case vol.Attachment != nil:
		return nil, badRequest("Invalid volume: volume %s is already attached to instances: %s", vol.ID, vol.Attachment.Server)
	case v.Status == serverShelved:
		return nil, badRequest("Invalid volume: Instance %s and volume %s are not in the same availability_zone. "+
			"Instance is in None. Volume is in %s", v.ID, vol.ID, vol.Zone)
	case vol.Zone != v.Zone:
		return nil, badRequest("Invalid volume: Instance %s and volume %s are not in the same availability_zone. "+
			"Instance is in %s. Volume is in %s", v.ID, vol.ID, v.Zone, vol.Zone)
	case vol.Status != volumeAvailable:
		return nil, notAvailable(vol)
	}
	s.logAction(c, v, "attach_volume")
	s.reserve(vol, attachment{Server: v.ID})
	s.after(attachTime, stepAttachVolume, vol.ID)
	return object{"volumeAttachment": attachmentView(vol)}, nil
}

func (s *state) listAttachments(c *call) (any, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, err
	}
	return object{"volumeAttachments": mapped(s.volumes.where("server", v.ID), attachmentView)}, nil
}

func (s *state) showAttachment(c *call) (any, error) {
	_, vol, err := s.attached(c)
	if err != nil {
		return nil, err
	}
	return object{"volumeAttachment": attachmentView(vol)}, nil
}

func (s *state) detachVolume(c *call) (any, error) {
	v, vol, err := s.attached(c)
	if err != nil {
		return nil, err
	}
	if vol.Attachment.Root {
		return nil, badRequest("Cannot detach a root device volume")
	}
	if err := v.checkReady("detach_volume"); err != nil {
		return nil, err
	}
	if v.Status == serverShelved {
		s.logAction(c, v, "detach_volume")
		s.release(vol)
		return nil, nil
	}
	if vol.Status != volumeInUse {
		return nil, badRequest("Invalid volume: Invalid input received: Invalid volume: Unable to detach volume. " +
			"Volume status must be 'in-use' and attach_status must be 'attached' to detach. (HTTP 400)")
	}
	s.logAction(c, v, "detach_volume")
	s.setVolumeStatus(vol, volumeDetaching)
	s.after(attachTime, stepDetachVolume, vol.ID)
	return nil, nil
}

// attached returns the server and the volume of the attachment that a call's path names.
func (s *state) attached(c *call) (*server, *volume, error) {
	v, err := s.server(c)
	if err != nil {
		return nil, nil, err
	}
	vol, ok := s.volumes.get(c.PathValue("volume"))
	if !ok || vol.Attachment == nil || vol.Attachment.Server != v.ID {
		return nil, nil, notFound("Instance %s is not attached to volume %s", v.ID, c.PathValue("volume"))
	}
	return v, vol, nil
}

func (v *server) checkReady(action string) error {
	if !slices.Contains([]string{serverActive, serverStopped, serverPaused, serverResized, serverShelved}, v.Status) {
		return conflict("Cannot '%s' instance %s while it is in vm_state %s", action, v.ID, v.vmState())
	}
	if v.Task != "" {
		return conflict("Cannot '%s' instance %s while it is in task_state %s", action, v.ID, v.Task)
	}
	return nil
}

func notAvailable(vol *volume) error {
	return badRequest("Invalid volume: Invalid input received: Invalid volume: Volume %s status must be available or downloading "+
		"to reserve, but the current status is %s. (HTTP 400)", vol.ID, vol.Status)
}

// reserve begins an attachment, on the server's first free device.
func (s *state) reserve(vol *volume, a attachment) {
	taken := mapped(s.volumes.where("server", a.Server), func(vol *volume) string { return vol.Attachment.Device })
	a.ID, a.Device = uuid.NewString(), deviceName(0)
	for i := 1; !a.Root && (i == 1 || slices.Contains(taken, a.Device)); i++ {
		a.Device = deviceName(i)
	}
	vol.Attachment = &a
	s.setVolumeStatus(vol, volumeReserved)
}

// deviceName counts vda to vdz, then vdaa.
func deviceName(i int) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	if i < len(letters) {
		return "/dev/vd" + letters[i:i+1]
	}
	last := i % len(letters)
	return deviceName(i/len(letters)-1) + letters[last:last+1]
}

func (s *state) finishAttach(vol *volume) {
	if vol.Status == volumeReserved {
		vol.Attachment.Completed = s.now
		s.setVolumeStatus(vol, volumeInUse)
	}
}

func (s *state) finishDetach(vol *volume) {
	if vol.Status == volumeDetaching {
		s.release(vol)
	}
}

func (s *state) release(vol *volume) {
	vol.Attachment = nil
	if vol.Status != volumeExtending {
		vol.Status = volumeAvailable
	}
	s.setVolumeStatus(vol, vol.Status)
}
