package kinds

import (
	"fmt"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// systemVolume is the volume that a server boots from, or "".
func systemVolume(name string, s *spec.Server) infra.Ref {
	switch {
	case s.BootVolume != "":
		return infra.NewRef(s.BootVolume, "volume")
	case s.BootDiskGB > 0:
		return infra.NewRef(name, "boot_volume")
	default:
		return ""
	}
}

// bootFromKept has a server boot from its boot_volume, if it has one.
func bootFromKept(r Resource, server *Object, params *infra.Server) {
	if s, _ := specs[spec.Server](r); s.BootVolume != "" {
		params.BootVolume, server.Holds = systemVolume(r.Name, s), "all that is running on it"
		server.Needs, server.Beside = append(server.Needs, params.BootVolume), append(server.Beside, params.BootVolume)
	}
}

func checkBootVolume(r Resource, name string, report Report) {
	switch volume, ok := r.Linked[name].(*spec.Volume); {
	case !ok:
	case volume.Image == "" && volume.Snapshot == "":
		report("boot_volume", fmt.Errorf("%s was not made from an image or a snapshot, so it has no system to boot", name))
	case volume.Deferral() != nil:
		report("boot_volume", fmt.Errorf("%s waits for a server to be placed, and this one cannot be without it: leave its binding out", name))
	}
}
