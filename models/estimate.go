package models

import (
	"time"

	"github.com/slipway-portal/slipway/models/spec"
)

// With more steps to go than this, the time depends on the workers and not on the graph.
const mostStepsEstimated = 500

// Estimate is how long unfinished work has to go, by its cloud's own history.
type Estimate struct {
	// Left means nothing once it is Overdue: a step has run for longer than any of its sort lately.
	Left    time.Duration
	Overdue bool
}

// beside is the estimate for two pieces of work side by side. Nil is unknown.
func (e *Estimate) beside(other *Estimate) *Estimate {
	if e == nil || other == nil {
		return nil
	}
	return &Estimate{max(e.Left, other.Left), e.Overdue || other.Overdue}
}

// then is the estimate for one after the other.
func (e *Estimate) then(next *Estimate) *Estimate {
	if e == nil || next == nil {
		return nil
	}
	return &Estimate{e.Left + next.Left, e.Overdue || next.Overdue}
}

// EstimateRequests sets the Estimate of those requests that have one.
func (r Reader) EstimateRequests(requests ...*Request) error {
	var ids []string
	for _, request := range requests {
		if !request.Ended() && !request.Waiting.Troubled() && request.Failure == nil {
			ids = append(ids, request.ID)
		}
	}
	byRequest, _, err := r.estimates(ids)
	for _, request := range requests {
		request.Estimate = byRequest[request.ID]
	}
	return err
}

// EstimateResources sets the Estimate of those resources that have one.
func (r Reader) EstimateResources(resources ...*Resource) error {
	var ids []string
	for _, resource := range resources {
		if resource.State.Busy() {
			ids = append(ids, resource.LastRequestID)
		}
	}
	_, byResource, err := r.estimates(ids)
	for _, resource := range resources {
		resource.Estimate = byResource[resource.ID]
	}
	return err
}

// estimates follows the longest path through what is left of each request.
func (r Reader) estimates(requestIDs []string) (byRequest, byResource map[string]*Estimate, err error) {
	steps, err := r.stepsLeft(requestIDs)
	if err != nil || len(steps) == 0 {
		return nil, nil, err
	}
	byRequest, byResource = map[string]*Estimate{}, map[string]*Estimate{}
	add := func(to map[string]*Estimate, id string, estimate *Estimate) {
		if sofar, has := to[id]; has {
			estimate = estimate.beside(sofar)
		}
		to[id] = estimate
	}
	for _, step := range steps {
		add(byRequest, step.RequestID, step.finish())
		add(byResource, step.ResourceID, step.finish())
	}
	// A pool's steps are added as it goes, so those that there are tell nothing of its end.
	pools, err := among[Change](r.db.Select("request_id").Where("kind = ? AND NOT ended", spec.KindPool), "request_id IN ?", requestIDs)
	for _, pool := range pools {
		delete(byRequest, pool.RequestID)
	}
	return byRequest, byResource, err
}

// smallest returns those of the requests that have the fewest steps left, up to mostStepsEstimated in
// all, which bounds what a list costs.
func (r Reader) smallest(requestIDs []string) (ids []string, err error) {
	type tally struct {
		RequestID string
		Steps     int
	}
	tallies, err := among[tally](r.db.Table("steps").Select("request_id, count(*) AS steps").Where("outcome = ''").
		Group("request_id").Order("count(*), request_id"), "request_id IN ?", requestIDs)
	room := mostStepsEstimated
	for _, tally := range tallies {
		if room -= tally.Steps; room >= 0 {
			ids = append(ids, tally.RequestID)
		}
	}
	return ids, err
}
