package web

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

type deleteView struct {
	*form
	team string
	// doomed has the resource, and then what goes with it.
	doomed []*doomedResource
	// kept names what stays: what they use, and what was filled from them.
	kept []string
	// counted is set if they count against a limit or are held to a longest lease, so that only an admin may leave them in the cloud.
	counted bool
}

type doomedResource struct {
	*models.Resource
	objects []string
	// children go with it, and are not named in the order: they may come and go while the page is read.
	children []*doomedResource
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
		if !view.refuse(err) {
			return err
		}
	}
	view.Set("key", rand.Text())
	if err := s.listDoomed(v, &view, []intake.Item{{Name: v.Param("name")}}); err != nil {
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
		return nil, listOutdated(models.CodePreconditionFailed)
	}
	request, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, order)
	if code := models.CodeOf(err); code == models.CodeInUse || code == models.CodePreconditionFailed {
		err = listOutdated(code)
	}
	return request, err
}

func listOutdated(code models.Code) error {
	return models.Errorf(code, "Things changed while you were reading, so nothing was deleted. Check the list again.")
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

func (s *site) listDoomed(v *visit, view *deleteView, items []intake.Item) error {
	order := intake.Order{
		Action: models.ActionDelete, Items: items, Cascade: true, MustExist: true,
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
	all := map[string]*doomedResource{}
	for _, r := range resources {
		all[r.Name] = &doomedResource{Resource: r}
	}
	for _, planned := range plan.Resources {
		doomed := all[planned.Name]
		if doomed == nil {
			return models.NoSuchResource(planned.Name)
		}
		for _, object := range planned.Objects {
			doomed.objects = append(doomed.objects, object.Label)
		}
		if parent := all[doomed.Parent]; parent != nil {
			parent.children = append(parent.children, doomed)
		} else {
			view.doomed = append(view.doomed, doomed)
		}
		for _, name := range linkedNames(doomed.Resource) {
			if all[name] == nil && !slices.Contains(view.kept, name) {
				view.kept = append(view.kept, name)
			}
		}
	}
	var ids []string
	for _, r := range resources {
		ids = append(ids, r.ID)
	}
	filled, err := v.db.Dependants(ids...)
	for _, r := range filled {
		if all[r.Name] == nil && !slices.Contains(view.kept, r.Name) {
			view.kept = append(view.kept, r.Name)
		}
	}
	return err
}

func (v deleteView) asCode() asCode {
	order := intake.Order{Action: models.ActionDelete, Keep: v.onlyForgets()}
	for _, r := range v.doomed {
		order.Items = append(order.Items, intake.Item{Name: r.Name, IfMatch: r.ETag()})
	}
	return asCode{team: v.team, order: order}
}
