package models

import (
	"fmt"
	"strings"
	"time"
)

// Standing is where an unfinished request stands. Its Reason is empty if it waits for nothing but a worker.
type Standing struct {
	State  RequestState
	Reason Reason
}

// Headcount is how many requests have one Standing, and when the first of them was accepted.
type Headcount struct {
	Count  int
	Oldest time.Time
}

// Census counts the unfinished requests of all teams, by the wait that each would show. The database
// does the counting, and reads no request that has ended.
func (r Reader) Census() (map[Standing]Headcount, error) {
	var rank strings.Builder
	for i, reason := range Reasons {
		fmt.Fprintf(&rank, " WHEN '%s' THEN %d", reason, i+1)
	}
	each := r.db.Table("requests").Where("finished_at IS NULL AND deed IS NULL").Select(`id, state, coalesce(CASE held` + rank.String() + ` END, (
		SELECT max(CASE wait_reason` + rank.String() + ` END) FROM changes JOIN resources ON resources.id = resource_id
		WHERE request_id = coalesce(nullif(rollback_id, ''), requests.id) AND NOT ended), 0) AS worst`)
	type group struct {
		State        RequestState
		Worst, Count int
		CreatedAt    time.Time
	}
	// By the first ID and a join, as SQLite's min() would turn the time into text.
	counted := r.db.Table("(?) AS unfinished", each).Select("state, worst, count(*) AS count, min(id) AS first_id").Group("state, worst")
	groups, err := all[group](r.db.Table("(?) AS counted", counted).
		Joins("JOIN requests ON requests.id = first_id").Select("counted.state, worst, count, created_at"))
	if err != nil {
		return nil, err
	}

	census := map[Standing]Headcount{}
	enter := func(standing Standing, count int, oldest time.Time) {
		if was, known := census[standing]; known && was.Oldest.Before(oldest) {
			oldest = was.Oldest
		}
		census[standing] = Headcount{census[standing].Count + count, oldest}
	}
	for _, g := range groups {
		standing := Standing{State: g.State}
		if g.Worst > 0 {
			standing.Reason = Reasons[g.Worst-1]
		}
		enter(standing, g.Count, g.CreatedAt)
	}
	// A deed keeps its wait in its own JSON.
	deeds, err := all[*Request](r.db.Select("state", "deed", "created_at").Where("finished_at IS NULL AND deed IS NOT NULL"))
	for _, request := range deeds {
		enter(Standing{request.State, request.Deed.Waiting.Reason}, 1, request.CreatedAt)
	}
	return census, err
}
