package openstack

import (
	"context"
	"net/http"
	"net/url"

	"github.com/slipway-portal/slipway/models/infra"
)

// importedServer reads the server that each of its resource's objects is found from.
func importedServer(ctx context.Context, r *Region, o Object) (novaServer, error) {
	server, err := getServer(ctx, r, o.Import)
	if err = r.ours("server", o.Import, server.ProjectID, err); err != nil {
		return server, err
	}
	return server, unfit(server.seen().Phase, infra.Compute, server.Status)
}

// User data is taken on trust: Nova shows it only to the cloud's admin.
func adoptServer(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	p := paramsOf[infra.Server](o)
	server, err := importedServer(ctx, r, o)
	switch {
	case err != nil:
	case p.Zone != "" && p.Zone != server.Zone:
		err = mismatch("zone", tidy(server.Zone), p.Zone)
	case server.imageID() == "" && p.BootVolume == "":
		var root cinderVolume
		if root, err = bootVolume(ctx, r, server); err == nil {
			err = refusal("it boots from a volume of %d GB: set boot_disk_gb to that", root.SizeGB)
		}
	default:
		err = sameImage(o, p.Image, server.imageID(), "")
	}
	if err == nil {
		err = sameFlavor(o, p.Flavor, server.Flavor.Name)
	}
	if why := server.endangers(o.Peers[p.BootVolume].ID); err == nil && why != "" {
		err = refusal("%s", why)
	}
	return server.seen(), err
}

func sameFlavor(o Object, wanted, name string) error {
	if wanted == name {
		return nil
	}
	flavor, err := lookUp(o, infra.Compute, (*infra.Inventory).Flavor, wanted)
	if is(err, Refused) || err == nil && flavor.Name != name {
		return mismatch("size (flavor)", tidy(name), wanted)
	}
	return err
}

// imageID is empty for a server that boots from a volume, whose image Nova gives as "".
func (s novaServer) imageID() string {
	image, _ := s.Image.(map[string]any)
	id, _ := image["id"].(string)
	return id
}

// endangers says which data volume would not outlive the server, as every volume of a team must.
func (s novaServer) endangers(bootVolumeID string) string {
	for _, volume := range s.Volumes {
		if volume.GoesAlong && volume.ID != bootVolumeID {
			return "deleting it would delete its data volume too; first run `openstack server volume set --preserve-on-termination " +
				s.ID + " " + volume.ID + "`"
		}
	}
	return ""
}

func adoptKeypair(ctx context.Context, r *Region, o Object) (infra.Seen, error) {
	server, err := importedServer(ctx, r, o)
	if err != nil {
		return infra.Seen{}, err
	}
	key, err := publicKey(ctx, r, server)
	switch wanted := paramsOf[infra.Keypair](o).PublicKey; {
	case err != nil:
	case server.KeyName == "":
		err = refusal("the server has no key pair: leave ssh_key out")
	case key == "":
		err = refusal("its key pair %s is gone, or is another user's: leave ssh_key out", tidy(server.KeyName))
	case !infra.SameKey(key, wanted):
		err = refusal("its key pair %s holds another key", tidy(server.KeyName))
	}
	// Only a key pair that Slipway made is known to be this server's alone.
	_, _, marked := infra.CutMarker(server.KeyName)
	return infra.Seen{ID: server.KeyName, Phase: infra.Ready, Shared: !marked}, err
}

// publicKey is empty unless the server's key pair is our user's. Another user's may have the same name as one of ours.
func publicKey(ctx context.Context, r *Region, server novaServer) (string, error) {
	if server.KeyName == "" {
		return "", nil
	}
	keypair, err := exchange[struct {
		PublicKey string `json:"public_key"`
		UserID    string `json:"user_id"`
	}](ctx, r, infra.Compute, http.MethodGet, "os-keypairs/"+url.PathEscape(server.KeyName), "keypair", nil)
	if keypair.UserID != server.UserID {
		return "", optional(err)
	}
	return keypair.PublicKey, optional(err)
}
