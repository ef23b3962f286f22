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
	// A poll of thousands is costly to the cloud and to us, so it is followed by a longer pause.
	pausePerObject = 500 * time.Microsecond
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
	roll, err := e.store.Read(ctx).WatchedObjects(key)
	if err != nil || len(roll) == 0 {
		return 0, err
	}
	var l lookout
	if l.region, l.problem = e.region(ctx, key.Cloud, key.Region, key.HomeID); l.problem == nil {
		l.observe = l.region.Watch(len(roll), roll.FirstSent())
	}
	pause := slowestPoll
	var retryAfter time.Duration
	for part := range slices.Chunk(roll, rowsAtOnce) {
		objects, around, err := loadUnchanged(e.store.Read(ctx), part)
		if err != nil {
			return 0, err
		}
		if len(objects) < len(part) {
			pause = quickestPoll // for those that have just changed
		}
		sightings := l.look(e.store.Observer().Polling(ctx, objects), objects, around)
		now, news := e.store.Now(), map[string][]sighting{}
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
			if err := e.report(ctx, teamID, sightings, (*pass).noteSighting); err != nil {
				return 0, err
			}
		}
	}
	return max(pause, retryAfter, min(slowestPoll, time.Duration(len(roll))*pausePerObject)), nil
}

func (p *pass) noteSighting(o *models.Object, s sighting) error {
	return p.revise(o, func() { s.record(o, p.tx.Now) })
}

// lookout is one poll's view of the cloud. After a problem it makes no more calls.
type lookout struct {
	region  *openstack.Region
	observe openstack.Observe
	problem error
}

func (l *lookout) look(ctx context.Context, objects []*models.Object, around neighbourhood) []sighting {
	var read, unread []sighting
	var briefs []openstack.Object
	for _, o := range objects {
		s := sighting{object: o, err: l.problem}
		if s.err == nil {
			s.err = around.checkProject(o, l.region)
		}
		if s.err != nil {
			unread = append(unread, s)
		} else {
			read, briefs = append(read, s), append(briefs, around.brief(o))
		}
	}
	if len(read) > 0 {
		var seen []infra.Seen
		seen, l.problem = l.observe(ctx, briefs)
		for i := range read {
			if read[i].err = l.problem; l.problem == nil {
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
