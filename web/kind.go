package web

import (
	"strings"

	"github.com/a-h/templ"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// kindForm is a kind's share of the page that makes and edits resources.
type kindForm interface {
	// purpose says in a sentence what the kind is for.
	purpose() string
	// service is what a region must run to be offered for the kind.
	service() infra.Service
	// suggest puts good defaults for a new resource into the form.
	suggest(*editor)
	// fill puts the stored spec into the form.
	fill(*editor)
	// read adds the form's spec to the draft, with any resources that are made on the way. It starts
	// from the stored spec, so that an edit keeps what the form does not show.
	read(*editor, *draft) error
	// fields are always in view. folds are the rest.
	fields(*editor) templ.Component
	folds(*editor) templ.Component
}

var kindForms = map[spec.Kind]kindForm{
	spec.KindAddress:       addressForm{},
	spec.KindSpread:        spreadForm{},
	spec.KindEndpoint:      endpointForm{},
	spec.KindBucket:        bucketForm{},
	spec.KindCredential:    credentialForm{},
	spec.KindDatabase:      databaseForm{},
	spec.KindEnvironment:   environmentForm{},
	spec.KindIdentity:      identityForm{},
	spec.KindImage:         imageForm{},
	spec.KindNetwork:       networkForm{},
	spec.KindPool:          poolForm{},
	spec.KindSecurityGroup: groupForm{},
	spec.KindServer:        serverForm{},
	spec.KindSnapshot:      snapshotForm{},
	spec.KindVolume:        volumeForm{},
}

// shownKinds has the kinds in the order that people look for them.
var shownKinds = []spec.Kind{
	spec.KindEnvironment, spec.KindServer, spec.KindPool, spec.KindEndpoint, spec.KindVolume, spec.KindSnapshot, spec.KindImage,
	spec.KindBucket, spec.KindDatabase, spec.KindNetwork, spec.KindAddress, spec.KindSecurityGroup, spec.KindSpread, spec.KindIdentity, spec.KindCredential,
}

func noun(kind spec.Kind) string { return strings.ReplaceAll(string(kind), "_", " ") }

func plural(kind spec.Kind) string {
	if stem, ok := strings.CutSuffix(noun(kind), "y"); ok {
		return stem + "ies"
	}
	if strings.HasSuffix(noun(kind), "s") {
		return noun(kind) + "es"
	}
	return noun(kind) + "s"
}

func newRoute(team string, kind spec.Kind) string {
	if kind == spec.KindEnvironment {
		return catalogRoute(team)
	}
	return teamRoute(team, "new", string(kind))
}
