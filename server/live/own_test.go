package live

import (
	"testing"

	"github.com/slipway-portal/slipway/models"
)

func TestOnlyOwnEndingsComeFromOtherTeams(t *testing.T) {
	ada := models.Actor{Name: "ada", Roles: map[string]models.Role{"here": models.Viewer, "there": models.Member}}
	s := scope{actor: ada, teamID: "here", own: true}
	for _, test := range []struct {
		event models.Event
		shown bool
	}{
		{models.Event{TeamID: "there", NewsFor: "ada"}, true},
		{models.Event{TeamID: "there", NewsFor: "bob"}, false},
		{models.Event{TeamID: "there"}, false},
		{models.Event{TeamID: "left", NewsFor: "ada"}, false},
	} {
		if got := s.shows(test.event); got != test.shown {
			t.Errorf("%+v is shown: %v", test.event, got)
		}
		if test.shown && !s.doubts(test.event) {
			t.Errorf("%+v is shown on rights that may be stale", test.event)
		}
	}
}
