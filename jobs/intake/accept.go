package intake

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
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

func (p *planner) storeResources(tx *models.Tx, request *models.Request) error {
	var added []*models.Resource
	var relinked []string
	var links []models.Link
	for i, e := range p.entries {
		if !e.edited() && !e.open() && !e.recounted() {
			continue
		}
		resource := p.revise(tx, e, request.Changes[i])
		// A delete keeps the links, which count again if it is cancelled or fails.
		if e.newGeneration() && !e.deleting {
			relinked, links = append(relinked, e.id), append(links, p.linksOf(e, resource)...)
		}
		if e.stored == nil {
			resource.CreatedAt = request.CreatedAt // as it has been shown, if it was held
			added = append(added, resource)
			continue
		}
		if e.newGeneration() {
			if err := tx.EndChanges(e.id, superseded(e.Name, request)); err != nil {
				return err
			}
		}
		if err := tx.SaveResource(resource); err != nil {
			return err
		}
	}
	if err := tx.AddResources(added); err != nil {
		return err
	}
	return tx.ReplaceLinks(relinked, links)
}

// revise returns the entry's resource as the order wants it.
func (p *planner) revise(tx *models.Tx, e *entry, change *models.Change) *models.Resource {
	resource := models.Resource{
		ID: e.id, TeamID: p.team.ID, Name: e.Name, Kind: e.kind(), Cloud: e.Cloud, Region: e.Region, Identity: e.Identity,
		Owner: p.actor.Name, CreatedAt: tx.Now,
	}
	if e.stored != nil {
		resource = *e.stored
	} else if e.parent != nil {
		resource.Parent, resource.ParentID, resource.Owner, resource.Part = e.parent.Name, e.parent.ID, e.parent.Owner, e.part
	}
	if e.blueprint != nil {
		resource.Formulas = e.formulas
	}
	if e.edited() {
		resource.Revision++
	}
	if !e.deleting {
		resource.Spec, resource.Description, resource.Labels, resource.Import = e.Spec, e.Description, e.Labels, e.Import
		resource.Login = p.loginOf(e)
		if resource.WillUse = e.uses; change.Ended {
			resource.Uses = e.uses
		} else {
			resource.Uses = resource.Uses.Max(e.uses)
		}
		if change.Ended && kinds.Of(resource.Kind).Upkeep != nil {
			resource.DueAt = &tx.Now // its schedule may be all that has changed
		}
	}
	resource.Generation, resource.Doomed, resource.LastRequestID = change.Generation, e.deleting, change.RequestID
	switch {
	case e.deleting:
		tx.SetResourceState(&resource, models.ResourceDeleting, nil)
	case change.Ended || resource.State == models.ResourceProvisioning:
	case resource.ReadyAt == nil:
		tx.SetResourceState(&resource, models.ResourcePending, nil)
	default:
		tx.SetResourceState(&resource, models.ResourceUpdating, nil)
	}
	return &resource
}

func (p *planner) linksOf(e *entry, resource *models.Resource) []models.Link {
	names := resource.Names()
	if e.comesFromItsOrigin() {
		names = append(names, e.resource.Origin.Name)
	}
	var links []models.Link
	seen := map[string]bool{resource.Name: true}
	for _, name := range names {
		if !seen[name] {
			seen[name], links = true, append(links, models.Link{ResourceID: resource.ID, TargetID: p.targetID(name)})
		}
	}
	return links
}

func superseded(name string, by *models.Request) *models.Failure {
	return &models.Failure{
		Code:    models.FailureSuperseded,
		Message: fmt.Sprintf("A newer request by %s took over %s.", by.CreatedBy, name),
		Advice:  "Follow request " + by.ID + " instead.",
	}
}

func (p *planner) storeObjects(tx *models.Tx) error {
	var added []*models.Object
	var edges []models.Edge
	for _, e := range p.entries {
		if !e.edited() && !e.open() {
			continue
		}
		for _, object := range e.declared {
			edges = append(edges, p.graph.edgeChanges(p.graph.nodes[infra.NewRef(e.Name, object.Key)])...)
		}
		for _, row := range e.objects {
			if p.graph.fresh[row.ID] {
				added = append(added, row)
				continue
			}
			if e.newGeneration() || p.order.Keep || e.stored.State == models.ResourceFailed || row.GaveUp() {
				row.Failure, row.Attempts, row.Discards, row.RetryAt = nil, 0, 0, nil
				if row.State == models.ObjectReady {
					row.Facts.Step = "" // whatever came of that, it may be tried again
				}
			}
			if err := tx.SaveObject(row); err != nil {
				return err
			}
		}
	}
	if err := tx.AddObjects(added); err != nil {
		return err
	}
	return tx.SaveEdges(edges)
}
