package kinds

import (
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func volumeObjects(r Resource) []Object {
	s, _ := specs[spec.Volume](r)
	return []Object{{
		Key: "volume", Label: "volume", Holds: "all its data",
		Params: &infra.Volume{SizeGB: s.SizeGB, VolumeType: s.Type, Zone: s.Zone},
	}}
}

func volumeOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{"volume_id": seen["volume"].ID, "zone": seen["volume"].Facts.Zone}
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
	if !r.requires(infra.Storage, "volumes", "", report) {
		return
	}
	checkChoice(report, "type", "volume type", s.Type, was.Type, r.Inventory.VolumeTypes)
	checkChoice(report, "zone", "volume zone", s.Zone, was.Zone, r.Inventory.VolumeZones)
}

// checkChoice takes a name on trust when the list is empty: a cloud's policy may hide it.
func checkChoice(report Report, field, noun, name, was string, offered []string) {
	if name != "" && name != was && len(offered) > 0 {
		report.check(field, infra.OneOf(noun, name, offered))
	}
}
