package simcloud

import (
	"encoding/json"
	"slices"
)

// A disk is an entry of block_device_mapping_v2.
type disk struct {
	ID               string      `json:"uuid"`
	Source           string      `json:"source_type"`
	Destination      string      `json:"destination_type"`
	BootIndex        json.Number `json:"boot_index"`
	DeleteWithServer bool        `json:"delete_on_termination"`
}

func (d disk) isRoot() bool { return d.BootIndex == "0" }

// isImage reports whether the entry only repeats imageRef, as the openstack command's does.
func (d disk) isImage() bool { return d.Source == "image" && d.Destination == "local" }

// checkDisks also gives a server that names no zone the zone of its volumes.
func (s *state) checkDisks(c *call, v *server, disks []disk) error {
	if v.Image == "" && !slices.ContainsFunc(disks, disk.isRoot) {
		return badRequest("Missing imageRef attribute")
	}
	for _, d := range disks {
		if d.isImage() {
			continue
		}
		if d.Source != "volume" || d.Destination != "volume" {
			return badRequest("Block Device Mapping is Invalid: the simulated cloud maps only existing volumes.")
		}
		vol, err := s.volume(c, d.ID)
		switch {
		case err != nil:
			return badRequest("Block Device Mapping is Invalid: failed to get volume %s.", d.ID)
		case d.isRoot() && v.Image != "":
			return badRequest("Block Device Mapping is Invalid: Boot sequence for the instance and image/block device mapping combination is not valid.")
		case d.isRoot() && !vol.bootable():
			return badRequest("Block Device %s is not bootable.", d.ID)
		case v.Zone != "" && v.Zone != vol.Zone:
			return badRequest("Server and volumes are not in the same availability zone. Server is in: %s. Volumes are in: %s", v.Zone, vol.Zone)
		case vol.Status != volumeAvailable:
			return notAvailable(vol)
		}
		v.Zone = vol.Zone
	}
	return nil
}

func (s *state) reserveDisks(v *server, disks []disk) {
	for _, d := range disks {
		if vol, ok := s.volumes.get(d.ID); ok {
			s.reserve(vol, attachment{Server: v.ID, Root: d.isRoot(), DeleteWithServer: d.DeleteWithServer})
		}
	}
}
