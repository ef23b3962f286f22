package kinds

import (
	"github.com/slipway-portal/slipway/models/infra"
)

// Object declares one thing in the cloud.
type Object struct {
	// Key is unique in the resource. The main object has the kind's name as its key.
	Key string
	// Label is what a person would call it.
	Label string
	// Name is its name in the cloud, if not the resource's.
	Name   string
	Params infra.Params
	// Needs are ready before it is made, and stay until it is gone. Whatever needs a part needs the
	// whole too.
	Needs []infra.Ref
	// Uses are needs that it can change in place: when one is replaced it is updated, not rebuilt.
	Uses []infra.Ref
	// PartOf is a need whose deletion takes this object along, with no call.
	PartOf infra.Ref
	// From is what it is filled from, which it needs only until it is first ready. See models.EdgeFrom.
	From infra.Ref
	// After are settled before it is made or changed, if they exist at all. They may then come and go.
	After []infra.Ref
	// Guards are not deleted along with it until it is gone.
	Guards []infra.Ref
	// Relieves is a type: what its resource drops of that stays until this is ready.
	Relieves infra.Type
	// Among makes it one of many that serve that object, each by itself. See models.EdgeAmong.
	Among infra.Ref
	// Portal keeps it in the portal's own project, wherever its resource is.
	Portal bool
	// Home is the identity's project that it is made in, which its needs lead to.
	Home infra.Ref
	// Region is where it is, if not where its resource is.
	Region string
	// Beside lists the objects that must share its zone.
	Beside []infra.Ref
	// Holds says what is lost for good if it is replaced.
	Holds string
}
