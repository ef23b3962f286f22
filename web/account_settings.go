package web

import (
	"net/url"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/address"
)

type settingsView struct {
	lists
	team        *models.Team
	actor       models.Actor
	owner       bool
	members     models.Page[*models.Membership]
	invitations models.Page[*models.Invitation]
	tokens      models.Page[*models.Token]
	linked      linksView
	used        spec.Usage
	terms       intake.LeaseTerms
	// overlong counts the resources that outlast the team's longest lease.
	overlong int64
	clouds   models.Clouds
	// identities names those that can be the default.
	identities []string
	answer
}

// answer is what came of the one form that was sent, on a page of several.
type answer struct {
	// topic is where the form is.
	topic string
	sent  *form
	// secret is what it made, to be shown this once.
	secret string
}

// formOf returns a topic's form: as it was sent if it was refused, and else blank.
func (a answer) formOf(topic string) *form {
	if topic == a.topic && a.sent != nil {
		return a.sent
	}
	return newForm(url.Values{"role": {string(models.Member)}, "expires_in": {models.DefaultTokenLife}})
}

func (a answer) secretOf(topic string) string {
	if topic != a.topic {
		return ""
	}
	return a.secret
}

func (s *site) settings(v *visit) error { return s.showSettings(v, answer{}) }

func (s *site) setMember(v *visit) error {
	return s.changeSettings(v, "members", func(tx *models.Tx, f *form) (string, error) {
		_, err := tx.SetMember(v.actor, v.team, f.Get("user"), models.Role(f.Get("role")))
		return "", err
	})
}

func (s *site) removeMember(v *visit) error {
	return s.changeSettings(v, "members", func(tx *models.Tx, _ *form) (string, error) {
		return "", tx.RemoveMember(v.actor, v.team, v.Param("user"))
	})
}

func (s *site) invite(v *visit) error {
	return s.changeSettings(v, "invitations", func(tx *models.Tx, f *form) (string, error) {
		_, secret, err := tx.Invite(v.actor, v.team, models.Role(f.Get("role")), f.Get("note"))
		return address.URL(v.ctx, models.InvitationRoute(secret)), err
	})
}

func (s *site) revokeInvitation(v *visit) error {
	return s.changeSettings(v, "invitations", func(tx *models.Tx, _ *form) (string, error) {
		return "", tx.RevokeInvitation(v.actor, v.team, v.Param("invitation"))
	})
}

func (s *site) createToken(v *visit) error {
	return s.changeSettings(v, "tokens", func(tx *models.Tx, f *form) (string, error) {
		_, secret, err := tx.CreateToken(v.actor, v.team, f.Get("name"), models.Role(f.Get("role")), f.Get("expires_in"))
		return secret, err
	})
}

func (s *site) revokeToken(v *visit) error {
	return s.changeSettings(v, "tokens", func(tx *models.Tx, _ *form) (string, error) {
		return "", tx.RevokeToken(v.actor, v.team, v.Param("token"))
	})
}

func (s *site) adoptToken(v *visit) error {
	return s.changeSettings(v, "tokens", func(tx *models.Tx, _ *form) (string, error) {
		_, err := tx.AdoptToken(v.actor, v.team, v.Param("token"))
		return "", err
	})
}

// changeSettings commits a topic's form. A secret is shown in the answer itself, since a redirect
// would have to carry it in a URL or a cookie.
func (s *site) changeSettings(v *visit, topic string, change func(*models.Tx, *form) (secret string, err error)) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	var secret string
	err = s.Store.WriteTeam(v.ctx, v.team.ID, func(tx *models.Tx) (err error) {
		secret, err = change(tx, f)
		return err
	})
	switch {
	case f.refuse(err):
		for name, blank := range (answer{}).formOf(topic).Values {
			if !f.Has(name) {
				f.Values[name] = blank
			}
		}
		return s.showSettings(v, answer{topic: topic, sent: f})
	case err != nil:
		return err
	case secret != "":
		return s.showSettings(v, answer{topic: topic, secret: secret})
	case v.Param("user") == v.actor.Name && !v.actor.Admin:
		return v.redirect("/") // they have left the team
	}
	return v.redirect(teamRoute(v.team.Name, "settings"))
}

func (s *site) showSettings(v *visit, a answer) (err error) {
	view := settingsView{lists: v.lists(teamRoute(v.team.Name, "settings")), team: v.team, actor: v.actor, clouds: v.clouds, owner: v.can(models.Owner), answer: a}
	if view.members, err = v.db.Members(v.team.ID, view.paging("members")); err != nil {
		return err
	}
	if view.used, err = v.db.TeamUsage(v.team.ID); err != nil {
		return err
	}
	view.terms = s.Intake.LeaseTerms()
	if view.overlong, err = v.db.OverlongLeases(v.team); err != nil {
		return err
	}
	identities, err := workableIdentities(v.db, v.team.ID, s.Intake.Policy())
	if err != nil {
		return err
	}
	for _, identity := range identities {
		view.identities = append(view.identities, identity.Name)
	}
	if view.owner {
		if view.invitations, err = v.db.Invitations(v.team.ID, view.paging("invitations")); err != nil {
			return err
		}
		if view.linked, err = s.linksOf(v, view.paging("links")); err != nil {
			return err
		}
		if view.tokens, err = v.db.Tokens(v.team.ID, view.paging("tokens")); err != nil {
			return err
		}
	}
	return v.show(a.formOf(a.topic).status(), "Settings", settingsPage(view))
}
