package contract

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
)

func extend(size int) obj { return obj{"os-extend": obj{"new_size": size}} }

func TestVolumes(t *testing.T) {
	onBoth(t, func(c *cloud) {
		marker := obj{"marker": c.name}
		volume := c.volume(obj{"metadata": marker}).is(http.StatusAccepted).has(obj{
			"status": "creating", "size": 1, "availability_zone": "zone-a", "volume_type": "__DEFAULT__", "metadata": marker,
			"bootable": "false", "attachments": arr{}, "description": nil, "created_at": aNaiveTime,
		})
		c.cinder.await(volume.path, "volume", "available").has(obj{"os-vol-tenant-attr:tenant_id": c.project})
		twin := c.volume(obj{"metadata": marker, "availability_zone": "zone-b", "volume_type": "__DEFAULT__", "colour": "ignored"}).is(http.StatusAccepted)

		for _, filter := range []string{`{'marker':'` + c.name + `'}`, `{"marker": "` + c.name + `"}`} {
			ids, lengths := c.cinder.walk("/volumes/detail?limit=1&metadata="+url.QueryEscape(filter), "volumes")
			if !slices.Contains(ids, volume.id()) || !slices.Contains(ids, twin.id()) || !slices.Equal(lengths, []int{1, 1, 0}) {
				c.Errorf("volumes %v in pages of %v, want both, and an empty last page", ids, lengths)
			}
		}
		c.cinder.get("/volumes/detail?metadata=" + url.QueryEscape(`{'marker':'contract-'}`)).has(obj{"volumes": arr{}})
		c.cinder.get("/volumes/detail?marker="+unknownID).fault(http.StatusNotFound, "could not be found")

		action := volume.path + "/action"
		c.cinder.post(action, extend(1)).fault(http.StatusBadRequest, "must be greater")
		c.cinder.post(action, extend(99_999)).fault(http.StatusRequestEntityTooLarge, "Requested 99998G")
		c.cinder.post(action, extend(2)).is(http.StatusAccepted)
		c.cinder.await(volume.path, "volume", "available").has(obj{"size": 2})

		c.cinder.remove(volume.path)
		c.cinder.delete(volume.path).fault(http.StatusNotFound, "could not be found")
	})
}

func TestVolumeRefusals(t *testing.T) {
	onBoth(t, func(c *cloud) {
		c.volume(obj{"size": 99_999}).hasHeader("Retry-After", "0").fault(http.StatusRequestEntityTooLarge, "VolumeSizeExceedsAvailableQuota")
		c.volume(obj{"size": 0}).fault(http.StatusBadRequest, "minimum of 1")
		c.volume(obj{"availability_zone": "unheard-of"}).fault(http.StatusBadRequest, "is invalid")
		c.volume(obj{"imageRef": unknownID}).fault(http.StatusBadRequest, "Invalid image identifier")
		c.volume(obj{"volume_type": "unheard-of"}).fault(http.StatusNotFound, "Volume type")
	})
}

func TestAttachments(t *testing.T) {
	onBoth(t, func(c *cloud) {
		volume := c.volume(obj{"availability_zone": "zone-a"}).is(http.StatusAccepted)
		afar := c.volume(obj{"availability_zone": "zone-b"}).is(http.StatusAccepted)
		_, create := c.serverOn()
		server := create(obj{"availability_zone": "zone-a"}).is(http.StatusAccepted)
		attachments := server.path + "/os-volume_attachments"
		attach := func(id string) reply { return c.nova.post(attachments, obj{"volumeAttachment": obj{"volumeId": id}}) }
		attach(volume.id()).fault(http.StatusConflict, "vm_state building")

		c.nova.await(server.path, "server", "ACTIVE")
		c.cinder.await(volume.path, "volume", "available")
		attach(afar.id()).fault(http.StatusBadRequest, "not in the same availability_zone")
		attach(unknownID).fault(http.StatusNotFound, "could not be found")
		want := obj{"id": volume.id(), "volumeId": volume.id(), "serverId": server.id(), "device": holding("/dev/")}
		attach(volume.id()).is(http.StatusOK).has(obj{"volumeAttachment": want})
		c.nova.get(attachments).has(obj{"volumeAttachments": arr{want}})
		attach(volume.id()).fault(http.StatusBadRequest, "already attached")

		c.cinder.await(volume.path, "volume", "in-use").has(obj{"attachments": arr{obj{"server_id": server.id(), "attachment_id": aUUID}}})
		c.nova.get(server.path).has(obj{"server": obj{"os-extended-volumes:volumes_attached": arr{obj{"id": volume.id()}}}})
		c.cinder.delete(volume.path).fault(http.StatusBadRequest, "must be available")
		c.cinder.post(volume.path+"/action", extend(2)).fault(http.StatusBadRequest, "currently in-use")
		c.cinder.version("volume 3.42").post(volume.path+"/action", extend(2)).is(http.StatusAccepted)
		c.cinder.await(volume.path, "volume", "in-use").has(obj{"size": 2})

		attachment := attachments + "/" + volume.id()
		c.nova.get(attachment).has(obj{"volumeAttachment": want})
		c.nova.delete(attachment).is(http.StatusAccepted)
		c.cinder.await(volume.path, "volume", "available").has(obj{"attachments": arr{}})
		c.until("Nova to forget the attachment", func() (reply, bool) {
			r := c.nova.get(attachment)
			return r, r.status != http.StatusOK
		}).fault(http.StatusNotFound, "is not attached")
	})
}

func TestBootFromAVolume(t *testing.T) {
	onBoth(t, func(c *cloud) {
		blank := c.volume(nil).is(http.StatusAccepted)
		disk := c.volume(obj{"imageRef": c.image(), "availability_zone": "zone-b"}).is(http.StatusAccepted)
		_, create := c.serverOn()
		boot := func(from reply, fields obj) reply {
			return create(over(obj{"imageRef": "", "block_device_mapping_v2": arr{
				obj{"uuid": from.id(), "source_type": "volume", "destination_type": "volume", "boot_index": 0},
			}}, fields))
		}
		c.cinder.await(disk.path, "volume", "available").has(obj{"bootable": "true", "volume_image_metadata": obj{"image_name": "debian-12"}})
		boot(blank, nil).fault(http.StatusBadRequest, "not bootable")
		boot(disk, obj{"availability_zone": "zone-a"}).fault(http.StatusBadRequest, "not in the same availability zone")

		server := boot(disk, nil).is(http.StatusAccepted)
		c.nova.await(server.path, "server", "ACTIVE").has(obj{"image": "", "OS-EXT-AZ:availability_zone": "zone-b"})
		c.cinder.get(disk.path).has(obj{"volume": obj{"status": "in-use"}})
		c.nova.delete(server.path+"/os-volume_attachments/"+disk.id()).fault(http.StatusBadRequest, "root device")

		c.nova.remove(server.path)
		c.cinder.await(disk.path, "volume", "available")
	})
}
