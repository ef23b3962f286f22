package models

import (
	"slices"
	"strings"

	"gorm.io/gorm/clause"
)

// JoinRequests adds changes and their steps to each request that is waiting for a resource, so that
// its progress, its deadline and its cancellation cover the work on that resource's children.
func (tx *Tx) JoinRequests(resourceID string, changes []*Change, steps []*Step) error {
	var ids []string
	if err := tx.db.Model(&Change{}).Where("resource_id = ? AND NOT ended", resourceID).Distinct().Pluck("request_id", &ids).Error; err != nil {
		return err
	}
	for _, id := range ids {
		if err := tx.join(id, changes, steps); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) join(requestID string, changes []*Change, steps []*Step) error {
	had, err := all[*Change](tx.changes().Where("request_id = ?", requestID))
	if err != nil {
		return err
	}
	var added []*Change
	for _, change := range changes {
		// One that is still open waits for the new work too.
		if !change.Ended && !slices.ContainsFunc(had, func(c *Change) bool { return c.ResourceID == change.ResourceID && !c.Ended }) {
			joined := *change
			joined.RequestID, joined.Position = requestID, len(had)+len(added)
			added = append(added, &joined)
		}
	}
	if err := insert(tx, added); err != nil || len(steps) == 0 {
		return err
	}
	var count int64
	if err := tx.db.Model(&Step{}).Where("request_id = ?", requestID).Count(&count).Error; err != nil {
		return err
	}
	joined := make([]Step, len(steps))
	for i, step := range steps {
		joined[i] = *step
		joined[i].RequestID, joined[i].Position = requestID, int(count)+i
	}
	// An object has one bar, which shows the last that is done to it.
	return tx.db.Clauses(clause.OnConflict{
		Columns:   []clause.Column{{Name: "request_id"}, {Name: "object_id"}},
		DoUpdates: clause.AssignmentColumns([]string{"verb", "outcome", "finished_at"}),
	}).Create(&joined).Error
}

// ReleaseFollower ends the wait of a parent's requests for a follower that has done its part, and is busy
// only with what an earlier request left unfinished. If nobody else waits for it, it is failed again.
func (tx *Tx) ReleaseFollower(parentID string, follower *Resource) error {
	changes, err := all[*Change](tx.changes().Where("resource_id = ? AND NOT ended", follower.ID))
	if err != nil {
		return err
	}
	var requests []string
	if err := tx.db.Model(&Change{}).Where("resource_id = ? AND NOT ended", parentID).Pluck("request_id", &requests).Error; err != nil {
		return err
	}
	failure := &Failure{
		Code: FailureTimeout, Message: strings.TrimSpace("An earlier change of " + follower.Name + " is still unfinished. " + follower.Waiting.Detail),
		Advice: "Put right what it waits for, and apply its spec again.",
	}
	awaited := false
	for _, change := range changes {
		if !change.Along || change.Part || !slices.Contains(requests, change.RequestID) {
			awaited = true
		} else if err := tx.endChange(change, failure); err != nil {
			return err
		}
	}
	if awaited || len(changes) == 0 {
		return nil
	}
	tx.SetResourceState(follower, ResourceFailed, failure)
	return tx.SaveResource(follower)
}
