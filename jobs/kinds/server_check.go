package kinds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func checkServer(r Resource, report Report) {
	s, was := specs[spec.Server](r)
	if network, ok := r.Linked[s.Network].(*spec.Network); ok && s.PublicIP {
		report.check("public_ip", checkRouted(r.Inventory, s.Network, network, was.PublicIP && was.Network == s.Network))
	}
	checkShelved(r, report)
	checkInterfaces(r, report)
	if r.remakes("server") {
		// A boot volume that stays needs no image.
		kept := spec.Server{Image: was.Image, BootDiskGB: was.BootDiskGB}
		if s.BootDiskGB == 0 || was.BootDiskGB == 0 || r.remakes("boot_volume") {
			kept.Image = ""
		}
		was = &kept
	}
	if s.BootDiskGB > 0 {
		r.requires(infra.Storage, "volumes to boot from", "boot_disk_gb", report)
	}
	var flavor infra.Flavor
	var image infra.Image
	var err error
	if r.requires(infra.Compute, "servers", "", report) {
		if flavor, err = r.Inventory.Flavor(s.Flavor); s.Flavor != was.Flavor {
			report.check("flavor", err)
		}
		checkChoice(report, "zone", "zone", s.Zone, was.Zone, r.Inventory.Zones)
	}
	if s.BootVolume != "" {
		checkBootVolume(r, s.BootVolume, report)
	} else if r.requires(infra.Images, "images", "", report) {
		if image, err = r.Inventory.Image(s.Image); s.Image != was.Image {
			report.check("image", err)
		}
	}
	if flavor.ID != "" && image.ID != "" && (s.Flavor != was.Flavor || s.Image != was.Image || s.BootDiskGB != was.BootDiskGB) {
		checkFit(s, flavor, image, report)
	}
}

// checkShelved forestalls Nova, which takes no metadata on a shelved server, and on most clouds no volume either.
func checkShelved(r Resource, report Report) {
	s, was := specs[spec.Server](r)
	if r.remakes("server") {
		was = new(spec.Server)
	}
	attaches := slices.ContainsFunc(s.Volumes, func(name string) bool { return !slices.Contains(was.Volumes, name) || r.remakes("attachment:"+name) })
	tells := !slices.Equal(s.Uses, was.Uses) || slices.ContainsFunc(s.Uses, func(name string) bool { return r.remakes("uses:" + name) })
	if s.Power == spec.Shelved && (attaches || tells) {
		report("power", errors.New("a shelved server cannot take a volume, or a change of what it uses: make this change while it is running or stopped, and then shelve it"))
	}
}

func checkFit(s *spec.Server, flavor infra.Flavor, image infra.Image, report Report) {
	if flavor.RAMMB < image.MinRAMMB {
		report("flavor", fmt.Errorf("%s has %d MB of memory, and %s needs %d", flavor.Name, flavor.RAMMB, image.Name, image.MinRAMMB))
	}
	switch {
	case s.BootDiskGB > 0:
		if s.BootDiskGB < image.MinDiskGB {
			report("boot_disk_gb", fmt.Errorf("%s needs at least %d GB", image.Name, image.MinDiskGB))
		}
	case flavor.DiskGB == 0:
		report("boot_disk_gb", fmt.Errorf("is required, since %s has no disk of its own", flavor.Name))
	case flavor.DiskGB < image.MinDiskGB:
		report("flavor", fmt.Errorf("%s has a disk of %d GB, and %s needs %d: choose a larger size, or set boot_disk_gb",
			flavor.Name, flavor.DiskGB, image.Name, image.MinDiskGB))
	}
}

// checkRouted says why a server on this network can have no public address.
func checkRouted(inventory *infra.Inventory, name string, network *spec.Network, hasOne bool) error {
	switch {
	case network.Routed != nil && !*network.Routed:
		return fmt.Errorf("a public address needs a router, and the network %s has routed set to false", name)
	case network.HasRouter() || hasOne || !inventory.Knows(infra.Networking):
		return nil
	case len(inventory.ExternalNetworks()) == 0:
		return fmt.Errorf("this cloud has no public addresses: reach it at its address on %s", network.Existing)
	}
	// The router of someone else's network is hidden from us, so its user may vouch for it.
	vouched := network.Routed != nil || network.ExternalNetwork != ""
	if existing, err := inventory.Network(network.Existing); err == nil && !existing.Routed && !vouched {
		return fmt.Errorf("a public address needs a router, and none is seen on %s: reach it at its address there or, "+
			"if it does have a router, set routed to true on the network %s", network.Existing, name)
	}
	_, err := inventory.ExternalNetwork(network.ExternalNetwork)
	return err
}
