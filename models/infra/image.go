package infra

import (
	"regexp"
	"slices"
	"strings"
)

// usualUsers has the user that each distribution's cloud images come with.
var usualUsers = [][2]string{
	{"ubuntu", "ubuntu"}, {"debian", "debian"}, {"rocky", "rocky"}, {"alma", "almalinux"}, {"coreos", "core"},
	{"flatcar", "core"}, {"fedora", "fedora"}, {"centos", "cloud-user"}, {"rhel", "cloud-user"}, {"opensuse", "opensuse"},
	{"alpine", "alpine"}, {"freebsd", "freebsd"}, {"cirros", "cirros"}, {"arch", "arch"},
}

var (
	plainUser    = regexp.MustCompile(`^\w[\w.-]{0,31}$`)
	betweenWords = regexp.MustCompile(`[^a-z0-9]+`)
)

// IsUserName reports whether a name can be pasted into a shell. Whoever shares an image sets its properties.
func IsUserName(name string) bool { return plainUser.MatchString(name) }

// Login is the user to sign in as. It is empty if the image does not say, and its name gives no hint.
func (i Image) Login() string {
	if IsUserName(i.User) {
		return i.User
	}
	words := "-" + betweenWords.ReplaceAllString(strings.ToLower(i.Distro+" "+i.Name), "-")
	for _, usual := range usualUsers {
		if strings.Contains(words, "-"+usual[0]) {
			return usual[1]
		}
	}
	return ""
}

// With returns what is on offer to a team that has these images. A name of theirs hides the cloud's
// image of that name, which then goes by its ID. It is nil on nil.
func (inv *Inventory) With(own ...Image) *Inventory {
	if inv == nil || len(own) == 0 {
		return inv
	}
	offer := *inv
	offer.Images = slices.Concat(inv.Images, own)
	for i, image := range inv.Images {
		if slices.ContainsFunc(own, func(o Image) bool { return o.Name == image.Name }) {
			offer.Images[i].Name, offer.Images[i].User = image.ID, image.Login()
		}
	}
	return &offer
}
