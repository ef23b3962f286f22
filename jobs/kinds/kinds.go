// Package kinds declares what each kind of resource is made of. It is pure data: the loop does the
// work, and deletion, dry runs and progress all come from these declarations.
package kinds

import (
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// Report takes what is wrong with one field of a spec, or with the whole if field is empty.
type Report func(field string, err error)

// Claim is a name that only one resource can have, such as "host app.example.org".
// Key is that of the object which bears the name, if no other name gives that key.
type Claim struct{ Field, Name, Key string }

// Timeouts are how long a request for a kind may take, unless the request says.
type Timeouts struct {
	Create, Update, Delete time.Duration
}

func minutes(create, update, remove int) Timeouts {
	return Timeouts{time.Duration(create) * time.Minute, time.Duration(update) * time.Minute, time.Duration(remove) * time.Minute}
}

// Unknown is an amount in a Usage that the cloud's lists do not tell.
const Unknown = -1

// Kind is the declaration of one kind.
type Kind struct {
	Timeouts Timeouts
	// Check holds the spec against what the cloud offers and against the resources that it names.
	Check func(Resource, Report)
	// Objects lists what it is made of. The resource has passed Check.
	Objects func(Resource) []Object
	// Outputs picks what its user wants to know from its objects, by key. Empty values are dropped.
	// It is nil for a kind whose Brood or Assess gives them.
	Outputs func(map[string]infra.Seen) map[string]string

	// The rest may be left out.

	// Publishes gives the outputs that depend on the spec too. An object that has come into use is Ready.
	Publishes func(spec.Spec, map[string]infra.Seen) map[string]string
	// Claims lists the names that it takes for itself, among all teams.
	Claims func(Resource) []Claim
	// AdminsOnly says why only admins may have a spec, as the rest of a sentence about it, or is "".
	AdminsOnly func(spec.Spec) string
	// Role is what it takes in an identity's project, besides the working role.
	Role string
	// Credentials lists those that work, oldest first. The last is handed out.
	Credentials func(Resource) []Credential
	// Uses is what it counts for against its team's limits.
	Uses func(Resource) spec.Usage
	// Actions are what can be asked of it, besides a repair.
	Actions []models.Action
	// Upkeep says which request Slipway is to make of it next, and when; "" is none.
	Upkeep func(Resource) (models.Action, time.Time)
	// Lapses says when objects must go even if no request can be made, as it is busy, failed or doomed.
	Lapses func(Resource) map[*models.Object]time.Time
	// Spent picks the wanted objects that only served to make another, which is now ready. They go at once.
	Spent func([]*models.Object) []*models.Object
	// Brood says what is to happen next to its children, while a request is at work on it. `joining`
	// is whether a follower has yet to take in one that is ready.
	Brood func(r Resource, joining bool) Brood
	// Forecast says in words what Brood will do about a spec, for a plan.
	Forecast func(Resource) string
	// Assess judges one that has no objects, and whose children intake makes with it.
	Assess func(r *models.Resource, children []*models.Resource) Assessment
	// Follows has it declared again whenever the children of a resource that it names change.
	Follows bool
}

var all = map[spec.Kind]Kind{
	spec.KindAddress:       addressKind,
	spec.KindBucket:        bucketKind,
	spec.KindCredential:    credentialKind,
	spec.KindDatabase:      databaseKind,
	spec.KindEndpoint:      endpointKind,
	spec.KindEnvironment:   environmentKind,
	spec.KindIdentity:      identityKind,
	spec.KindImage:         imageKind,
	spec.KindNetwork:       networkKind,
	spec.KindPool:          poolKind,
	spec.KindSecurityGroup: securityGroupKind,
	spec.KindServer:        serverKind,
	spec.KindSnapshot:      snapshotKind,
	spec.KindSpread:        spreadKind,
	spec.KindVolume:        volumeKind,
}

// Of returns the declaration of a kind that spec.New knows.
func Of(kind spec.Kind) Kind { return all[kind] }

// check reports err, if there is one.
func (report Report) check(field string, err error) bool {
	if err != nil {
		report(field, err)
	}
	return err == nil
}

// LostWith says what is gone for good once a resource of the kind is deleted, or is "" for nothing.
func LostWith(kind spec.Kind) string {
	return map[spec.Kind]string{
		spec.KindAddress: "the address", spec.KindBucket: "all that is in it", spec.KindDatabase: "all its data", spec.KindEndpoint: "its addresses",
		spec.KindSnapshot: "all that it holds",
		spec.KindIdentity: "all that is in it", spec.KindServer: "all that is on its system disk", spec.KindVolume: "all its data",
	}[kind]
}
