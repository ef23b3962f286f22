package jobs

import (
	"cmp"
	"maps"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/kinds"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// failIfBroken fails a resource as soon as one of its objects has failed, so that no more of it is made.
// One that is only left out fails it once nothing else can go on.
func (p *pass) failIfBroken(s *scene) error {
	if !s.resource.State.Busy() {
		return nil
	}
	var last *models.Failure
	for _, o := range s.own {
		if o.Failure != nil && !s.leftOut(o) {
			return p.bringToRest(s, models.ResourceFailed, o.Failure)
		}
		last = cmp.Or(last, o.Failure)
	}
	if last == nil || s.canGoOn(p.tx.Now) {
		return nil
	}
	return p.bringToRest(s, models.ResourceFailed, last)
}

// judge derives a resource's outputs, wait and state from its objects.
func (p *pass) judge(s *scene) error {
	resource := s.resource
	if kinds.Of(resource.Kind).Brood != nil {
		return p.foster(s)
	}
	if kinds.Of(resource.Kind).Assess != nil {
		return p.assess(s)
	}
	seen := map[string]infra.Seen{}
	var wait models.Wait
	settled, started, damaged, declared := true, false, false, false
	for _, o := range s.own {
		if o.MayExist() && o.Damage != models.DamageLost { // a newer row for the key comes later
			seen[o.Key()] = lastSeen(o)
		}
		if !o.Settled() {
			settled, wait = false, wait.Worse(o.Waiting)
		}
		p.notePlacement(resource, o)
		if o.ReadyAt != nil && o.ReadyAt.Equal(p.tx.Now) && kinds.Of(resource.Kind).Lapses != nil {
			resource.DueAt = &p.tx.Now // another's time may have begun to run
		}
		declared = declared || o.Wanted
		damaged = damaged || o.Drift() != ""
		started = started || o.MayExist() || o.JobID != nil
	}
	resource.Outputs = kinds.Of(resource.Kind).Outputs(seen)
	if publishes := kinds.Of(resource.Kind).Publishes; publishes != nil {
		maps.Copy(resource.Outputs, publishes(resource.Spec, seen))
	}
	if err := p.showHeldAddress(s); err != nil {
		return err
	}
	maps.DeleteFunc(resource.Outputs, func(_, value string) bool { return value == "" })

	// A resource that timed out also ends here, if the cloud finishes what it had been sent.
	switch {
	case settled && resource.Doomed:
		return p.bringToRest(s, models.ResourceDeleted, nil)
	case settled && !declared:
		return p.bringToRest(s, models.ResourceDeferred, nil)
	case settled && damaged:
		return p.bringToRest(s, models.ResourceDegraded, nil)
	case settled:
		return p.bringToRest(s, models.ResourceReady, nil)
	case started && resource.State == models.ResourcePending:
		p.tx.SetResourceState(resource, models.ResourceProvisioning, nil)
	}
	if resource.State.Busy() {
		resource.Waiting = wait
	}
	return nil
}

func lastSeen(o *models.Object) infra.Seen {
	seen := infra.Seen{ID: o.CloudID, Facts: o.Facts}
	if o.State == models.ObjectReady || o.State == models.ObjectUpdating {
		seen.Phase = infra.Ready
	}
	return seen
}

func (p *pass) bringToRest(s *scene, state models.ResourceState, failure *models.Failure) error {
	if s.resource.State == state {
		return nil
	}
	if p.tx.SetResourceState(s.resource, state, failure); state.Built() && (state != models.ResourceDegraded || kinds.Of(s.resource.Kind).Brood == nil) {
		s.resource.Uses = s.resource.WillUse
		if err := intake.ReleaseDropped(p.tx, s.resource); err != nil {
			return err
		}
	}
	if kinds.Of(s.resource.Kind).Upkeep != nil && !s.resource.Doomed {
		s.resource.DueAt = &p.tx.Now
	}
	if err := p.tx.WantLoad(s.resource); err != nil {
		return err
	}
	if err := p.tx.EndChanges(s.resource.ID, failure); err != nil {
		return err
	}
	return p.wantQuotaRead(s.resource)
}
