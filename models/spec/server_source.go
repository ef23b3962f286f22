package spec

import (
	"slices"
	"strings"
)

func (s *Server) sourceLinks() []Link {
	if s.BootVolume == "" {
		return nil
	}
	return []Link{{Field: "boot_volume", Kind: KindVolume, Name: s.BootVolume, Exclusive: true}}
}

// validateSource checks what it boots: an image, or a volume that holds a system already.
func (s *Server) validateSource(report Report) {
	s.BootVolume = strings.TrimSpace(s.BootVolume)
	if cloudName(report, "image", &s.Image, s.BootVolume == ""); s.BootVolume == "" {
		return
	}
	if err := CheckName(s.BootVolume); err != nil {
		report("boot_volume", "%v", err)
	} else if slices.Contains(s.Volumes, s.BootVolume) {
		report("boot_volume", "is also listed in volumes: take it out there")
	}
	if s.Image != "" {
		report("image", "cannot be given with boot_volume, which holds the system already: give the image to that volume")
	}
	if s.BootDiskGB != 0 {
		report("boot_disk_gb", "cannot be given with boot_volume: set the size of that volume")
	}
}
