package spec

import (
	"reflect"
	"testing"

	"github.com/slipway-portal/slipway/models/infra"
)

func TestASecretIsFoundAndRedactedAtAnyDepth(t *testing.T) {
	type nest struct {
		Value   Server
		Pointer *Server
		List    []Server
		Map     map[string]*Server
	}
	shapes := func(s Server) []nest {
		return []nest{{Value: s}, {Pointer: &s}, {List: []Server{{}, s}}, {Map: map[string]*Server{"a": &s, "b": nil}}}
	}
	public := shapes(Server{Flavor: "m1.tiny"})
	for i, secret := range shapes(Server{Flavor: "m1.tiny", UserData: "hunter2"}) {
		redacted := withoutSecrets(reflect.ValueOf(secret)).Interface()
		if !HoldsSecret(secret) || HoldsSecret(public[i]) || !reflect.DeepEqual(redacted, public[i]) {
			t.Errorf("%+v became %+v", secret, redacted)
		}
	}
}

func TestOnlyTheQueryOfAnImagesURLIsSecret(t *testing.T) {
	const plain = "https://images.example.org/disk.raw"
	signed := &Image{URL: plain + "?sig=hunter2"}
	if got := Redacted(signed).(*Image).URL; got != plain || signed.URL == plain || !HoldsSecret(signed) || HoldsSecret(&Image{URL: plain}) {
		t.Errorf("%s became %s", signed.URL, got)
	}
	if !HoldsSecret(&infra.FetchedImage{URL: signed.URL}) {
		t.Error("its object's params would not be sealed")
	}
}
