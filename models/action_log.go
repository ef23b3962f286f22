package models

import (
	"time"

	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ActionLog is the latest of Nova's log of one server, newest first.
type ActionLog struct {
	ObjectID string `gorm:"primaryKey"`
	// Revision is that of the server when the log was read.
	Revision string
	Entries  []infra.LoggedAction `gorm:"serializer:json"`
}

// ActionLog returns what is kept of the log of a server, by its row's ID.
func (r Reader) ActionLog(objectID string) ([]infra.LoggedAction, error) {
	found, err := all[ActionLog](r.db.Where("object_id = ?", objectID))
	if len(found) == 0 {
		return nil, err
	}
	return found[0].Entries, nil
}

// LogRevisions returns the revisions at which the logs of these rows were read.
func (r Reader) LogRevisions(objectIDs []string) (map[string]string, error) {
	logs, err := among[ActionLog](r.db.Select("object_id", "revision"), "object_id IN ?", objectIDs)
	revisions := map[string]string{}
	for _, log := range logs {
		revisions[log.ObjectID] = log.Revision
	}
	return revisions, err
}

// SaveActionLog stores a log in place of the last.
func (tx *Tx) SaveActionLog(log *ActionLog) error {
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(log).Error
}

// AtWorkOn reports whether a request that may change a resource was under way at any time in between.
func (r Reader) AtWorkOn(resourceID string, from, to time.Time) (bool, error) {
	return r.atWork(from, to, "id IN (SELECT request_id FROM changes WHERE resource_id = ?)", resourceID)
}

// AtWorkOnA is AtWorkOn for any of a team's resources of a kind.
func (r Reader) AtWorkOnA(kind spec.Kind, teamID string, from, to time.Time) (bool, error) {
	return r.atWork(from, to, "team_id = ? AND EXISTS (SELECT 1 FROM changes WHERE request_id = requests.id AND kind = ?)", teamID, kind)
}

func (r Reader) atWork(from, to time.Time, which string, args ...any) (bool, error) {
	var count int64
	err := r.db.Model(&Request{}).Where(which, args...).
		Where("action NOT IN ? AND created_at <= ? AND (finished_at IS NULL OR finished_at >= ?)",
			[]string{infra.ConsoleLog, infra.Console, infra.Refresh}, to, from).Count(&count).Error
	return count > 0, err
}
