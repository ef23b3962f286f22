package models

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// catchUp readies a restored backup, once, for a cloud that has gone on without it.
func (s *Store) catchUp(ctx context.Context) error {
	return s.Write(ctx, func(tx *Tx) error {
		if !tx.db.Migrator().HasTable(backupMarks) {
			return nil
		}
		var seconds int64
		if err := tx.db.Raw("SELECT min(taken_at) FROM " + backupMarks).Scan(&seconds).Error; err != nil {
			return err
		}
		takenAt := time.Unix(seconds, 0).UTC()
		if err := errors.Join(tx.doubtUnfinished(takenAt), tx.extendDeadlines(takenAt)); err != nil {
			return err
		}
		tx.Emit(Event{Type: "portal.restored", Message: fmt.Sprintf("Restored from the backup of %s", takenAt.Format(time.RFC3339))})
		// The processes that held jobs then are no more.
		if err := errors.Join(tx.db.Exec("DELETE FROM heartbeats").Error, tx.db.Exec("DELETE FROM ring_holders").Error); err != nil {
			return err
		}
		return tx.db.Exec("DROP TABLE " + backupMarks).Error
	})
}

// doubtUnfinished treats each object that was yet to be made as a create of unknown outcome, so that
// it is searched for by its marker before it is sent.
func (tx *Tx) doubtUnfinished(takenAt time.Time) error {
	objects, err := all[*Object](tx.db.Where("wanted AND state IN ?", []ObjectState{ObjectPending, ObjectCreating, ObjectDiscarding}))
	if err != nil {
		return err
	}
	clouds, err := tx.Clouds()
	if err != nil {
		return err
	}
	for _, o := range objects {
		if o.Import != "" || isLink(o.Params) {
			continue
		}
		if cloud := clouds.Named(o.Cloud); cloud != nil {
			if o.Region = cmp.Or(o.Region, cloud.DefaultRegion()); o.HomeID == "" {
				o.ProjectID = cmp.Or(o.ProjectID, cloud.ProjectID)
			}
		}
		if o.State == ObjectPending {
			o.Applied, o.SentAt = spec.Hash(o.Params), &takenAt
		}
		// Even one that has an ID may have broken since, and been made again.
		o.State, o.CloudID, o.WatchedBy, o.Restored = ObjectCreating, "", "", true
		o.DoubtedAt, o.LookAt, o.DueAt = nil, &tx.Now, &tx.Now
		if err := tx.SaveObject(o); err != nil {
			return err
		}
	}
	return nil
}

// isLink reports whether an object is known by its ends, and not by a marker. It cannot be searched
// for before they are, and need not be: the cloud refuses a second one, and the first is adopted.
func isLink(params infra.Params) bool {
	switch params.(type) {
	case *infra.Rule, *infra.RouterInterface, *infra.Attachment, *infra.BorrowedNetwork,
		*infra.Grant, *infra.Credential, *infra.ProjectQuota, *infra.ProjectAccess:
		return true
	default:
		return false
	}
}

// extendDeadlines gives requests back the time that the backup lay unused. None rolls back any more:
// it may long since have succeeded, and what it made be in use.
func (tx *Tx) extendDeadlines(takenAt time.Time) error {
	requests, err := all[*Request](tx.db.Where("finished_at IS NULL"))
	if err != nil {
		return err
	}
	for _, request := range requests {
		request.Deadline = request.Deadline.Add(max(0, tx.Now.Sub(takenAt)))
		request.RollsBack, request.ResumedAt = request.RollingBack(), &tx.Now
		if d := request.Deed; d != nil && d.Disturbs() && d.SentAt == nil {
			d.SentAt = &takenAt // so that Nova's log is read first
		}
		if err := tx.SaveRequest(request); err != nil {
			return err
		}
	}
	return nil
}
