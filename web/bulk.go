package web

import (
	"crypto/rand"
	"errors"
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// bulkControls are what can be done to many resources at once.
var bulkControls = []serverControl{
	{action: models.ActionStart, icon: "play", label: "Start"},
	{action: models.ActionStop, icon: "stop", label: "Stop"},
	{action: models.ActionShelve, icon: "shelf", label: "Shelve"},
	{action: infra.Reboot, icon: "retry", label: "Reboot"},
	{action: models.ActionDelete, icon: "trash", label: "Delete"},
}

// bulkView is an action on the resources that were ticked in a list.
type bulkView struct {
	// deleteView holds the form. The rest of it is set only for a delete.
	deleteView
	serverControl
	suited  []*models.Resource
	leftOut []leftOut
}

// leftOut is a resource that the action does not suit, and a sentence that says why.
type leftOut struct{ name, why string }

func bulkRoute(team string) string { return teamRoute(team, "selection") }

// pick is what a resource's checkbox sends. Its ID keeps a namesake from being taken for it.
func pick(r *models.Resource) string { return r.Name + " " + r.ID }

// actOnSelection acts at once if nothing is destroyed and nothing is left out, and otherwise asks first.
func (s *site) actOnSelection(v *visit) error {
	if v.Request.Method != http.MethodPost {
		return v.redirect(teamRoute(v.team.Name, "resources"))
	}
	f, err := v.posted()
	if err != nil {
		return err
	}
	i := slices.IndexFunc(bulkControls, func(c serverControl) bool { return string(c.action) == f.Get("intent") })
	if i < 0 {
		return errNoIntent
	}
	view := &bulkView{deleteView: deleteView{form: f, team: v.team.Name}, serverControl: bulkControls[i]}
	var requests []*models.Request
	if view.action == models.ActionDelete && f.Has("resource") {
		var request *models.Request
		request, err = s.submitDelete(v, view.deleteView)
		requests = []*models.Request{request}
	} else if view.action != models.ActionDelete {
		if err = s.sortSelection(v, view); err == nil && len(view.leftOut) == 0 {
			requests, err = s.actOnSuited(v, view)
		}
	}
	switch {
	case err != nil && !f.refuse(err):
		return err
	case err == nil && len(requests) == 1:
		return v.redirect(requestRoute(requests[0].ID))
	case err == nil && len(requests) > 1:
		return v.redirect(teamRoute(v.team.Name, "requests"))
	case view.action == models.ActionDelete:
		if err := s.sortSelection(v, view); err != nil {
			return err
		}
	}
	v.place = teamRoute(v.team.Name, "resources")
	f.Set("key", rand.Text())
	return v.show(f.status(), view.title(), bulkPage(view))
}

// actOnSuited makes one request or, for a reboot, one for each server.
func (s *site) actOnSuited(v *visit, view *bulkView) (requests []*models.Request, err error) {
	size := intake.MaxItems
	if view.action.IsDeed() {
		size = 1
	}
	for some := range slices.Chunk(view.suited, size) {
		order := intake.Order{Action: view.action, Items: itemsOf(some), Idempotency: view.idempotency(v.Request.URL.Path + " " + some[0].Name)}
		request, err := s.Intake.Submit(v.ctx, v.actor, v.team.Name, order)
		if refusal, ok := errors.AsType[*models.Error](err); ok && len(requests) > 0 {
			var begun []string
			for _, r := range view.suited[:len(requests)] {
				begun = append(begun, r.Name)
			}
			view.suited = view.suited[len(requests):]
			err = models.Errorf(refusal.Code, "%s It is under way only for %s.", refusal.Message, models.Enumerate(begun, rowsPerPage))
		}
		if err != nil {
			return nil, err
		}
		requests = append(requests, request)
	}
	return requests, nil
}

func itemsOf(resources []*models.Resource) (items []intake.Item) {
	for _, r := range resources {
		items = append(items, intake.Item{Name: r.Name, IfMatch: r.ETag()})
	}
	return items
}
