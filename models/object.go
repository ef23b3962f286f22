package models

import (
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ObjectState is how far the loop has got with an object. Each "-ing" state is committed before the
// call that it stands for is sent.
type ObjectState string

// The states of an object.
const (
	// ObjectPending has nothing in the cloud.
	ObjectPending  ObjectState = "pending"
	ObjectCreating ObjectState = "creating"
	ObjectReady    ObjectState = "ready"
	ObjectUpdating ObjectState = "updating"
	// ObjectDiscarding broke before it was ever ready, and is being removed for another try.
	ObjectDiscarding ObjectState = "discarding"
	ObjectDeleting   ObjectState = "deleting"
	// ObjectGone is a tombstone.
	ObjectGone ObjectState = "gone"
)

// Fate is what becomes of an unwanted object, if it is not deleted.
type Fate string

// The fates. Either way, the row becomes a tombstone with no call.
const (
	// FateKept was left in the cloud on purpose, and is never an orphan.
	FateKept Fate = "kept"
	// FateAbandoned was given up on. Whatever the cloud has of it is an orphan.
	FateAbandoned Fate = "abandoned"
)

// Damage is how a ready object was found to have drifted.
type Damage string

// The sorts of damage.
const (
	// DamageAltered has been changed outside Slipway.
	DamageAltered Damage = "altered"
	// DamageBroken is in an error state, and may still hold data.
	DamageBroken Damage = "broken"
	// DamageLost is no longer in the cloud.
	DamageLost Damage = "lost"
)

// Object is the shadow record of one thing in the cloud.
type Object struct {
	ID         string
	TeamID     string
	ResourceID string

	// What is wanted. Intake writes these.

	Ref infra.Ref
	// Label is what a person would call it, such as "public address". Name is its name in the cloud.
	Label  string
	Name   string
	Type   infra.Type
	Params infra.Params `gorm:"serializer:params"`
	// Secret is chosen with the row, so that it is stored before any call carries it.
	Secret infra.Secret `gorm:"serializer:secret"`
	// Zone is where it should go to meet its neighbours, if its params name no zone.
	Zone string
	// Zones are those that it may go to: it tries them in turn, unless another object places it.
	Zones []string `gorm:"serializer:json"`
	// PlacedBy names the resource whose place it has taken for its own.
	PlacedBy string
	// Import is the cloud ID of its resource's main object, for as long as it is to be adopted and not made.
	Import string
	// HomeID is the row of the identity's project that it is in, or empty for the portal's own.
	HomeID string
	Wanted bool
	// Lapsed is set on an unwanted one whose time is up. It is deleted even with no request at work.
	Lapsed bool
	Fate   Fate

	// Where it is, and what is known of it. The loop writes these.

	Cloud     string
	Region    string
	ProjectID string
	Marker    string
	State     ObjectState
	// Applied is the hash of the params that the cloud is known to have been given.
	Applied string `gorm:"serializer:digest"`
	CloudID string
	Facts   infra.Facts `gorm:"serializer:json"`
	// Restored was unfinished in a backup. What is found of it may have been in use since.
	Restored bool
	// Shared was adopted although others use it too, and so is never deleted.
	Shared bool
	Damage Damage
	// WatchedBy is the service whose poll will tell when the cloud has finished with it.
	WatchedBy infra.Service
	// SentAt is when the last create, update or delete was sent.
	SentAt *time.Time
	// DoubtedAt is when the last create was found to have an unknown outcome.
	DoubtedAt *time.Time
	// TwinsUntil is how long a create that was given up for lost may still land.
	TwinsUntil *time.Time
	// LookAt is when to search by marker again, for such a create or its twin.
	LookAt *time.Time
	// RetryAt holds back the next call, after Attempts calls in a row that came to nothing.
	RetryAt  *time.Time
	Attempts int
	// Discards counts the tries that broke, and LastFault says how the last one did.
	Discards  int
	LastFault *Failure `gorm:"serializer:json"`
	Waiting   Wait     `gorm:"embedded;embeddedPrefix:wait_"`
	// Setbacks holds the latest calls that came to nothing, oldest first, until it has settled.
	Setbacks []Setback `gorm:"serializer:json"`
	// ReadyAt is when it was first ready.
	ReadyAt *time.Time
	GoneAt  *time.Time
	// Failure stops all work on it until a new request comes.
	Failure *Failure `gorm:"serializer:json"`
	// Version rises with each save, so that a poll can tell that its answer is out of date.
	Version int
	Schedule
}

// Key is the object's name within its resource.
func (o *Object) Key() string {
	_, key, _ := strings.Cut(string(o.Ref), "/")
	return key
}

// Title names the object in a sentence: "the subnet of net" or, for the object that has its kind's
// name as its key, "the network net".
func (o *Object) Title() string {
	if slices.Contains(spec.Kinds(), spec.Kind(o.Key())) {
		return "the " + o.Label + " " + o.Ref.Resource()
	}
	return "the " + o.Label + " of " + o.Ref.Resource()
}

// Status is the state as the API and pages show it.
func (o *Object) Status() string {
	if o.Failure != nil {
		return "failed"
	}
	return string(o.State)
}

// Settled reports whether the object is as it is wanted: ready with its latest params, or gone.
func (o *Object) Settled() bool {
	if !o.Wanted {
		return o.State == ObjectGone
	}
	return o.State == ObjectReady && o.Applied == spec.Hash(o.Params)
}

// MayExist reports whether the cloud has, or might have, something for this row.
func (o *Object) MayExist() bool { return o.State != ObjectPending && o.State != ObjectGone }

// InDoubt reports whether a create was sent and nothing is known of its outcome.
func (o *Object) InDoubt() bool { return o.State == ObjectCreating && o.CloudID == "" }

// GaveUp reports whether it has failed only because another resource has.
func (o *Object) GaveUp() bool { return o.Failure != nil && o.Failure.Code == FailureDependency }

// Drift says in a sentence how the object has drifted, or "" if it has not.
func (o *Object) Drift() string {
	how, drifted := map[Damage]string{
		DamageAltered: " has been changed outside Slipway.",
		DamageBroken:  " is in an error state in the cloud.",
		DamageLost:    " is no longer in the cloud.",
	}[o.Damage]
	if !drifted || !o.Wanted {
		return ""
	}
	if o.Damage == DamageBroken && o.Facts.Status == infra.Disabled {
		how = " has been disabled in the cloud."
	}
	return "T" + o.Title()[1:] + how
}

// Mendable reports whether its damage can be undone with nothing lost, and so without asking.
func (o *Object) Mendable() bool {
	return o.Damage == DamageAltered || o.Damage == DamageLost && infra.Stateless(o.Params)
}

// Bury makes the row a tombstone, which keeps its cloud ID.
func (o *Object) Bury(now time.Time) {
	o.State, o.GoneAt, o.WatchedBy, o.Waiting, o.Failure = ObjectGone, &now, "", Wait{}, nil
	o.Attempts, o.RetryAt, o.LookAt, o.Secret = 0, nil, nil, ""
	if o.Shared {
		o.Fate = FateKept
	}
	if o.Fate != "" {
		o.TwinsUntil = nil
	}
	if o.TwinsUntil != nil {
		o.LookAt = &now // the search for twins goes on at once
	}
}

// Poll is the chore that reads the object while the cloud works on it.
func (o *Object) Poll() ChoreKey {
	return ChoreKey{Task: TaskPoll, Cloud: o.Cloud, Region: o.Region, Service: o.WatchedBy, HomeID: o.HomeID}
}

// Serves reports whether it is ready in the cloud as far as is known, and no delete has been sent.
func (o *Object) Serves() bool {
	return o.ReadyAt != nil && o.State == ObjectReady && o.Damage != DamageLost
}
