package models

import (
	"time"

	"gorm.io/gorm"
)

// Schedule ties a row to the job pool. Waiting is a timestamp here, and holds no job.
type Schedule struct {
	// JobID is the one job that may work on the row. Every write by a job is fenced on it, so a job
	// that was given up for dead changes nothing when it wakes.
	JobID *int64
	// DueAt is when the row next needs a job.
	DueAt *time.Time
}

// HeldBy reports whether the row is this job's to work on.
func (s Schedule) HeldBy(jobID int64) bool { return s.JobID != nil && *s.JobID == jobID }

// Scheduled is a record that has a Schedule.
type Scheduled interface{ Object | Request | Chore }

const dueBatch = 200

// Due returns some of the rows whose time has come and that have no job, longest overdue first.
func Due[T Scheduled](r Reader, now time.Time) ([]*T, error) {
	return all[*T](r.db.Where("due_at <= ? AND job_id IS NULL", now).Order("due_at").Limit(dueBatch))
}

// NextWake returns when the next row of any table is due, or nil if none will be. An idle portal does not tick before then.
func NextWake(r Reader) (next *time.Time, err error) {
	for _, nextOf := range []func(Reader) (*time.Time, error){
		nextDue[Request], nextDue[Object], nextDue[Chore], nextUpkeep, nextLease,
	} {
		due, err := nextOf(r)
		if err != nil {
			return nil, err
		}
		if due != nil && (next == nil || due.Before(*next)) {
			next = due
		}
	}
	return next, nil
}

// nextDue returns when the next row without a job is due, or nil if none will be.
func nextDue[T Scheduled](r Reader) (*time.Time, error) {
	return earliest(r.db.Model(new(T)).Where("job_id IS NULL"))
}

func earliest(rows *gorm.DB) (*time.Time, error) {
	var times []time.Time
	err := rows.Where("due_at IS NOT NULL").Order("due_at").Limit(1).Pluck("due_at", &times).Error
	if len(times) == 0 {
		return nil, err
	}
	return &times[0], err
}

// Held returns the rows that have a job.
func Held[T Scheduled](r Reader) ([]*T, error) {
	return all[*T](r.db.Where("job_id IS NOT NULL").Order("job_id"))
}

// Backlog counts a team's rows that have a job, up to a limit.
func Backlog[T Object | Request](r Reader, teamID string, limit int) (count int, err error) {
	held := r.db.Model(new(T)).Select("1").Where("team_id = ? AND job_id IS NOT NULL", teamID).Limit(limit)
	err = r.db.Raw("SELECT count(*) FROM (?) AS held", held).Scan(&count).Error
	return count, err
}

var scheduledTables = []string{"requests", "objects", "chores"}

// SpentJobs returns the jobs that hold a row although they are over: they failed before they could
// let go of it.
func (r Reader) SpentJobs() ([]int64, error) {
	var spent []int64
	for _, table := range scheduledTables {
		var ids []int64
		if err := r.db.Table(table).Where("job_id IS NOT NULL").
			Where("NOT EXISTS (SELECT 1 FROM river_job WHERE river_job.id = job_id AND river_job.state IN ('available', 'running'))").
			Limit(keysPerQuery).Pluck("job_id", &ids).Error; err != nil {
			return nil, err
		}
		spent = append(spent, ids...)
	}
	return spent, nil
}

// Release takes their rows from jobs that will never finish, and makes the rows due.
func (tx *Tx) Release(jobIDs []int64) error {
	if err := tx.lockHeld(jobIDs); err != nil {
		return err
	}
	for _, table := range scheduledTables {
		if err := tx.db.Exec("UPDATE "+table+" SET job_id = NULL, due_at = ? WHERE job_id IN ?", tx.Now, jobIDs).Error; err != nil {
			return err
		}
	}
	// River itself would leave a dead process's jobs running for an hour.
	return tx.db.Exec("DELETE FROM river_job WHERE id IN ? AND state = 'running'", jobIDs).Error
}

// lockHeld takes its turn as the teams' own writers do, and in their order. Else one of them could
// write a row back with its old job, or deadlock with the release.
func (tx *Tx) lockHeld(jobIDs []int64) error {
	if !tx.store.Postgres() {
		return nil
	}
	if err := tx.db.Exec(`SELECT 1 FROM teams WHERE id IN (
		SELECT team_id FROM requests WHERE job_id IN ? UNION SELECT team_id FROM objects WHERE job_id IN ?
	) ORDER BY id FOR NO KEY UPDATE`, jobIDs, jobIDs).Error; err != nil {
		return err
	}
	return tx.db.Exec(`SELECT 1 FROM chores WHERE job_id IN ?
		ORDER BY task COLLATE "C", cloud COLLATE "C", region COLLATE "C", service COLLATE "C", home_id COLLATE "C" FOR UPDATE`, jobIDs).Error
}

// DueResources returns, with only their IDs and teams, some of the resources whose upkeep may be due.
func (r Reader) DueResources(now time.Time) ([]*Resource, error) {
	return all[*Resource](r.db.Select("id", "team_id").Where("due_at <= ?", now).Order("due_at").Limit(dueBatch))
}

// nextUpkeep returns when the next resource is due, or nil if none will be.
func nextUpkeep(r Reader) (*time.Time, error) {
	return earliest(r.db.Model(&Resource{}))
}
