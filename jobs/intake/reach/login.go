package reach

import (
	"cmp"
	"net/netip"
	"regexp"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// usualUsers has the user that each distribution's cloud images come with.
var usualUsers = [][2]string{
	{"ubuntu", "ubuntu"}, {"debian", "debian"}, {"rocky", "rocky"}, {"alma", "almalinux"}, {"coreos", "core"},
	{"flatcar", "core"}, {"fedora", "fedora"}, {"centos", "cloud-user"}, {"rhel", "cloud-user"}, {"opensuse", "opensuse"},
	{"alpine", "alpine"}, {"freebsd", "freebsd"}, {"cirros", "cirros"}, {"arch", "arch"},
}

var (
	// Whoever shares an image sets its properties, and the name is pasted into a shell.
	plainUser    = regexp.MustCompile(`^\w[\w.-]*$`)
	betweenWords = regexp.MustCompile(`[^a-z0-9]+`)
)

// UserOf is empty if the image does not say, and its name gives no hint.
func UserOf(image infra.Image) string {
	if plainUser.MatchString(image.User) {
		return image.User
	}
	words := "-" + betweenWords.ReplaceAllString(strings.ToLower(image.Distro+" "+image.Name), "-")
	for _, usual := range usualUsers {
		if strings.Contains(words, "-"+usual[0]) {
			return usual[1]
		}
	}
	return ""
}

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
	return Login{r.Name, address.WithZone("").String(), UserOf(image)}, true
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
