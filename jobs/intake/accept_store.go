package intake

import (
	"fmt"

	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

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
			if links = append(links, p.linksOf(e, resource)...); e.stored != nil {
				relinked = append(relinked, e.id)
			}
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
