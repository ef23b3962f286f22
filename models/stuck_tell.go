package models

import (
	"fmt"
	"time"

	"gorm.io/gorm/clause"
)

// EventStuck tells admins of a new cause of stuck work. Its message is a title, and then paragraphs.
const EventStuck = "work.stuck"

// A cause that comes back within this time is still the same trouble.
const causeMemory = 30 * time.Minute

type toldCause struct {
	ID     string
	SeenAt time.Time
}

// TellOfCause emits EventStuck, unless the cause has been told of. Its first stall must have been described.
func (tx *Tx) TellOfCause(cause *Cause) error {
	if err := tx.db.Delete(&toldCause{}, "seen_at < ?", tx.Now.Add(-causeMemory)).Error; err != nil {
		return err
	}
	told := &toldCause{cause.ID(), tx.Now}
	claim := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(told)
	if claim.Error != nil {
		return claim.Error
	} else if claim.RowsAffected == 0 {
		return tx.db.Updates(told).Error
	}
	count, title := "One request is", cause.Title()
	if cause.Stuck > 1 {
		count = fmt.Sprint(cause.Stuck, " requests are")
	}
	if cause.Region != "" {
		title += fmt.Sprintf(" (%s, %s)", cause.Cloud, cause.Region)
	}
	tx.Emit(Event{Type: EventStuck, Message: fmt.Sprintf("%s.\n\n%s stuck. %s\n\n%s", title, count, cause.Detail(), cause.Advice())})
	return nil
}
