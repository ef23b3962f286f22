package web

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/visitor"
)

type accountView struct {
	user *models.User
	// askCurrent is whether a new password takes the current one.
	askCurrent bool
	// saved names the form that has just been accepted.
	saved    string
	password *form
	keys     []*models.SSHKey
}

func (s *site) account(v *visit) error { return s.showAccount(v, newForm(nil)) }

func (s *site) setPassword(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	signIn, err := v.db.SignIn(visitor.Secret(v.Request))
	if err != nil {
		return err
	}
	err = s.Store.SetPassword(v.ctx, signIn, v.login(v.actor.Name, f.Get("current")), f.Get("password"))
	if f.refuse(err) {
		v.tellWhenToRetry(err)
		return s.showAccount(v, f)
	} else if err != nil {
		return err
	}
	return v.redirect("/account?saved=password")
}

func (s *site) showAccount(v *visit, password *form) error {
	signIn, err := v.db.SignIn(visitor.Secret(v.Request))
	if err != nil {
		return err
	}
	view := accountView{user: signIn.User, askCurrent: signIn.NeedsPassword(s.Store.Now()), saved: v.Query("saved"), password: password}
	if view.keys, err = v.db.SSHKeys(v.actor.ID); err != nil {
		return err
	}
	return v.show(password.status(), "Account", accountPage(view))
}
