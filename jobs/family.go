package jobs

import (
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
)

// foster judges a resource by its children, and has the next step with them taken. One that is at
// rest is left to its kind's upkeep.
func (p *pass) foster(s *scene) error {
	resource := s.resource
	if !resource.State.Busy() {
		if !resource.Doomed {
			resource.DueAt = &p.tx.Now
		}
		return nil
	}
	f, err := p.intake.Foster(p.tx, resource)
	if err != nil {
		return err
	}
	for _, id := range f.Changed {
		p.visit(id)
	}
	resource.Outputs, resource.Scale, resource.Waiting = f.Outputs, f.Scale, f.Waiting
	switch {
	case f.Failure != nil:
		return p.bringToRest(s, models.ResourceFailed, f.Failure)
	case len(f.Changed) > 0:
		p.visit(resource.ID) // for its outputs, which the step has outdated
	case f.Done && resource.Doomed:
		return p.bringToRest(s, models.ResourceDeleted, nil)
	case f.Done && f.Unfinished:
		return p.bringToRest(s, models.ResourceDegraded, nil)
	case f.Done:
		return p.bringToRest(s, models.ResourceReady, nil)
	}
	if resource.State == models.ResourcePending {
		p.tx.SetResourceState(resource, models.ResourceProvisioning, nil)
	}
	return nil
}

// visitFamily has a child's parent advanced, and the parents that may be waiting for a follower.
func (p *pass) visitFamily(resource, was *models.Resource) error {
	// A child that is failed or forgotten from outside the loop is visited unchanged.
	if resource.ParentID != "" && (!resource.State.Busy() || resource.State != was.State || resource.Waiting.Reason != was.Waiting.Reason) {
		p.visit(resource.ParentID)
	}
	if !kinds.Of(resource.Kind).Follows {
		return nil
	}
	targets, err := p.tx.Targets(resource.ID)
	for _, target := range targets {
		if kinds.Of(target.Kind).Brood != nil && target.State.Busy() {
			p.visit(target.ID)
		}
	}
	return err
}
