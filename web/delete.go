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
}

type doomedResource struct {
	*models.Resource
	objects []string
}

// deleteResource lists what a delete takes along, and deletes just what was listed: never with
// Cascade, which would take what came to use it while the person was reading.
func (s *site) deleteResource(v *visit) (err error) {
	view := deleteView{form: newForm(nil), team: v.team.Name}
	if v.Request.Method == http.MethodPost {
		if view.form, err = v.posted(); err != nil {
			return err
		}
		request, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, view.order(v.Request.URL.Path))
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

// order reads the listed resources, each a name and an ETag, so that no namesake is deleted.
func (v deleteView) order(route string) intake.Order {
	order := intake.Order{Action: models.ActionDelete, Idempotency: v.idempotency(route)}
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
	plan, err := s.Intake.DryRun(v.ctx, v.actor, v.team.Name, intake.Order{
		Action: models.ActionDelete, Items: []intake.Item{{Name: v.Param("name")}}, Cascade: true, MustExist: true,
	})
	if err != nil {
		return err
	}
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
		doomed := doomedResource{Resource: resources[i]}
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
	if network, ok := r.Spec.(*spec.Network); ok && network.Existing != "" {
		return "The team stops using " + network.Existing + ". The shared network itself is not touched."
	}
	return "In the cloud: " + models.Enumerate(r.objects, 8)
}

// loss spells out what cannot be got back, if anything.
func (r doomedResource) loss() string {
	switch s := r.Spec.(type) {
	case *spec.Volume:
		return "All data on this volume of " + storage(s.SizeGB) + " is destroyed."
	case *spec.Server:
		if ip := r.Outputs["public_ip"]; ip != "" {
			return "All data on its system disk is destroyed, and the address " + ip + " is given up."
		}
		return "All data on its system disk is destroyed."
	default:
		return ""
	}
}

func (v deleteView) names() (names []string) {
	for _, r := range v.doomed {
		names = append(names, r.Name)
	}
	return names
}
