package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// accept plans the order and stores its request: with its job, as the desired state, unless something holds it back.
func (in *Intake) accept(ctx context.Context, tx *models.Tx, p *planner) (*models.Request, error) {
	if p.order.Action.OnLease() {
		return in.acceptLeaseAction(ctx, tx, p)
	}
	if p.order.Action.IsDeed() {
		return in.acceptDeed(ctx, tx, p)
	}
	if err := p.plan(tx.Reader); err != nil {
		return nil, err
	}
	if p.rivals.twin != nil {
		return p.rivals.twin, nil
	}
	return in.admitOrHold(ctx, tx, p)
}

// admit stores what a planner has worked out.
func (in *Intake) admit(ctx context.Context, tx *models.Tx, p *planner) (*models.Request, error) {
	demands, err := p.addUp()
	if err != nil {
		return nil, err
	}
	if err := p.rivals.supersede(tx, p); err != nil {
		return nil, err
	}
	request, steps := p.newRequest(tx.Now)
	if p.held == nil {
		tx.TellOfRequest(request, "accepted", p.actor.Name)
	} else if err := p.noteAdmission(tx, request); err != nil {
		return nil, err
	}
	if err := p.storeResources(tx, request); err != nil {
		return nil, err
	}
	if err := p.storeLeases(tx, request); err != nil {
		return nil, err
	}
	if err := tx.Reserve(demands.reservations); err != nil {
		return nil, err
	}
	if err := p.storeClaims(tx); err != nil {
		return nil, p.blameEnvironments(err)
	}
	if err := p.storeBlueprints(tx); err != nil {
		return nil, err
	}
	if err := p.storeObjects(tx); err != nil {
		return nil, err
	}
	if !p.anyOpen() {
		tx.Conclude(request, nil, "")
	} else if err := in.queue.Request(ctx, tx, request); err != nil {
		return nil, err
	}
	if p.held != nil {
		return request, tx.ReplanRequest(request, steps)
	}
	return request, tx.AddRequest(request, steps)
}

func (p *planner) anyOpen() bool {
	for _, e := range p.entries {
		if e.open() {
			return true
		}
	}
	return false
}

func (p *planner) newRequest(now time.Time) (*models.Request, []*models.Step) {
	request := &models.Request{
		ID: p.requestID(), TeamID: p.team.ID, Team: p.team.Name, Action: p.order.Action, State: models.RequestQueued,
		CreatedBy: p.actor.Name, CreatedAt: now, StatusKey: rand.Text(), Keep: p.order.Keep, RollsBack: p.order.RollBack, UndoesID: p.undoes,
	}
	if p.held != nil {
		request.CreatedAt, request.StatusKey, request.Admission = p.held.CreatedAt, p.held.StatusKey, p.held.Admission
		request.Trace = p.held.Trace
	}
	var steps []*models.Step
	var slowest time.Duration
	for i, e := range p.entries {
		slowest = max(slowest, e.timeout())
		change := &models.Change{
			RequestID: request.ID, Position: i, ResourceID: e.id, Name: e.Name, Kind: e.kind(), Verb: e.verb(), Ended: !e.open(),
			Along: e.along, Part: e.rendered != nil,
		}
		if !e.deleting {
			change.Proposed = e.Spec
		}
		if e.stored != nil {
			change.Previous, change.Generation = e.stored.Spec, e.stored.Generation
		}
		if change.Own = e.newGeneration(); change.Own {
			change.Generation, change.Own = change.Generation+1, !e.along
		} else if e.retried != nil {
			change.Previous, change.Own = e.retried.Previous, e.retried.Own
		}
		request.Changes = append(request.Changes, change)
		for _, object := range e.unsettled() {
			step := &models.Step{RequestID: request.ID, ObjectID: object.ID, ResourceID: e.id, Position: len(steps), Verb: objectVerb(object)}
			steps = append(steps, step)
		}
	}
	request.Deadline = now.Add(cmp.Or(p.order.Timeout, slowest))
	request.Progress.Total = len(steps)
	return request, steps
}
