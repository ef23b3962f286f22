package simcloud

import (
	"encoding/json"
	"maps"
)

// checkImage also has the server inherit from it.
func (s *state) checkImage(c *call, v *server) error {
	if v.Image == "" {
		return nil
	}
	switch i, ok := s.image(c, v.Image); {
	case !ok:
		return badRequest("Can not find requested image")
	case i.Status != imageActive:
		return badRequest("Image %s is not active.", i.ID)
	case v.Flavor.RAM < i.MinRAM:
		return badRequest("Flavor's memory is too small for requested image.")
	case v.Flavor.Disk < i.minDiskGB():
		return badRequest("Flavor's disk is smaller than the minimum size specified in image metadata. Flavor disk is %d bytes, minimum size is %d bytes.",
			v.Flavor.Disk<<30, i.minDiskGB()<<30)
	default:
		v.Inherited = i.bequest()
		return nil
	}
}

func (s *state) snapshotServer(c *call, v *server, args json.RawMessage) (any, error) {
	var in struct {
		Name     string
		Metadata map[string]string
	}
	switch err := json.Unmarshal(args, &in); {
	case err != nil || in.Name == "":
		return nil, badRequest("Invalid input for field/attribute createImage. 'name' is a required property")
	case v.Image == "":
		return nil, badRequest("The simulated cloud makes no image of a server that boots from a volume.")
	}
	if err := s.begin(c, v, "createImage"); err != nil {
		return nil, err
	}
	i := s.imageOf(v, in.Name)
	maps.Copy(i.Properties, in.Metadata)
	v.Change.Image = i.ID
	s.images.put(i)
	s.servers.put(v)
	return object{"image_id": i.ID}, nil
}

func (s *state) imageOf(v *server, name string) *image {
	i := s.newImage(v.Project, name, v.Inherited)
	i.Format, i.MinDisk = "raw", max(i.MinDisk, v.Flavor.Disk)
	maps.Copy(i.Properties, map[string]string{"instance_uuid": v.ID, "image_type": "snapshot"})
	return i
}

// finishImages does to Glance what the end of a server's action does.
func (s *state) finishImages(v *server) {
	switch action := v.Change.Action; {
	case action == "createImage":
		on(s.images, s.activate)(v.Change.Image)
		v.Change.Image = ""
	case action == "shelve" && v.Image != "":
		i := s.imageOf(v, v.Name+"-shelved")
		i.Shelves = v.ID
		s.activate(i)
	case action == "unshelve" && !v.Log[0].Failed:
		s.images.deleteWhere("shelves", v.ID)
	}
}

// dropImages deletes, with a server, the image that it is shelved in and any that is still being made of it.
func (s *state) dropImages(v *server) {
	if s.images.deleteWhere("shelves", v.ID); v.Change.Image != "" {
		s.images.delete(v.Change.Image)
	}
}
