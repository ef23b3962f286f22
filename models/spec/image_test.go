package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models/spec"
)

func TestAnImagesURL(t *testing.T) {
	for url, want := range map[string]string{
		" https://example.org/a/Disk.QCOW2?v=2 ":  "qcow2",
		"http://example.org:8080/u@b/noble.img":   "qcow2",
		"https://[2001:db8::1]/install.iso":       "iso",
		"https://example.org/download":            "disk_format is required",
		"https://example.org/disk.raw.xz":         "url is of an archive",
		"file:///disk.raw":                        "url must begin with https://",
		"example.org/disk.raw":                    "url must begin with https://",
		"https://example.org/my disk.raw":         "url is not a valid URL",
		"https://ada:s3cr3t@example.org/disk.raw": "url must not hold",
		"https://s3cr3t@example.org/disk.raw":     "url must not hold",
		"https://ada:s3/cr3t@example.org/d.raw":   "url must not hold",
		"ada:s3cr3t@example.org/disk.raw":         "url must not hold",
		"":                                        "url is required",
	} {
		image, got := spec.Image{URL: url}, ""
		image.Validate(func(field, format string, args ...any) { got += field + " " + fmt.Sprintf(format, args...) })
		if got += image.DiskFormat; !strings.HasPrefix(got, want) || strings.Contains(got+spec.WithoutSignIn(url), "cr3t") {
			t.Errorf("%q gives %q, want %q", url, got, want)
		}
	}
}
