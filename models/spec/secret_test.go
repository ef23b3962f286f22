package spec

import (
	"reflect"
	"testing"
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
