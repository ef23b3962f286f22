package models

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
)

// Task is a sort of chore.
type Task string

// The tasks.
const (
	// TaskSignIn reads a cloud's project, regions and services.
	TaskSignIn Task = "sign_in"
	// TaskSurvey reads what one service offers.
	TaskSurvey Task = "survey"
	// TaskPoll reads, with one list call, all the objects that wait for one service.
	TaskPoll Task = "poll"
	// TaskSweep holds one service's objects against their rows, for drift and orphans.
	TaskSweep Task = "sweep"
)

// ChoreKey names a chore. A sign-in has no region or service.
type ChoreKey struct {
	Task    Task          `json:"task"`
	Cloud   string        `json:"cloud"`
	Region  string        `json:"region,omitempty"`
	Service infra.Service `json:"service,omitempty"`
	// HomeID is set on a poll or a sweep of an identity's project. For TaskWebhook it is the webhook's ID.
	HomeID string `json:"home,omitempty"`
}

// Chore is recurring work that belongs to no team. However many processes there are, one job at a
// time does it.
type Chore struct {
	ChoreKey
	Schedule
}

// WantChore makes sure that the chore starts again no later than `at`, even if it is running now.
func (tx *Tx) WantChore(key ChoreKey, at time.Time) {
	if tx.chores == nil {
		tx.chores = map[ChoreKey]time.Time{}
	}
	if earlier, ok := tx.chores[key]; !ok || at.Before(earlier) {
		tx.chores[key] = at
	}
}

func (tx *Tx) flushChores() error {
	for _, key := range slices.SortedFunc(maps.Keys(tx.chores), ChoreKey.compare) {
		if err := tx.db.Exec(`
			INSERT INTO chores (task, cloud, region, service, home_id, due_at) VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT (task, cloud, region, service, home_id) DO UPDATE SET due_at = excluded.due_at
			WHERE chores.due_at IS NULL OR chores.due_at > excluded.due_at`,
			key.Task, key.Cloud, key.Region, key.Service, key.HomeID, tx.chores[key]).Error; err != nil {
			return err
		}
	}
	return nil
}

// ClaimChore gives a due chore to a job, unless it has one.
func (tx *Tx) ClaimChore(key ChoreKey, jobID int64) error {
	return tx.chore(key).Where("job_id IS NULL AND due_at <= ?", tx.Now).Updates(map[string]any{"job_id": jobID, "due_at": nil}).Error
}

// HoldsChore reports whether the chore is this job's to do.
func (r Reader) HoldsChore(key ChoreKey, jobID int64) (bool, error) {
	var count int64
	err := r.chore(key).Where("job_id = ?", jobID).Count(&count).Error
	return count > 0, err
}

// FinishChore lets go of a chore, if it is still this job's.
func (tx *Tx) FinishChore(key ChoreKey, jobID int64) error {
	if key.HomeID != "" { // projects come and go, and their rows must not pile up
		if err := tx.chore(key).Where("job_id = ? AND due_at IS NULL", jobID).Delete(&Chore{}).Error; err != nil {
			return err
		}
	}
	return tx.chore(key).Where("job_id = ?", jobID).Update("job_id", nil).Error
}

func (r Reader) chore(key ChoreKey) *gorm.DB {
	return r.db.Table("chores").
		Where("task = ? AND cloud = ? AND region = ? AND service = ? AND home_id = ?", key.Task, key.Cloud, key.Region, key.Service, key.HomeID)
}

func (k ChoreKey) compare(other ChoreKey) int {
	return cmp.Or(cmp.Compare(k.Task, other.Task), cmp.Compare(k.Cloud, other.Cloud),
		cmp.Compare(k.Region, other.Region), cmp.Compare(k.Service, other.Service), cmp.Compare(k.HomeID, other.HomeID))
}
