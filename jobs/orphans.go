package jobs

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// While orphans are being removed, sweeps follow each other this fast.
const removalPause = 2 * time.Second

// tendOrphans records a sweep's orphans, removes those that an admin has asked for, and returns the
// pause that their removal calls for, or 0. atRest has the cloud ID of each row that was at rest at `begun`, before its lists.
func (e *Engine) tendOrphans(
	ctx context.Context, key models.ChoreKey, region *openstack.Region, marked []infra.Marked, atRest map[string]string, begun time.Time,
) (time.Duration, error) {
	found, err := e.orphansAmong(e.store.Read(ctx), marked, atRest, begun)
	if err != nil {
		return 0, err
	}
	var doomed []*models.Orphan
	if err := e.store.Write(ctx, func(tx *models.Tx) (err error) {
		doomed, err = tx.RecordOrphans(key, found)
		return err
	}); err != nil {
		return 0, err
	}
	index := func(id string) int { return slices.IndexFunc(found, func(m infra.Marked) bool { return m.ID == id }) }
	var pause time.Duration
	for _, orphan := range doomed {
		var problem string
		if err := region.DeleteOrphan(ctx, found[index(orphan.CloudID)], func(id string) bool { return index(id) >= 0 }); err != nil {
			problem = openstack.Classify(err).Error()
		}
		// Orphans hold each other up, so one that is refused is tried again: soon if anything has moved.
		if problem != "" && problem == orphan.Problem {
			pause = cmp.Or(pause, min(e.options.SweepInterval, longestPause))
			continue
		}
		pause = min(e.options.SweepInterval, removalPause)
		if err := e.store.Write(ctx, func(tx *models.Tx) error { return tx.NoteOrphanProblem(orphan, problem) }); err != nil {
			return 0, err
		}
	}
	return pause, nil
}

// orphansAmong picks out what bears this installation's marker and is no row's.
func (e *Engine) orphansAmong(db models.Reader, marked []infra.Marked, atRest map[string]string, begun time.Time) ([]infra.Marked, error) {
	rowOf := func(m infra.Marked) (string, bool) { return infra.MarkedRow(e.store.Installation(), m.Marker) }
	marked = slices.DeleteFunc(marked, func(m infra.Marked) bool {
		id, ours := rowOf(m)
		return !ours || atRest[id] == m.ID
	})
	var rowIDs, cloudIDs []string
	for _, m := range marked {
		id, _ := rowOf(m)
		rowIDs, cloudIDs = append(rowIDs, id), append(cloudIDs, m.ID)
	}
	rows, err := db.ObjectsByID(rowIDs)
	if err != nil {
		return nil, err
	}
	holders, err := db.ObjectsByCloudID(cloudIDs)
	if err != nil {
		return nil, err
	}
	spared := map[string]bool{} // by marker or by cloud ID
	for _, row := range rows {
		switch {
		case row.Fate == models.FateKept || row.LookAt != nil: // the search for twins sees to the latter
			spared[row.Marker] = true
		case row.State == models.ObjectGone:
			spared[row.Marker] = row.Fate == "" && row.GoneAt.After(begun) // the list may be older than the delete
		default:
			_, rests := atRest[row.ID]
			spared[row.Marker] = !rests // the loop is at work on it
		}
	}
	for _, row := range holders {
		// An adopted object bears the marker of an earlier row, or of none.
		spared[row.CloudID] = spared[row.CloudID] || row.State != models.ObjectGone || row.Fate == models.FateKept
	}
	return slices.DeleteFunc(marked, func(m infra.Marked) bool { return spared[m.Marker] || spared[m.ID] }), nil
}
