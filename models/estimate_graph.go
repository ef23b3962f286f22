package models

import (
	"cmp"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/infra"
)

// stepLeft is an unfinished step, with as much of its object and its request as an estimate needs.
type stepLeft struct {
	RequestID, ObjectID, ResourceID string
	Verb                            Verb
	Unusual                         bool
	StartedAt, SentAt               *time.Time
	Action                          Action
	Ref                             infra.Ref
	Type                            infra.Type
	Cloud, Import                   string
	State                           ObjectState
	WaitReason                      Reason

	// own is for its own work, and whole for that with all that it comes after.
	own, whole *Estimate
	after      []*stepLeft
	reckoned   bool
}

// stepsLeft returns the requests' unfinished steps, each with those that it comes after.
func (r Reader) stepsLeft(requestIDs []string) ([]*stepLeft, error) {
	requestIDs, err := r.smallest(requestIDs)
	if err != nil {
		return nil, err
	}
	steps, err := among[*stepLeft](r.db.Table("steps").Order("started_at IS NULL, position").Where("outcome = '' AND NOT keep").
		Joins("JOIN objects ON objects.id = object_id JOIN requests ON requests.id = request_id").
		Select("request_id, object_id, steps.resource_id, verb, unusual, started_at, sent_at, action, ref, type, cloud, import, objects.state, wait_reason"),
		"request_id IN ?", requestIDs)
	if err != nil {
		return nil, err
	}
	var objectIDs []string
	byRequest := map[string][]*stepLeft{}
	for _, step := range steps {
		if step.own, err = r.ownEstimate(step); err != nil {
			return nil, err
		}
		objectIDs, byRequest[step.RequestID] = append(objectIDs, step.ObjectID), append(byRequest[step.RequestID], step)
	}
	edges, err := r.EdgesFrom(objectIDs)
	from := map[string][]Edge{}
	for _, edge := range edges {
		from[edge.ObjectID] = append(from[edge.ObjectID], edge)
	}
	for _, steps := range byRequest {
		orderSteps(steps, from)
	}
	return steps, err
}

func (r Reader) ownEstimate(step *stepLeft) (*Estimate, error) {
	if step.Verb == VerbDelete && step.State == ObjectPending {
		return new(Estimate), nil
	}
	var elapsed time.Duration
	if start := step.StartedAt; start != nil {
		if step.Unusual { // count from the call that got through
			start = cmp.Or(step.SentAt, start)
		}
		elapsed = r.Time().Sub(*start)
	}
	usual, err := r.pace(paceKey(step.Cloud, step.Type, step.Verb, step.Action))
	if step.Verb == VerbCreate && step.Import != "" || (Wait{Reason: step.WaitReason}).Troubled() {
		usual = nil
	}
	return usual.after(elapsed), err
}

// orderSteps tells each of a request's steps which it comes after, as the loop would decide.
func orderSteps(steps []*stepLeft, from map[string][]Edge) {
	byObject, leaving, lastAmong := map[string]*stepLeft{}, map[infra.Ref]*stepLeft{}, map[string]*stepLeft{}
	for _, step := range steps {
		if byObject[step.ObjectID] = step; step.Verb == VerbDelete {
			leaving[step.Ref] = step
		}
	}
	for _, step := range steps {
		goes := step.Verb == VerbDelete
		if old := leaving[step.Ref]; old != nil && step.Verb == VerbCreate {
			step.after = append(step.after, old)
		}
		for _, edge := range from[step.ObjectID] {
			if edge.Kind == EdgeAmong && !goes {
				if last := lastAmong[edge.TargetID]; last != nil {
					step.after = append(step.after, last)
				}
				lastAmong[edge.TargetID] = step
			}
			switch target := byObject[edge.TargetID]; {
			case target == nil:
			case target.Verb == VerbDelete && edge.Kind == EdgePartOf:
				step.after, step.own = append(step.after, target), new(Estimate) // it goes with no call
			case target.Verb == VerbDelete && slices.Contains([]EdgeKind{EdgeNeeds, EdgeGuards, EdgeRelieves}, edge.Kind):
				target.after = append(target.after, step)
			case !goes && !edge.Stale && edge.Kind != EdgeGuards && edge.Kind != EdgeRelieves:
				step.after = append(step.after, target)
			}
		}
	}
}

// finish is the estimate for the step and all that it still waits for.
func (s *stepLeft) finish() *Estimate {
	if s.reckoned {
		return s.whole // unknown, if this closes a cycle
	}
	s.reckoned = true
	wait := new(Estimate)
	if s.WaitReason == ReasonDependency && len(s.after) == 0 {
		wait = nil // for another request's work
	}
	if s.StartedAt == nil || s.WaitReason == ReasonDependency {
		for _, earlier := range s.after {
			wait = wait.beside(earlier.finish())
		}
	}
	s.whole = wait.then(s.own)
	return s.whole
}
