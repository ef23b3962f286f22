package web

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

var errUnseen = models.Errorf(models.CodeConflict,
	"The cloud has only now told what it offers, so nothing was stored. The form has its defaults now: check them, and send it again.")

func unreadOffer() *infra.Inventory {
	return &infra.Inventory{Services: infra.Services, Unread: infra.Services}
}

// basis changes when a form's choices are no longer the same ones.
func (s *surroundings) basis() string {
	return url.Values{"cloud": {s.cloud.Name}, "region": {s.region}, "project": {s.project}, "unread": {fmt.Sprint(s.offer.Unread)}}.Encode()
}

// rebase brings up to date a form that was shown on another basis.
func (e *editor) rebase() {
	was, _ := url.ParseQuery(e.Get("basis"))
	// A cloud that has not answered has no regions yet.
	if was.Get("cloud") == e.cloud.Name && cmp.Or(was.Get("region"), e.cloud.DefaultRegion()) == e.region && was.Get("project") == e.project {
		e.catchUp()
	} else if !e.submitted {
		kindForms[e.kind].suggest(e) // what was chosen for another region or project means nothing here
	}
}

// catchUp gives the defaults that come from reading the cloud to the fields that the person has left alone.
func (e *editor) catchUp() {
	blind, informed := e.suggestions(unreadOffer(), nil), e.suggestions(e.offer, e.Values)
	for _, name := range slices.Concat(slices.Collect(maps.Keys(blind)), slices.Collect(maps.Keys(informed))) {
		if e.Get(name) != blind.Get(name) || e.Get(name) == informed.Get(name) {
			continue
		}
		if e.unseen = true; informed.Has(name) {
			e.Values[name] = informed[name]
		} else {
			e.Del(name)
		}
	}
}

// suggestions returns what a form with these values would hold, given this offer.
func (e *editor) suggestions(offer *infra.Inventory, values url.Values) url.Values {
	trial, around := *e, *e.surroundings
	trial.form, trial.surroundings, around.offer = newForm(maps.Clone(values)), &around, offer
	kindForms[e.kind].suggest(&trial)
	return trial.Values
}
