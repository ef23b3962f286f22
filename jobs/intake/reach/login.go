package reach

import (
	"cmp"
	"net/netip"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Login is where and as whom to sign in to a server. No part of it needs quoting.
type Login struct {
	Name, Address string
	// User is empty if it is not known.
	User string
}

// LoginTo returns false for what is no server, or has no address to reach.
func LoginTo(r *models.Resource, clouds models.Clouds) (Login, bool) {
	server, ok := r.Spec.(*spec.Server)
	address, err := netip.ParseAddr(cmp.Or(r.Outputs["public_ip"], r.Outputs["private_ip"]))
	if !ok || r.ReadyAt == nil || r.Doomed || err != nil {
		return Login{}, false
	}
	image := infra.Image{Name: server.Image}
	if inventory := cmp.Or(clouds.Named(r.Cloud), &models.Cloud{}).Inventory(r.Region); inventory != nil {
		if listed, err := inventory.Image(server.Image); err == nil {
			image = listed
		}
	}
	return Login{r.Name, address.WithZone("").String(), cmp.Or(r.Login, image.Login())}, true
}

// Command is the line for a shell.
func (l Login) Command() string { return "ssh " + cmp.Or(l.User, "USER") + "@" + l.Address }

// Config is the block for ~/.ssh/config.
func (l Login) Config() string {
	block := "Host " + l.Name + "\n  HostName " + l.Address + "\n"
	if l.User != "" {
		block += "  User " + l.User + "\n"
	}
	return block
}
