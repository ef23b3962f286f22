package models

import (
	"slices"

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
