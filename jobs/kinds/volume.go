package kinds

import (
	"fmt"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var volumeKind = Kind{
	Timeouts: minutes(20, 20, 30), Check: checkVolume, Objects: volumeObjects, Outputs: volumeOutputs, Uses: volumeUses,
}

func volumeObjects(r Resource) []Object {
	s, was := specs[spec.Volume](r)
	volume := Object{
		Key: "volume", Label: "volume", Holds: "all its data",
		Params: &infra.Volume{SizeGB: s.SizeGB, VolumeType: s.Type, Zone: s.Zone, Image: s.Image, Snapshot: s.Snapshot},
	}
	if s.Snapshot != was.Snapshot && s.Snapshot != "" {
		volume.Beside = []infra.Ref{r.Origin.main()}
	}
	return []Object{volume}
}

func volumeOutputs(seen map[string]infra.Seen) map[string]string {
	outputs := map[string]string{"volume_id": seen["volume"].ID, "zone": seen["volume"].Facts.Zone}
	if seen["volume"].Facts.Image != "" {
		outputs["bootable"] = "true"
	}
	return outputs
}

func volumeUses(r Resource) spec.Usage {
	s, _ := specs[spec.Volume](r)
	return spec.Usage{"volume_gb": float64(s.SizeGB)}
}

func checkVolume(r Resource, report Report) {
	s, was := specs[spec.Volume](r)
	if r.remakes("volume") {
		was = new(spec.Volume)
	}
	checkFilling(r, s, was, report)
	if !r.requires(infra.Storage, "volumes", "", report) {
		return
	}
	checkChoice(report, "type", "volume type", s.Type, was.Type, r.Inventory.VolumeTypes)
	checkChoice(report, "zone", "volume zone", s.Zone, was.Zone, r.Inventory.VolumeZones)
}

// checkFilling makes sure that what a volume is to be filled from is there, and fits in it.
func checkFilling(r Resource, s, was *spec.Volume, report Report) {
	var filling infra.Image
	switch newSnapshot := s.Snapshot != "" && s.Snapshot != was.Snapshot; {
	case newSnapshot && r.Origin == nil:
		report("snapshot", ErrNoOrigin)
	case newSnapshot:
		filling = OfferedAs(r.Origin.Name, r.Origin.Spec, r.Origin.Stored)
		filling.MinDiskGB = int(snapshotUses(*r.Origin)["volume_gb"])
	case s.Image != "" && s.Image != was.Image && r.requires(infra.Images, "images", "image", report):
		var err error
		filling, err = r.Inventory.Image(s.Image)
		report.check("image", err)
	}
	if s.SizeGB < filling.MinDiskGB {
		report("size_gb", fmt.Errorf("must be at least %d, to hold %s", filling.MinDiskGB, filling.Name))
	}
}
