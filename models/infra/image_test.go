package infra_test

import (
	"testing"

	"github.com/slipway-portal/slipway/models/infra"
)

func TestAnImagesLogin(t *testing.T) {
	for _, test := range []struct {
		why   string
		image infra.Image
		want  string
	}{
		{"the image says", infra.Image{User: "ops", Distro: "debian"}, "ops"},
		{"its distribution", infra.Image{Name: "golden", Distro: "rocky"}, "rocky"},
		{"its name", infra.Image{Name: "Fedora CoreOS 41"}, "core"},
		{"a word's middle is no hint", infra.Image{Name: "elasticsearch"}, ""},
		{"it goes into a shell", infra.Image{User: "two words", Name: "Ubuntu 24.04"}, "ubuntu"},
	} {
		if got := test.image.Login(); got != test.want {
			t.Errorf("%s: got %q, want %q", test.why, got, test.want)
		}
	}
}
