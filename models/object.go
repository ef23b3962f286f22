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
	// Zone is where it should go to meet its neighbours, if its params name no zone.
	Zone   string
	Wanted bool

	// Where it is, and what is known of it. The loop writes these.

	Cloud     string
	Region    string
	ProjectID string
	Marker    string
	State     ObjectState
	// Applied is the hash of the params that the cloud is known to have been given.
	Applied string
	CloudID string
	Facts   infra.Facts `gorm:"serializer:json"`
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

// AddObjects stores new objects and their markers.
func (tx *Tx) AddObjects(objects []*Object) error {
	for _, object := range objects {
		object.Marker = infra.Marker(tx.store.installation, object.ID)
	}
	return insert(tx, objects)
}

// SaveObject stores a changed object.
func (tx *Tx) SaveObject(object *Object) error {
	object.Version++
	return tx.db.Select("*").Omit("id", "team_id", "resource_id").Updates(object).Error
}

// Object returns an object by its row's ID.
func (r Reader) Object(id string) (*Object, error) {
	return one[Object](r.db.Where("id = ?", id), Errorf(CodeNotFound, "There is no such object."))
}

// ObjectsByID returns objects by their rows' IDs.
func (r Reader) ObjectsByID(ids []string) ([]*Object, error) {
	return among[*Object](r.db, "id IN ?", ids)
}

// Objects returns the objects of resources, oldest first, without tombstones.
func (r Reader) Objects(resourceIDs ...string) ([]*Object, error) {
	return among[*Object](r.db.Where("state <> ?", ObjectGone).Order("id"), "resource_id IN ?", resourceIDs)
}

// ActiveObjects returns a resource's objects, oldest first, with the tombstones that have work left.
func (r Reader) ActiveObjects(resourceID string) ([]*Object, error) {
	return all[*Object](r.db.Order("id").
		Where("resource_id = ? AND (state <> ? OR look_at IS NOT NULL OR job_id IS NOT NULL OR due_at IS NOT NULL)", resourceID, ObjectGone))
}

// WatchedObjects returns the objects that wait for a poll of this service.
func (r Reader) WatchedObjects(cloud, region string, service infra.Service) ([]*Object, error) {
	return all[*Object](r.db.Where("cloud = ? AND region = ? AND watched_by = ? AND watched_by <> ''", cloud, region, service))
}

// Recorded reports whether any object that is not a tombstone has this type and cloud ID.
func (r Reader) Recorded(objectType infra.Type, cloudID string) (bool, error) {
	var count int64
	err := r.db.Model(&Object{}).Where("cloud_id = ? AND type = ? AND state <> ?", cloudID, objectType, ObjectGone).Count(&count).Error
	return count > 0, err
}
