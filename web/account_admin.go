package web

import (
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

type adminTeamsView struct {
	lists
	teams models.Page[*models.Team]
	// owners is keyed by team ID.
	owners map[string][]string
	people models.Page[*models.User]
	// find is what the people are filtered by.
	find string
	answer
	// linkFor is whom the answer's secret signs in.
	linkFor string
}

func (*site) adminTeams(v *visit) error { return v.showAdminTeams(answer{}) }

func (s *site) createTeam(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	name := strings.TrimSpace(f.Get("name"))
	err = s.Store.Write(v.ctx, func(tx *models.Tx) error {
		_, err := tx.CreateTeam(v.actor, name)
		return err
	})
	if f.refuse(err) {
		return v.showAdminTeams(answer{topic: "teams", sent: f})
	} else if err != nil {
		return err
	}
	// A new team needs people first.
	return v.redirect(teamRoute(name, "settings"))
}

func (s *site) createSignInLink(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	var secret string
	err = s.Store.Write(v.ctx, func(tx *models.Tx) (err error) {
		secret, err = tx.CreateSignInLink(v.actor, f.Get("user"))
		return err
	})
	if f.refuse(err) {
		return v.showAdminTeams(answer{topic: "people", sent: f})
	} else if err != nil {
		return err
	}
	return v.showAdminTeams(answer{topic: "people", secret: address.URL(v.ctx, models.SignInLinkRoute(secret))})
}

func (v *visit) showAdminTeams(a answer) (err error) {
	v.allTeams = true
	view := adminTeamsView{lists: v.lists(withQuery("/admin/teams", "q", v.Query("q"))), find: v.Query("q"), answer: a, linkFor: v.Request.PostForm.Get("user")}
	v.place = "/admin/teams"
	if view.teams, err = v.db.Teams(v.actor, view.paging("teams")); err != nil {
		return err
	}
	ids := make([]string, len(view.teams.Items))
	for i, team := range view.teams.Items {
		ids[i] = team.ID
	}
	if view.owners, err = v.db.Owners(ids); err != nil {
		return err
	}
	if view.people, err = v.db.Users(v.actor, view.find, view.paging("people")); err != nil {
		return err
	}
	return v.show(a.formOf(a.topic).status(), "Teams", adminTeamsPage(view))
}
