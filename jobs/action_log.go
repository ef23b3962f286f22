package jobs

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	// Each log takes a call. Those that a sweep leaves are read by the next.
	logsPerSweep = 100
	// An action this close to a request of ours is taken for that request's.
	logSlack = 2 * time.Second
)

// readActionLogs brings up to date what is kept of Nova's log of each server that has changed. It reads `left` logs
// at most, and returns how many more the sweep may.
func (e *Engine) readActionLogs(ctx context.Context, region *openstack.Region, objects []*models.Object, seen []infra.Seen, left int) (int, error) {
	var ids []string
	for i, o := range objects {
		if seen[i].Revision != "" {
			ids = append(ids, o.ID)
		}
	}
	revisions, err := e.store.Read(ctx).LogRevisions(ids)
	if err != nil {
		return 0, err
	}
	for i, o := range objects {
		if seen[i].Revision == revisions[o.ID] || seen[i].Phase == infra.Gone || left == 0 {
			continue
		}
		left--
		log, problem := region.ActionLog(ctx, o.CloudID)
		if problem != nil && openstack.Classify(problem).Class != openstack.Refused {
			return 0, nil // the next sweep tries again
		}
		if err := e.change(ctx, o.TeamID, func(p *pass) error { return p.noteActionLog(o, seen[i].Revision, log) }); err != nil {
			return 0, err
		}
	}
	return left, nil
}

// noteActionLog stores a log that has just been read, and tells of what is new in it and was not our doing.
func (p *pass) noteActionLog(server *models.Object, revision string, log []infra.LoggedAction) error {
	known, err := p.tx.ActionLog(server.ID)
	if err != nil {
		return err
	}
	for i := range slices.Backward(log) {
		entry := &log[i]
		if j := slices.IndexFunc(known, func(k infra.LoggedAction) bool { return k.RequestID == entry.RequestID }); j >= 0 {
			entry.Outside = known[j].Outside
			continue
		}
		at := p.tx.Now.Add(-entry.Age)
		var ours bool
		if entry.Name == "createImage" { // which is asked of a snapshot, and not of the server
			ours, err = p.tx.AtWorkOnA(spec.KindSnapshot, server.TeamID, at.Add(-logSlack), at.Add(logSlack))
		} else {
			ours, err = p.tx.AtWorkOn(server.ResourceID, at.Add(-logSlack), at.Add(logSlack))
		}
		if err != nil {
			return err
		}
		// What came before Slipway had the server, as before an import, is no news.
		if entry.Outside = !ours; entry.Outside && at.After(*server.ReadyAt) {
			p.tx.Emit(models.Event{
				Type: "resource.changed_outside", TeamID: server.TeamID, Resource: server.Ref.Resource(),
				Message: sentence("outside Slipway, the cloud's user %s asked for a %s of %s", entry.UserID, strings.ReplaceAll(entry.Name, "_", " "), server.Title()),
			})
		}
	}
	return p.tx.SaveActionLog(&models.ActionLog{ObjectID: server.ID, Revision: revision, Entries: log})
}
