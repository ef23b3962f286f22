package jobs_test

import (
	"maps"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// mendEverything shows that no history is a dead end: asking again, and repairing, makes all ready.
func (h *history) mendEverything() {
	resources, _ := standing(h.t, h.Portal)
	apply, remove := intake.Order{AllowReplace: true}, intake.Order{Action: models.ActionDelete, Cascade: true}
	for _, id := range slices.Sorted(maps.Keys(resources)) {
		resource := resources[id]
		if s, ok := resource.Spec.(*spec.Server); ok {
			s.Flavor, s.Power = "m1.medium", ""
		}
		if s, ok := resource.Spec.(*spec.Network); ok {
			s.Routed = new(true) // a database that is yet to be made needs that, as its refusal says
		}
		if s, ok := resource.Spec.(*spec.Pool); ok {
			s.Server.Flavor = "m1.tiny"
		}
		if s, ok := resource.Spec.(*spec.Environment); ok {
			s.Parameters["flavor"] = "m1.tiny"
		}
		if resource.Parent != "" {
			continue
		}
		if resource.Doomed {
			remove.Items = append(remove.Items, intake.Item{Name: resource.Name})
		} else {
			apply.Items = append(apply.Items, item(resource.Name, resource.Spec))
		}
	}
	h.tell("mend everything")
	h.removeOrphans()
	h.submit(remove)
	h.submit(apply)
	h.Settle()
	h.RunFor(jobstest.SweepInterval)
	apply.Action = models.ActionRepair
	if len(apply.Items) > 0 {
		for i, item := range apply.Items {
			apply.Items[i] = intake.Item{Name: item.Name}
		}
		h.submit(apply)
	}
	h.Settle()
	h.checkRequests()
	wantAllReady(h.t, h.Portal)
	h.checkCloud()
}

func (h *history) deleteEverything() {
	h.tell("delete everything")
	order := intake.Order{Action: models.ActionDelete}
	for _, name := range slices.Compact(slices.Clone(h.names)) {
		order.Items = append(order.Items, intake.Item{Name: name})
	}
	h.submit(order)
	for range 3 {
		h.removeOrphans()
	}
	h.Succeed(h.requests[len(h.requests)-1])
	h.removeOrphans()
	if resources, _ := standing(h.t, h.Portal); len(resources) > 0 {
		h.t.Errorf("%d resources are left", len(resources))
	}
	if findings := audit(h.t, h.Portal, h.foreign); findings != nil {
		h.t.Errorf("after deleting everything: %q", findings)
	}
}

// removeOrphans is an admin's clean-up after an abandon. No other history may need one.
func (h *history) removeOrphans() {
	if !h.mayAbandon {
		return
	}
	h.MustWrite(h.t, func(tx *models.Tx) error {
		orphans, err := tx.Orphans(models.System, models.Paging{})
		for _, orphan := range orphans.Items {
			h.tell("remove %s", orphan.Title())
			if h.spent[orphan.CloudID] = true; err == nil {
				_, err = tx.RemoveOrphan(models.System, orphan.ID)
			}
		}
		return err
	})
	h.RunFor(time.Minute)
}
