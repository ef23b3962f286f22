package jobs

import (
	"fmt"
	"maps"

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

// assess judges a resource that is nothing but its children. At rest, it still follows how they stand.
func (p *pass) assess(s *scene) error {
	resource := s.resource
	children, err := p.tx.Children(resource.ID)
	if err != nil || resource.State == models.ResourceDeleted {
		return err
	}
	a := kinds.Of(resource.Kind).Assess(resource, children)
	switch resource.Outputs = a.Outputs; {
	case a.Failure != nil && resource.State.Built():
		return p.bringToRest(s, models.ResourceDegraded, nil)
	case a.Failure != nil:
		return p.bringToRest(s, models.ResourceFailed, a.Failure)
	case len(a.Working) > 0 && resource.State.Busy():
		p.awaitChildren(resource, a.Working)
	case len(a.Working) > 0:
	case resource.Doomed:
		return p.bringToRest(s, models.ResourceDeleted, nil)
	case a.Damaged:
		return p.bringToRest(s, models.ResourceDegraded, nil)
	default:
		return p.bringToRest(s, models.ResourceReady, nil)
	}
	return nil
}

func (p *pass) awaitChildren(parent *models.Resource, working []*models.Resource) {
	if parent.State == models.ResourcePending {
		p.tx.SetResourceState(parent, models.ResourceProvisioning, nil)
	}
	var names []string
	var worst models.Wait
	for _, child := range working {
		names, worst = append(names, child.Name), worst.Worse(child.Waiting)
	}
	if worst.Troubled() {
		parent.Waiting = worst
	} else {
		parent.Waiting.Set(models.ReasonDependency, fmt.Sprintf("The %s %s waits for %s.", parent.Kind, parent.Name, models.Enumerate(names, 3)), p.tx.Now)
	}
}

// visitFamily has a child's parent advanced, and the parents that may be waiting for a follower.
func (p *pass) visitFamily(resource, was *models.Resource) error {
	// A child that is failed or forgotten from outside the loop is visited unchanged.
	moved := resource.State != was.State || resource.Waiting.Reason != was.Waiting.Reason || resource.Part != "" && !maps.Equal(resource.Outputs, was.Outputs)
	if resource.ParentID != "" && (!resource.State.Busy() || moved) {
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
