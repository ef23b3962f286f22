package models

import (
	"slices"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
)

const (
	// A pace is made of this many of the latest steps of its sort.
	paceSamples = 15
	// It is read again no more often than this, however many ask.
	paceLife = 5 * time.Second
)

// pace is how long steps of one sort have lately taken on one cloud, shortest first.
type pace []time.Duration

type cachedPace struct {
	pace   pace
	readAt time.Time
}

// paceKey names a sort of step. Updates are told apart by their requests: a stop is not a resize.
func paceKey(cloud string, objectType infra.Type, verb Verb, action Action) string {
	if verb != VerbUpdate {
		action = ""
	}
	return cloud + "/" + string(objectType) + "/" + string(verb) + string(action)
}

// paceOfStep is paceKey in SQL, for a step that has just been done. It is empty unless that went as usual.
func paceOfStep(object *Object) any {
	return gorm.Expr(`CASE WHEN unusual OR started_at IS NULL THEN '' ELSE ? || verb ||
		CASE WHEN verb = ? THEN (SELECT action FROM requests WHERE id = request_id) ELSE '' END END`,
		paceKey(object.Cloud, object.Type, "", ""), VerbUpdate)
}

func (r Reader) pace(key string) (pace, error) {
	now := r.Time()
	if cached, ok := r.store.paces.Load(key); ok && now.Sub(cached.(cachedPace).readAt) < paceLife {
		return cached.(cachedPace).pace, nil
	}
	steps, err := all[Step](r.db.Select("started_at", "finished_at").Where("pace = ? AND pace <> ''", key).Order("finished_at DESC").Limit(paceSamples))
	if err != nil {
		return nil, err
	}
	var p pace
	for _, step := range steps {
		p = append(p, step.FinishedAt.Sub(*step.StartedAt))
	}
	slices.Sort(p)
	r.store.paces.Store(key, cachedPace{p, now})
	return p, nil
}

// after is what is left of a step that has run for so long: the median of those that ran longer.
func (p pace) after(elapsed time.Duration) *Estimate {
	if len(p) == 0 {
		return nil
	}
	if shorter, _ := slices.BinarySearch(p, elapsed); shorter < len(p) {
		longer := p[shorter:]
		return &Estimate{Left: longer[(len(longer)-1)/2] - elapsed}
	}
	// Polls come at intervals, so a little beyond the longest is still usual.
	longest := p[len(p)-1]
	return &Estimate{Overdue: elapsed > longest+max(3*time.Second, longest/5)}
}
