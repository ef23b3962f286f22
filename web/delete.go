package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

type deleteView struct {
	*form
	team string
	// doomed has the resource, and then what goes with it.
	doomed []doomedResource
	// kept names what they use, which stays.
	kept []string
	// counted is set if they count against a limit, so that only an admin may leave them in the cloud.
	counted bool
}

type doomedResource struct {
	*models.Resource
	objects []string
	// children go with it, and are not listed themselves: they may come and go while the page is read.
	children []string
}

// deleteResource lists what a delete takes along, and deletes just what was listed: never with
// Cascade, which would take what came to use it while the person was reading.
func (s *site) deleteResource(v *visit) (err error) {
	view := deleteView{form: newForm(nil), team: v.team.Name}
	if v.Request.Method == http.MethodPost {
		if view.form, err = v.posted(); err != nil {
			return err
		}
		request, err := s.submitDelete(v, view)
		if err == nil {
			return v.redirect(requestRoute(request.ID))
		}
		if code := models.CodeOf(err); code == models.CodeInUse || code == models.CodePreconditionFailed {
			err = models.Errorf(code, "Things changed while you were reading, so nothing was deleted. Check the list again.")
		}
		if !view.refuse(err) {
			return err
		}
	}
	view.Set("key", rand.Text())
	if err := s.listDoomed(v, &view); err != nil {
		return err
	}
	return v.show(view.status(), "Delete "+v.Param("name"), deletePage(view))
}

// submitDelete refuses if a resource has been adopted since the page said that it would only be forgotten.
func (s *site) submitDelete(v *visit, view deleteView) (*models.Request, error) {
	order := view.order(v.Request.URL.Path)
	unadopted, err := v.db.ResourcesNamed(v.team.ID, view.Values["unadopted"])
	if err != nil {
		return nil, err
	}
	if !order.Keep && slices.ContainsFunc(unadopted, func(r *models.Resource) bool { return !r.Importing() }) {
		return nil, models.Errorf(models.CodePreconditionFailed, "An import has succeeded meanwhile.")
	}
	return s.Intake.Submit(v.ctx, v.actor, v.team.Name, order)
}

// order reads the listed resources, each a name and an ETag, so that no namesake is deleted.
func (v deleteView) order(route string) intake.Order {
	order := intake.Order{Action: models.ActionDelete, Keep: v.holds("keep", ticked), Idempotency: v.idempotency(route)}
	for _, listed := range v.Values["resource"] {
		name, etag, _ := strings.Cut(listed, " ")
		order.Items = append(order.Items, intake.Item{Name: name, IfMatch: etag})
	}
	if len(order.Items) == 0 {
		order.Faults.Add("resources", "must list at least one resource")
	}
	return order
}

func (s *site) listDoomed(v *visit, view *deleteView) error {
	order := intake.Order{
		Action: models.ActionDelete, Items: []intake.Item{{Name: v.Param("name")}}, Cascade: true, MustExist: true,
		// The list is the same either way, and only a forgetting is planned on a cloud that the portal has lost.
		Keep: true,
	}
	plan, err := s.Intake.DryRun(v.ctx, v.actor, v.team.Name, order)
	if view.counted = models.CodeOf(err) == models.CodeForbidden; view.counted {
		order.Keep = false
		plan, err = s.Intake.DryRun(v.ctx, v.actor, v.team.Name, order)
	}
	if err != nil {
		return err
	}
	// What is deferred is in the plan as it loses a consumer, and stays.
	plan.Resources = slices.DeleteFunc(plan.Resources, func(r intake.PlannedResource) bool { return r.Change != models.VerbDelete })
	var names []string
	for _, planned := range plan.Resources {
		names = append(names, planned.Name)
	}
	resources, err := v.db.ResourcesNamed(v.team.ID, names)
	if err != nil {
		return err
	}
	for _, planned := range plan.Resources {
		i := slices.IndexFunc(resources, func(r *models.Resource) bool { return r.Name == planned.Name })
		if i < 0 {
			return models.NoSuchResource(planned.Name)
		}
		if resources[i].Parent != "" {
			continue
		}
		doomed := doomedResource{Resource: resources[i]}
		for _, child := range resources {
			if child.ParentID == doomed.ID {
				doomed.children = append(doomed.children, child.Name)
			}
		}
		for _, object := range planned.Objects {
			doomed.objects = append(doomed.objects, object.Label)
		}
		view.doomed = append(view.doomed, doomed)
		for _, name := range linkedNames(doomed.Resource) {
			if !slices.Contains(names, name) && !slices.Contains(view.kept, name) {
				view.kept = append(view.kept, name)
			}
		}
	}
	return nil
}

func (r doomedResource) inTheCloud() string {
	if r.Importing() {
		return "It was never adopted, so Slipway only forgets it. Nothing in the cloud is touched."
	}
	if r.State == models.ResourceDeferred {
		return "It was never made, so there is nothing of it in the cloud."
	}
	if network, ok := r.Spec.(*spec.Network); ok && network.Existing != "" {
		return "The team stops using " + network.Existing + ". The shared network itself is not touched."
	}
	if r.Kind == spec.KindPool && len(r.children) == 0 {
		return "It has no servers."
	} else if r.Kind == spec.KindPool {
		return "Its servers go too: " + models.Enumerate(r.children, 8) + "."
	}
	return "In the cloud: " + models.Enumerate(r.objects, 8)
}

// loss spells out what cannot be got back, if anything.
func (r doomedResource) loss() string {
	if r.Importing() || r.State == models.ResourceDeferred {
		return ""
	}
	switch s := r.Spec.(type) {
	case *spec.Endpoint:
		return "Its addresses and host names are given up. The servers behind it are not deleted with it."
	case *spec.Identity:
		return "Its credentials stop working, wherever they are in use, and its user's key pairs are deleted."
	case *spec.Credential:
		return "It is revoked: whatever uses it is locked out of " + s.For + "."
	case *spec.Pool:
		return "All data on the disks of its servers is destroyed."
	case *spec.Volume:
		return "All data on this volume of " + storage(s.SizeGB) + " is destroyed."
	case *spec.Database:
		return "All data in this database is destroyed."
	case *spec.Bucket:
		if s.PurgeOnDelete {
			return "Every object in this bucket is destroyed."
		}
		return "Its key stops working. If it holds objects, they are kept and the delete waits."
	case *spec.Server:
		if ip := r.Outputs["public_ip"]; ip != "" {
			return "All data on its system disk is destroyed, and the address " + ip + " is given up."
		}
		return "All data on its system disk is destroyed."
	default:
		return ""
	}
}

// onlyForgets reports whether none of the resources has anything in the cloud that is Slipway's to delete.
func (v deleteView) onlyForgets() bool {
	return !slices.ContainsFunc(v.doomed, func(r doomedResource) bool { return !r.Importing() })
}

// these names the resources on a button.
func (v deleteView) these() string {
	if len(v.doomed) > 1 {
		return "these " + counted(len(v.doomed), "resource")
	}
	return "this " + noun(v.doomed[0].Kind)
}

func (v deleteView) names() (names []string) {
	for _, r := range v.doomed {
		names = append(names, r.Name)
	}
	return names
}
