package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// sortSelection parts the ticked resources into those that the action suits and those that it does not.
func (s *site) sortSelection(v *visit, view *bulkView) (err error) {
	if view.suited, view.leftOut, err = v.picked(view.form); err != nil {
		return err
	}
	view.setAside(func(r *models.Resource) string {
		return cmp.Or(intake.Unsuited(view.action, r), wrongPower(view.action, r))
	})
	plan := func(resources ...*models.Resource) error {
		if len(resources) == 0 || view.action.IsDeed() {
			return nil
		}
		if view.action == models.ActionDelete {
			view.doomed, view.kept = nil, nil
			return s.listDoomed(v, &view.deleteView, itemsOf(resources))
		}
		_, err := s.Intake.DryRun(v.ctx, v.actor, v.team.Name, intake.Order{Action: view.action, Items: itemsOf(resources)})
		return err
	}
	if err = plan(view.suited...); models.CodeOf(err) == "" {
		return err
	}
	// An order is refused whole, so each is tried alone to learn which it was for.
	view.setAside(func(r *models.Resource) string {
		if refusal, ok := errors.AsType[*models.Error](plan(r)); ok {
			return refusal.Error()
		}
		return ""
	})
	view.doomed, view.kept = nil, nil
	err = plan(view.suited...)
	view.leftOut = slices.DeleteFunc(view.leftOut, func(l leftOut) bool { return takesAlong(view.doomed, l.name) })
	return err
}

func (v *bulkView) setAside(objection func(*models.Resource) string) {
	v.suited = slices.DeleteFunc(v.suited, func(r *models.Resource) bool {
		why := objection(r)
		if why != "" {
			v.leftOut = append(v.leftOut, leftOut{r.Name, why})
		}
		return why != ""
	})
}

func takesAlong(doomed []*doomedResource, name string) bool {
	return slices.ContainsFunc(doomed, func(r *doomedResource) bool { return r.Name == name || takesAlong(r.children, name) })
}

// wrongPower holds back what a server's own page does not offer, or what would do nothing.
func wrongPower(action models.Action, r *models.Resource) string {
	fits, forServers := map[models.Action][]string{
		models.ActionStart:  {spec.Stopped, spec.Shelved, paused, suspended},
		models.ActionStop:   {spec.Running},
		models.ActionShelve: {spec.Running, spec.Stopped},
		infra.Reboot:        {spec.Running},
	}[action]
	switch power := r.Outputs["power"]; {
	case !forServers || r.State.Busy() && r.ReadyAt != nil || slices.Contains(fits, power):
		return "" // one that is being changed may be about to fit
	case power == "":
		return r.Name + " is not up in the cloud."
	case power == rescued:
		return r.Name + " is in rescue. End that on its page first."
	case action == models.ActionStart || action == models.ActionShelve && power == spec.Shelved || action == models.ActionStop && power == spec.Stopped:
		return r.Name + " is already " + power + "."
	default:
		return r.Name + " is " + power + "."
	}
}

// picked returns the ticked resources, and names those that have gone since.
func (v *visit) picked(f *form) (resources []*models.Resource, gone []leftOut, err error) {
	picks := slices.Compact(slices.Sorted(slices.Values(f.Values["pick"])))
	if len(picks) > rowsPerPage {
		return nil, nil, models.Errorf(models.CodeTooLarge, "At most %d resources, which is a page of the list, can be selected at once.", rowsPerPage)
	}
	var names []string
	for _, picked := range picks {
		name, _, _ := strings.Cut(picked, " ")
		if spec.CheckName(name) != nil {
			return nil, nil, models.NoSuchResource(name)
		}
		names = append(names, name)
	}
	stored, err := v.db.ResourcesNamed(v.team.ID, names)
	for i, name := range names {
		if at := slices.IndexFunc(stored, func(r *models.Resource) bool { return pick(r) == picks[i] }); at >= 0 {
			resources = append(resources, stored[at])
		} else {
			gone = append(gone, leftOut{name, name + " no longer exists."})
		}
	}
	return resources, gone, err
}
