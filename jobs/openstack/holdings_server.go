package openstack

import (
	"cmp"
	"context"
	"slices"

	"github.com/slipway-portal/slipway/models/infra"
)

// addMachines adds the servers, and the volumes that are not their system disks.
func (s *stock) addMachines(ctx context.Context, into *infra.Holdings) error {
	roots, keys := map[string]bool{}, map[[2]string]string{}
	for _, listed := range s.servers {
		if listed.ProjectID != s.ProjectID {
			continue
		}
		root := listed.rootAmong(s.volumes)
		server, pair := s.heldServer(listed, root), [2]string{listed.UserID, listed.KeyName}
		if _, read := keys[pair]; !read {
			key, err := publicKey(ctx, s.Region, listed)
			if err != nil {
				return err
			}
			keys[pair] = key
		}
		server.PublicKey, roots[root.ID] = keys[pair], true
		into.Servers = append(into.Servers, server)
	}
	for _, listed := range s.volumes {
		if !roots[listed.ID] && cmp.Or(listed.ProjectID, s.ProjectID) == s.ProjectID {
			into.Volumes = append(into.Volumes, heldVolume(listed))
		}
	}
	return nil
}

func (s *stock) heldServer(listed novaServer, root cinderVolume) infra.HeldServer {
	server := infra.HeldServer{
		Held: held(listed.ID, listed.Name, ""), Flavor: listed.Flavor.Name, Image: cmp.Or(listed.imageID(), root.Image.ID),
		Zone: listed.Zone, BootDiskGB: root.SizeGB, KeyName: tidy(listed.KeyName),
	}
	if i := slices.IndexFunc(listed.Tags, infra.IsMarker); i >= 0 {
		server.Marker = listed.Tags[i]
	}
	switch err := unfit(listed.seen().Phase, infra.Compute, listed.Status); {
	case err != nil:
		server.Obstacle = err.Error()
	case listed.imageID() == "" && root.ID == "":
		server.Obstacle = "the volume that it boots from cannot be found"
	default:
		server.Obstacle = listed.endangers(root.ID)
	}
	for _, port := range matching(s.neutron[ports], deviceOf, listed.ID) {
		server.Ports = append(server.Ports, infra.HeldPort{
			Network: port.NetworkID, Groups: port.Groups, PublicIP: len(matching(s.neutron[floatingIPs], portOf, port.ID)) > 0,
		})
	}
	return server
}

func heldVolume(listed cinderVolume) infra.HeldVolume {
	volume := infra.HeldVolume{
		Held: held(listed.ID, listed.Name, listed.Metadata[markerKey]), SizeGB: listed.SizeGB, Type: listed.Type, Zone: listed.Zone,
	}
	if err := unfit(listed.seen(Object{Params: new(infra.Volume)}).Phase, infra.Storage, listed.Status); err != nil {
		volume.Obstacle = err.Error()
	}
	for _, attachment := range listed.Attachments {
		volume.Servers = append(volume.Servers, attachment.ServerID)
	}
	return volume
}
