package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// nowhere is the choice of no server, where an empty value is no choice. No name holds a colon.
const nowhere = "none:"

// destinationsOf lists where an address can lead that now leads to `current`: nowhere, or to a server that has no other.
func (s *surroundings) destinationsOf(current string) []option {
	options := []option{{"", "No server: only keep it"}}
	for _, r := range s.owned[serverList] {
		server, ok := r.Spec.(*spec.Server)
		unfit := r.Name != current && (s.holders[r.Name] != "" || r.State == models.ResourceFailed)
		switch {
		case !ok || unfit || server.PublicIP && r.Parent != "":
		case server.PublicIP:
			options = append(options, option{r.Name, r.Name + " (gives up " + cmp.Or(r.Outputs["public_ip"], "its own") + ")"})
		default:
			options = append(options, option{r.Name, r.Name})
		}
	}
	return options
}

// givingWay returns the change, if any, by which the named server gives up a public address of its own.
func givingWay(servers []*models.Resource, name string) []intake.Item {
	for _, r := range servers {
		if stored, ok := r.Spec.(*spec.Server); ok && r.Name == name && stored.PublicIP && r.Parent == "" && !r.Doomed {
			server := *stored
			server.PublicIP = false
			return []intake.Item{{Name: r.Name, Spec: &server, Description: r.Description, Labels: r.Labels, IfMatch: r.ETag()}}
		}
	}
	return nil
}

// loadDestinations does nothing for another kind, or for someone who may not move it.
func (v *visit) loadDestinations(view *resourceView) error {
	held, ok := view.Spec.(*spec.Address)
	if !ok || !view.canChange() || view.Doomed {
		return nil
	}
	around, err := survey(v, location(view.Cloud, view.Region), view.Identity, view.policy, formLists[spec.KindAddress], newForm(nil))
	if err != nil {
		return err
	}
	view.moreDestinations = around.cut[serverList]
	all := around.destinationsOf(held.Server)
	if view.destinations = slices.DeleteFunc(all[1:], func(o option) bool { return o.value == held.Server }); held.Server != "" {
		view.destinations = append(view.destinations, option{nowhere, all[0].label})
	}
	return nil
}

// moveAddress has an address lead to another server, or to none.
func (s *site) moveAddress(v *visit) error {
	if v.Request.Method != http.MethodPost {
		return v.redirect(resourceRoute(v.team.Name, v.Param("name")))
	}
	f, err := v.posted()
	if err != nil {
		return err
	}
	r, err := v.db.Resource(v.team.ID, v.Param("name"))
	if err != nil {
		return err
	}
	stored, ok := r.Spec.(*spec.Address)
	if !ok || f.Get("server") == "" {
		return errNoIntent
	}
	servers, err := v.db.ResourcesNamed(v.team.ID, []string{f.Get("server")})
	if err != nil {
		return err
	}
	moved := *stored
	moved.Server = strings.TrimPrefix(f.Get("server"), nowhere)
	item := intake.Item{Name: r.Name, Spec: &moved, Description: r.Description, Labels: r.Labels, IfMatch: f.etag()}
	_, err = s.Intake.Submit(v.ctx, v.actor, v.team.Name, intake.Order{
		Items: append([]intake.Item{item}, givingWay(servers, moved.Server)...), Idempotency: f.idempotency(v.Request.URL.Path),
	})
	switch {
	case err == nil:
		return v.redirect(resourceRoute(v.team.Name, r.Name))
	case f.refuse(err):
		return s.showResource(v, f)
	default:
		return err
	}
}
