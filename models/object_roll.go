package models

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
)

// A Roll names objects as they were at one moment. It is taken before the cloud is read, so that the
// reading is newer than the rows, which can then be loaded a few at a time.
type Roll []RollEntry

// RollEntry is one object of a Roll.
type RollEntry struct {
	ID      string
	Version int
	SentAt  *time.Time
}

func roll(objects *gorm.DB) (Roll, error) {
	return all[RollEntry](objects.Table("objects").Select("id", "version", "sent_at").Order("id"))
}

// WatchedObjects lists the objects that wait for a poll.
func (r Reader) WatchedObjects(poll ChoreKey) (Roll, error) {
	return roll(r.db.Where("cloud = ? AND region = ? AND watched_by = ? AND watched_by <> ''", poll.Cloud, poll.Region, poll.Service).
		Where("home_id = ?", poll.HomeID))
}

// RestingObjects lists a sweep's objects of these types that are ready, in resources that no request is at work on.
func (r Reader) RestingObjects(sweep ChoreKey, types []infra.Type) (Roll, error) {
	return roll(r.db.Where("cloud = ? AND region = ?", sweep.Cloud, sweep.Region).Scopes(inHome(sweep.HomeID)).
		Where("type IN ? AND wanted AND state = ? AND job_id IS NULL", types, ObjectReady).
		Where("EXISTS (SELECT 1 FROM resources WHERE resources.id = resource_id AND resources.state IN ?)", []ResourceState{ResourceReady, ResourceDegraded, ResourceFailed}))
}

// Unchanged returns the objects of a roll that are still as it found them, oldest first.
func (r Reader) Unchanged(roll Roll) ([]*Object, error) {
	ids, versions := make([]string, len(roll)), make(map[string]int, len(roll))
	for i, entry := range roll {
		ids[i], versions[entry.ID] = entry.ID, entry.Version
	}
	objects, err := among[*Object](r.db.Order("id"), "id IN ?", ids)
	return slices.DeleteFunc(objects, func(o *Object) bool { return o.Version != versions[o.ID] }), err
}

// FirstSent is when the earliest of their last calls was sent.
func (roll Roll) FirstSent() (first time.Time) {
	for _, entry := range roll {
		if entry.SentAt != nil && (first.IsZero() || entry.SentAt.Before(first)) {
			first = *entry.SentAt
		}
	}
	return first
}
