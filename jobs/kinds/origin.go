package kinds

import (
	"cmp"
	"strconv"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// main is the object that has the kind's name as its key.
func (r Resource) main() infra.Ref { return r.ref(string(r.Spec.Kind())) }

// fillFromOrigin points the object that takes an image or a snapshot at the team's. Its params keep
// only the name, so that nothing looks changed when that resource goes.
func (r Resource) fillFromOrigin(objects []Object) {
	if r.Origin == nil {
		return
	}
	for i, o := range objects {
		server, isServer := o.Params.(*infra.Server)
		volume, isVolume := o.Params.(*infra.Volume)
		if isServer && server.BootVolume == "" || isVolume && cmp.Or(volume.Image, volume.Snapshot) != "" {
			objects[i].From = r.Origin.main()
		}
	}
}

// imageOutputs tells what an image or a snapshot needs, once the cloud has it whole.
func imageOutputs(idKey string, seen infra.Seen) map[string]string {
	outputs := map[string]string{idKey: seen.ID}
	for key, least := range map[string]int{"min_disk_gb": seen.Facts.SizeGB, "min_ram_mb": seen.Facts.MinRAMMB} {
		if least > 0 && seen.Phase == infra.Ready {
			outputs[key] = strconv.Itoa(least)
		}
	}
	return outputs
}

// OfferedAs describes the spec of an image or a snapshot as the cloud's images are, with what is known
// of it if it is stored. One that has no ID yet has its name for that.
func OfferedAs(name string, s spec.Spec, stored *models.Resource) infra.Image {
	stored = cmp.Or(stored, new(models.Resource))
	image := infra.Image{ID: cmp.Or(stored.Outputs["image_id"], stored.Outputs["snapshot_id"], name), Name: name, User: stored.Login}
	if spec.Hash(stored.Spec) == spec.Hash(s) {
		image.MinDiskGB, _ = strconv.Atoi(stored.Outputs["min_disk_gb"])
		image.MinRAMMB, _ = strconv.Atoi(stored.Outputs["min_ram_mb"])
	}
	switch s := s.(type) {
	case *spec.Image:
		image.Own, image.MinDiskGB, image.MinRAMMB = "The team's image", max(image.MinDiskGB, s.MinDiskGB), s.MinRAMMB
	case *spec.Snapshot:
		image.Own = "Snapshot of " + s.Source
	}
	return image
}

// Boots reports whether a resource is an image or a server's snapshot that is ready to launch from.
func Boots(r *models.Resource) bool {
	return r.State == models.ResourceReady && (r.Kind == spec.KindImage || r.Outputs["source_kind"] == string(spec.KindServer))
}

// Restores reports whether a resource is a volume's snapshot that is ready to restore.
func Restores(r *models.Resource) bool {
	return r.State == models.ResourceReady && r.Outputs["source_kind"] == string(spec.KindVolume)
}
