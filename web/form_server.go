package web

import (
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

type serverForm struct{}

func (serverForm) purpose() string {
	return "A virtual machine. Choose a name, an image and a size: the rest has good defaults."
}

func (serverForm) service() infra.Service { return infra.Compute }

func (serverForm) suggest(e *editor) {
	e.suggestKey("ssh_key")
	if len(e.offer.Images) > 0 {
		if _, err := e.offer.Image(e.Get("image")); err != nil {
			e.Set("image", e.imageChoices()[0].value)
		}
	}
	if _, err := e.offer.Flavor(e.Get("flavor")); err != nil && len(e.offer.Flavors) > 0 {
		e.Set("flavor", e.modestFlavor())
	}
	e.Set("network", e.usualNetwork())
	e.tick("public_ip", e.canRoute() && e.atLimit("public_ips") == "")
	e.Del("volumes")
	e.Del("uses")
	e.Del("zone")
	e.forgetNetworking()
	e.Del("security_groups")
	group := e.sshGroup()
	if e.tick("ssh_rule", group == ""); group != "" {
		e.Set("security_groups", group)
	}
}

func (serverForm) fill(e *editor) {
	s := storedSpec[spec.Server](e)
	e.Set("image", s.Image)
	e.Set("boot_volume", s.BootVolume)
	e.Set("flavor", s.Flavor)
	e.Set("network", s.Network)
	e.fillNetworking(&s)
	e.Set(savedField("ssh_key"), s.SSHKey)
	e.Set("user_data", s.UserData)
	e.Set("zone", s.Zone)
	e.Set("boot_disk_gb", figure(s.BootDiskGB))
	e.tick("public_ip", s.PublicIP)
	e.Values["security_groups"], e.Values["volumes"], e.Values["uses"] = s.SecurityGroups, s.Volumes, s.Uses
}

func (serverForm) read(e *editor, d *draft) error {
	s := storedSpec[spec.Server](e)
	d.items[0].Spec = &s
	s.Image, s.Flavor, s.Zone, s.SSHKey = e.Get("image"), e.Get("flavor"), e.Get("zone"), e.readKey(d, "ssh_key")
	// A browser rewrites line ends, and that alone must not replace the server.
	if plainLines(e.Get("user_data")) != plainLines(s.UserData) {
		s.UserData = e.Get("user_data")
	}
	if s.BootDiskGB = e.gigabytes(d, "boot_disk_gb"); s.BootDiskGB == 0 && e.stored == nil {
		s.BootDiskGB = e.neededBootDisk()
	}
	s.PublicIP = e.Has("public_ip") && e.offersPublicAddress()
	s.SecurityGroups = inOrderOf(s.SecurityGroups, e.Values["security_groups"])
	s.Volumes = inOrderOf(s.Volumes, e.Values["volumes"])
	s.Uses = inOrderOf(s.Uses, e.Values["uses"])
	return e.addCompanions(d, &s)
}

// addCompanions adds what the server needs and the team does not have yet.
func (e *editor) addCompanions(d *draft, s *spec.Server) (err error) {
	if err := e.readSource(d, s); err != nil {
		return err
	}
	s.Network = e.Get("network")
	if name, network := e.networkToMake(); network != nil {
		if s.Network, err = e.addOnTheWay(d, "network", name, network); err != nil {
			return err
		}
	}
	if err := e.readNetworking(d, s); err != nil {
		return err
	}
	if e.Has("ssh_rule") {
		name, err := e.addOnTheWay(d, "ssh_rule", usualGroupName, &spec.SecurityGroup{Rules: []spec.Rule{sshRule}})
		if err != nil {
			return err
		}
		s.SecurityGroups = append(s.SecurityGroups, name)
	}
	if size := e.gigabytes(d, "volume_gb"); size != 0 {
		name, err := e.addOnTheWay(d, "volume_gb", e.name()+"-data", &spec.Volume{SizeGB: size})
		if err != nil {
			return err
		}
		s.Volumes = append(s.Volumes, name)
	}
	return nil
}

// inOrderOf sorts the ticked names as the stored spec has them, so that an untouched list is no change.
func inOrderOf(stored, ticked []string) []string {
	return slices.SortedStableFunc(slices.Values(ticked), func(a, b string) int {
		return slices.Index(stored, a) - slices.Index(stored, b)
	})
}
