package models

import (
	"context"
	"time"
)

const historyBatch = 100

// A history is the rows of one table that nothing needs any more, and those that hang on them.
type history struct {
	table string
	// spent is checked again under the team's lock.
	spent     string
	deletions []string
}

// Requests come first, since a resource stays for as long as one tells of it.
var histories = []history{
	{
		table: "requests",
		// What a resource is now comes from its last request, and from the one that gave it its spec.
		spent: `finished_at < @before
			AND NOT EXISTS (SELECT 1 FROM requests undoing WHERE undoing.id = requests.rollback_id AND undoing.finished_at IS NULL)
			AND NOT EXISTS (SELECT 1 FROM changes JOIN resources ON resources.id = resource_id
				WHERE request_id = requests.id AND removed_at IS NULL
					AND (last_request_id = request_id OR own AND changes.generation = resources.generation))
			AND NOT EXISTS (SELECT 1 FROM broker_operations WHERE request_id = requests.id)`,
		deletions: []string{
			"DELETE FROM steps WHERE request_id IN @ids",
			"DELETE FROM changes WHERE request_id IN @ids",
			"DELETE FROM results WHERE request_id IN @ids",
			"DELETE FROM holds WHERE request_id IN @ids",
			"DELETE FROM tickets WHERE request_id IN @ids",
		},
	},
	{
		table: "resources",
		// The tombstone of what was left in the cloud is how the sweep knows it.
		spent: `removed_at < @before
			AND NOT EXISTS (SELECT 1 FROM changes WHERE resource_id = resources.id)
			AND NOT EXISTS (SELECT 1 FROM objects WHERE resource_id = resources.id AND (state <> 'gone' OR fate <> ''
				OR look_at IS NOT NULL OR job_id IS NOT NULL OR objects.due_at IS NOT NULL
				OR EXISTS (SELECT 1 FROM edges JOIN objects above ON above.id = object_id WHERE target_id = objects.id AND above.state <> 'gone')))`,
		deletions: []string{
			"DELETE FROM edges WHERE object_id IN " + theirObjects,
			"DELETE FROM edges WHERE target_id IN " + theirObjects,
			"DELETE FROM action_logs WHERE object_id IN " + theirObjects,
			"DELETE FROM objects WHERE resource_id IN @ids",
			"DELETE FROM links WHERE resource_id IN @ids",
			"DELETE FROM links WHERE target_id IN @ids",
			"DELETE FROM claims WHERE resource_id IN @ids",
			"DELETE FROM samples WHERE resource_id IN @ids",
			"DELETE FROM reservations WHERE resource_id IN @ids",
		},
	},
}

const theirObjects = "(SELECT id FROM objects WHERE resource_id IN @ids)"

// prune looks for a batch without holding up any writer, and deletes it team by team.
func (h history) prune(ctx context.Context, s *Store, before time.Time) (found bool, err error) {
	var rows []struct{ ID, TeamID string }
	if err := s.Read(ctx).db.Table(h.table).Select("id", "team_id").Where(h.spent, map[string]any{"before": before}).
		Limit(historyBatch).Scan(&rows).Error; err != nil {
		return false, err
	}
	byTeam := map[string][]string{}
	for _, row := range rows {
		byTeam[row.TeamID] = append(byTeam[row.TeamID], row.ID)
	}
	for teamID, ids := range byTeam {
		if err := s.WriteTeam(ctx, teamID, func(tx *Tx) error { return h.delete(tx, ids, before) }); err != nil {
			return false, err
		}
	}
	return len(rows) > 0, nil
}

func (h history) delete(tx *Tx, candidates []string, before time.Time) error {
	var ids []string
	if err := tx.db.Table(h.table).Where("id IN @ids AND "+h.spent, map[string]any{"ids": candidates, "before": before}).
		Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
		return err
	}
	for _, statement := range h.deletions {
		if err := tx.db.Exec(statement, map[string]any{"ids": ids}).Error; err != nil {
			return err
		}
	}
	return tx.db.Exec("DELETE FROM "+h.table+" WHERE id IN ?", ids).Error
}
