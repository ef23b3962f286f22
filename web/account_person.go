package web

import (
	"maps"
	"slices"

	"github.com/slipway-portal/slipway/models"
)

// A user's name needs no escaping in a path.
func personRoute(name string) string { return "/admin/people/" + name }

type personView struct {
	lists
	user *models.User
	// roles is keyed by the names of teams, and teams by their IDs.
	roles  map[string]models.Role
	teams  map[string]string
	tokens models.Page[*models.Token]
	// fixed is why the visitor cannot change the person's standing, if they cannot.
	fixed string
	sent  *form
}

func (*site) adminPerson(v *visit) error { return v.showPerson(newForm(nil)) }

func (s *site) changePerson(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	err = s.Store.Write(v.ctx, func(tx *models.Tx) (err error) {
		switch intent := v.Query("intent"); intent {
		case "disable":
			_, err = tx.DisableUser(v.actor, v.Param("user"))
		case "enable":
			_, err = tx.EnableUser(v.actor, v.Param("user"))
		case "promote", "demote":
			_, err = tx.SetAdmin(v.actor, v.Param("user"), intent == "promote")
		default:
			err = errNoIntent
		}
		return err
	})
	if f.refuse(err) {
		return v.showPerson(f)
	} else if err != nil {
		return err
	}
	return v.redirect(personRoute(v.Param("user")))
}

func (v *visit) showPerson(sent *form) error {
	user, err := v.db.User(v.Param("user"))
	if err != nil {
		return err
	}
	view := personView{lists: v.lists(personRoute(user.Name)), user: user, sent: sent, roles: map[string]models.Role{}}
	v.allTeams, v.place = true, "/admin/teams"
	if err := v.actor.MayJudge(user); err != nil {
		view.fixed = err.Error()
	}
	if view.tokens, err = v.db.KeptTokens(user, view.paging("tokens")); err != nil {
		return err
	}
	rights, err := v.db.UserActor(user.Name)
	if err != nil {
		return err
	}
	ids := rights.TeamIDs()
	for _, token := range view.tokens.Items {
		ids = append(ids, token.TeamID)
	}
	if view.teams, err = v.db.TeamNames(ids); err != nil {
		return err
	}
	for id, role := range rights.Roles {
		view.roles[view.teams[id]] = role
	}
	return v.show(sent.status(), user.Name, personPage(view))
}

func (view personView) teamNames() []string { return slices.Sorted(maps.Keys(view.roles)) }

func signsInWith(user *models.User) string {
	switch {
	case user.Provider != "":
		return capital(user.Provider.Label())
	case user.HasPassword():
		return "A password"
	}
	return "Links only"
}
