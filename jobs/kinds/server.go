package kinds

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

var serverKind = Kind{
	Timeouts: minutes(30, 60, 20), Check: checkServer, Objects: serverObjects, Outputs: serverOutputs, Uses: serverUses,
	Actions: models.ServerActions,
}

// The port and the boot volume are objects of their own, not left to Nova, so that they carry
// markers and cannot leak.
func serverObjects(r Resource) []Object {
	s, _ := specs[spec.Server](r)
	network, _ := r.Linked[s.Network].(*spec.Network)
	params := &infra.Server{Flavor: s.Flavor, Image: s.Image, Zone: s.Zone, UserData: s.UserData, Power: s.Power, Port: r.ref("port")}
	if r.Expired {
		params.Power = spec.Shelved
	}
	if r.Parent != "" {
		params.ConfigHash = r.Labels[ConfigHash]
	}
	server := Object{Key: "server", Label: "server", Params: params, Holds: "all that is on its system disk"}
	objects := []Object{portObject(r, "port", s.Interfaces()[0])}
	if s.Spread != "" {
		params.Group = infra.NewRef(s.Spread, "spread")
		server.Needs = append(server.Needs, params.Group)
	}
	if s.SSHKey != "" {
		params.Keypair = r.ref("keypair")
		objects = append(objects, Object{Key: "keypair", Label: "SSH key", Params: &infra.Keypair{PublicKey: s.SSHKey}})
	}
	var attachments []Object
	for _, name := range s.Volumes {
		volume := infra.NewRef(name, "volume")
		server.Beside = append(server.Beside, volume)
		attachments = append(attachments, Object{
			Key: "attachment:" + name, Label: "attachment (" + name + ")", PartOf: r.ref("server"), Needs: []infra.Ref{volume},
			Params: &infra.Attachment{Server: r.ref("server"), Volume: volume},
		})
	}
	bootFromKept(r, &server, params)
	if s.BootDiskGB > 0 {
		params.BootVolume = r.ref("boot_volume")
		objects = append(objects, Object{
			Key: "boot_volume", Label: "system disk", Name: r.Name + "-boot", Beside: slices.Clone(server.Beside),
			Params: &infra.Volume{SizeGB: s.BootDiskGB, Image: s.Image}, Holds: "all its data",
		})
		server.Beside, server.Holds = append(server.Beside, params.BootVolume), "all that is running on it"
	}
	for _, object := range objects {
		server.Needs = append(server.Needs, r.ref(object.Key))
	}
	objects = slices.Concat(objects, withExtraNetworks(r, server), attachments)
	for _, name := range s.Uses {
		objects = append(objects, directionsObject(r, name))
	}
	if s.PublicIP {
		objects = append(objects, publicAddressObject(r.ref("port"), s.Network, network))
	}
	return objects
}

// The server itself does not need what it uses, which may be waiting to see where the server lands.
func directionsObject(r Resource, name string) Object {
	params := &infra.Directions{Server: r.ref("server"), To: infra.NewRef(name, string(r.Linked[name].Kind()))}
	return Object{Key: "uses:" + name, Label: "metadata (" + name + ")", Params: params, PartOf: params.Server, Needs: []infra.Ref{params.To}}
}

func publicAddressObject(port infra.Ref, networkName string, network *spec.Network) Object {
	params := &infra.FloatingIP{Port: port}
	needs := []infra.Ref{params.Port}
	if network.HasRouter() {
		params.Router = infra.NewRef(networkName, "router")
		needs = append(needs, params.Router, infra.NewRef(networkName, "router_interface"))
	} else {
		params.External = network.ExternalNetwork
	}
	return Object{Key: "floating_ip", Label: "public address", Params: params, Needs: needs, Holds: "the address"}
}

func serverOutputs(seen map[string]infra.Seen) map[string]string {
	return map[string]string{
		"server_id":  seen["server"].ID,
		"zone":       seen["server"].Facts.Zone,
		"private_ip": seen["port"].Facts.Address,
		"public_ip":  seen["floating_ip"].Facts.Address,
		"ipv6":       seen["port"].Facts.IPv6,
		"extra_ips":  extraAddresses(seen),
		"power":      infra.PowerOf(seen["server"].Facts.Status),
	}
}

func serverUses(r Resource) spec.Usage {
	s, _ := specs[spec.Server](r)
	uses := flavorUses(r.Inventory, s.Flavor)
	uses["servers"] = 1
	if s.BootDiskGB > 0 {
		uses["volume_gb"] = float64(s.BootDiskGB)
	}
	if s.PublicIP {
		uses["public_ips"] = 1
	}
	return uses
}

func flavorUses(inventory *infra.Inventory, name string) spec.Usage {
	if inventory.Knows(infra.Compute) {
		if flavor, err := inventory.Flavor(name); err == nil {
			return spec.Usage{"vcpus": float64(flavor.VCPUs), "ram_gb": float64(flavor.RAMMB) / 1024}
		}
	}
	return spec.Usage{"vcpus": Unknown, "ram_gb": Unknown}
}
