package spec

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	maxURLLength = 2000
	maxRAMMB     = 1 << 24
)

// NoSignIn is the fault of a URL that WithoutSignIn would change.
const NoSignIn = "must not hold a user name or a password, which would be kept in logs: put the file where the cloud can fetch it without one"

// DiskFormats are those that an image's file can have.
var DiskFormats = []string{"qcow2", "raw", "iso", "vmdk", "vdi", "vhd", "vhdx"}

var archives = []string{"gz", "tgz", "xz", "bz2", "zst", "zip", "tar", "7z", "ova"}

// Image is a bootable disk that the cloud fetches from a URL. Slipway never opens that itself.
type Image struct {
	URL        string `json:"url" secret:"query" example:"https://images.example.org/debian-13.qcow2" doc:"Where the cloud fetches it, by http or https. Viewers never get its query, such as a signature"`
	DiskFormat string `json:"disk_format,omitempty" enum:"qcow2,raw,iso,vmdk,vdi,vhd,vhdx" doc:"Unless set, as the file's name ends; qcow2 for .img"`
	MinDiskGB  int    `json:"min_disk_gb,omitempty" minimum:"1" doc:"The smallest disk that it runs on, if that is more than its own size"`
	MinRAMMB   int    `json:"min_ram_mb,omitempty" minimum:"1" doc:"The least memory that it runs in"`
	User       string `json:"user,omitempty" doc:"Who one signs in as. Unless set, it is guessed from the names of the image and its file"`
}

// Kind implements Spec.
func (*Image) Kind() Kind { return KindImage }

// Links implements Spec.
func (*Image) Links() []Link { return nil }

// Validate implements Spec. No fault quotes the URL, which may hold a secret.
func (i *Image) Validate(report Report) {
	i.URL, i.User = strings.TrimSpace(i.URL), strings.TrimSpace(i.User)
	fault := i.urlFault()
	if fault != "" {
		report("url", "%s", fault)
	}
	if i.DiskFormat = strings.ToLower(strings.TrimSpace(i.DiskFormat)); i.DiskFormat == "" {
		i.DiskFormat = i.GuessFormat()
	}
	switch formats := strings.Join(DiskFormats, ", "); {
	case i.DiskFormat == "" && fault == "":
		report("disk_format", "is required, since the file's name does not tell it: one of %s", formats)
	case i.DiskFormat != "" && !slices.Contains(DiskFormats, i.DiskFormat):
		report("disk_format", "%q is not one of %s", infra.Clip(i.DiskFormat), formats)
	}
	diskSize(report, "min_disk_gb", i.MinDiskGB)
	if i.MinRAMMB != 0 {
		between(report, "min_ram_mb", i.MinRAMMB, 1, maxRAMMB)
	}
	if i.User != "" && !infra.IsUserName(i.User) {
		report("user", "%q is not a user name: use up to 32 letters, digits, dots, hyphens and underscores", infra.Clip(i.User))
	}
}

func (i *Image) urlFault() string {
	if err := CheckText(i.URL, maxURLLength); err != nil {
		return err.Error()
	}
	switch u, err := url.Parse(i.URL); {
	case i.URL == "":
		return "is required"
	case WithoutSignIn(i.URL) != i.URL:
		return NoSignIn
	case err != nil || strings.Contains(i.URL, " "):
		return "is not a valid URL: write a space as %20, and a percent sign as %25"
	case u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return "must begin with https:// or http:// and a host"
	case slices.Contains(archives, i.ending()):
		return "is of an archive (." + i.ending() + "), which the cloud does not unpack: give the URL of the disk image itself"
	default:
		return ""
	}
}

// FileName is the end of the URL's path, or "".
func (i *Image) FileName() string {
	u, err := url.Parse(i.URL)
	if err != nil {
		return ""
	}
	_, name := path.Split(u.Path)
	return name
}

func (i *Image) ending() string {
	return strings.ToLower(strings.TrimPrefix(path.Ext(i.FileName()), "."))
}

// Login is the user to sign in as to the image of that name, or "" if that is not known.
func (i *Image) Login(name string) string {
	return infra.Image{Name: name, Distro: i.FileName(), User: i.User}.Login()
}

// GuessFormat is empty if the file's name does not tell its format.
func (i *Image) GuessFormat() string {
	switch ending := i.ending(); {
	case ending == "img": // as Ubuntu's and CirrOS's are
		return "qcow2"
	case slices.Contains(DiskFormats, ending):
		return ending
	default:
		return ""
	}
}

// A password may hold a slash, and so make the URL one that does not parse.
var signIn = regexp.MustCompile(`^(?:[^/?#]*|[^/:@]+:\d*[^\d/][^@]*)@`)

// WithoutSignIn returns what was typed for a URL, less any user name and password.
func WithoutSignIn(text string) string {
	scheme, rest, found := strings.Cut(text, "://")
	if !found {
		return signIn.ReplaceAllString(text, "")
	}
	return scheme + "://" + signIn.ReplaceAllString(rest, "")
}
