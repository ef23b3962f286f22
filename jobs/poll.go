package jobs

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// A service is polled at a twentieth of the age of its newest wait, so that polling adds at most
// 5% to the time of anything, but within these bounds.
const (
	quickestPoll = 400 * time.Millisecond
	slowestPoll  = 5 * time.Second
)

// sighting is what a poll learned of one row, as the row was before the poll.
type sighting struct {
	object *models.Object
	seen   infra.Seen
	err    error
}

// poll reads all the objects that wait for one service in one project, and returns the pause until the next
// poll: 0 if none is needed.
func (e *Engine) poll(ctx context.Context, key models.ChoreKey) (time.Duration, error) {
	db := e.store.Read(ctx)
	objects, err := db.WatchedObjects(key)
	if err != nil || len(objects) == 0 {
		return 0, err
	}
	around, err := loadNeighbourhood(db, objects)
	if err != nil {
		return 0, err
	}
	sightings := e.look(ctx, key, objects, around)

	now, pause := e.store.Now(), slowestPoll
	var retryAfter time.Duration
	news := map[string][]sighting{}
	for _, s := range sightings {
		after := *s.object
		if s.record(&after, now); !reflect.DeepEqual(&after, s.object) {
			news[after.TeamID] = append(news[after.TeamID], s)
		}
		if s.err != nil {
			retryAfter = max(retryAfter, openstack.Classify(s.err).RetryAfter)
		} else {
			pause = min(pause, max(quickestPoll, now.Sub(*after.SentAt)/20))
		}
	}
	for teamID, sightings := range news {
		if err := e.report(ctx, teamID, sightings, func(p *pass, o *models.Object, s sighting) error {
			return p.revise(o, func() { s.record(o, p.tx.Now) })
		}); err != nil {
			return 0, err
		}
	}
	return max(pause, retryAfter), nil
}

func (e *Engine) look(ctx context.Context, key models.ChoreKey, objects []*models.Object, around neighbourhood) []sighting {
	region, err := e.region(ctx, key.Cloud, key.Region, key.HomeID)
	var read, unread []sighting
	var briefs []openstack.Object
	for _, o := range objects {
		s := sighting{object: o, err: err}
		if s.err == nil {
			s.err = around.checkProject(o, region)
		}
		if s.err != nil {
			unread = append(unread, s)
		} else {
			read, briefs = append(read, s), append(briefs, around.brief(o))
		}
	}
	if len(read) > 0 {
		seen, err := region.Read(ctx, briefs)
		for i := range read {
			if read[i].err = err; err == nil {
				read[i].seen = seen[i]
			}
		}
	}
	return append(read, unread...)
}

// report has `record` called with each sighting's row, unless that has changed since it was read:
// a call may have been sent, which the sighting would not show.
func (e *Engine) report(ctx context.Context, teamID string, sightings []sighting, record func(*pass, *models.Object, sighting) error) error {
	for batch := range slices.Chunk(sightings, resourcesPerTransaction) {
		if err := e.change(ctx, teamID, func(p *pass) error {
			for _, s := range batch {
				o, err := p.tx.Object(s.object.ID)
				if err == nil && o.Version == s.object.Version && o.JobID == nil {
					err = record(p, o, s)
				}
				if err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

func (s sighting) record(o *models.Object, now time.Time) {
	if s.err == nil {
		observe(o, s.seen, now)
		return
	}
	problem := openstack.Classify(s.err)
	if detail := sentence("cannot see how %s is getting on: %v", o.Title(), problem); detail != o.Waiting.Detail {
		o.Waiting.Set(readReason(problem), detail, now)
		noteSetback(o, detail, problem, now)
	}
}
