package models

import "time"

// Lane is the load on one queue of the job pool, over all processes.
type Lane struct {
	// Waiting counts the jobs that have no worker yet, and Running those that have.
	Waiting, Running int
	// Oldest is when the oldest of either was queued. It is nil if there are none.
	Oldest *time.Time
}

// Lanes returns the lanes that have any jobs, by name.
func (r Reader) Lanes() (map[string]Lane, error) {
	type load struct {
		Queue            string
		Waiting, Running int
		CreatedAt        time.Time
	}
	// A join, as SQLite's min() would turn the time into text.
	var loads []load
	err := r.db.Raw(`
		SELECT loads.queue, waiting, running, created_at FROM river_job JOIN (
			SELECT queue, min(id) AS oldest,
				count(CASE WHEN state = 'available' THEN 1 END) AS waiting, count(CASE WHEN state = 'running' THEN 1 END) AS running
			FROM river_job WHERE state IN ('available', 'running') GROUP BY queue
		) loads ON id = oldest`).Scan(&loads).Error
	lanes := map[string]Lane{}
	for _, l := range loads {
		lanes[l.Queue] = Lane{l.Waiting, l.Running, &l.CreatedAt}
	}
	return lanes, err
}
