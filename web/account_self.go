package web

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/visitor"
)

type accountView struct {
	lists
	user *models.User
	// passwords is whether they can have one here.
	passwords bool
	signIns   models.Page[*models.SignIn]
	// here is the ID of this browser's sign-in.
	here string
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
	if s.Ways.NoPasswords {
		return errNoPasswords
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

// endSignIns ends the one that the form names, or else all but this browser's.
func (s *site) endSignIns(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	err = s.Store.Write(v.ctx, func(tx *models.Tx) error {
		if f.Has("id") {
			return tx.EndSignIn(v.actor, f.Get("id"))
		}
		return tx.EndOtherSignIns(v.actor, visitor.Secret(v.Request))
	})
	if err != nil {
		return err
	}
	return v.redirect("/account?saved=sign-ins")
}

func signedInAs(user *models.User) string {
	text := "You are signed in as " + user.Name + "."
	if user.Provider != "" {
		text += " Your password is kept by " + user.Provider.Label() + ", which knows you as " + user.KnownAs + "."
	}
	return text
}

func (s *site) showAccount(v *visit, password *form) error {
	signIn, err := v.db.SignIn(visitor.Secret(v.Request))
	if err != nil {
		return err
	}
	view := accountView{user: signIn.User, askCurrent: signIn.NeedsPassword(s.Store.Now()), saved: v.Query("saved"), password: password}
	view.lists, view.here, view.passwords = v.lists("/account"), signIn.ID, !s.Ways.NoPasswords && signIn.User.Provider == ""
	if view.signIns, err = v.db.SignIns(v.actor.ID, view.paging("sign-ins")); err != nil {
		return err
	}
	if view.keys, err = v.db.SSHKeys(v.actor.ID); err != nil {
		return err
	}
	return v.show(password.status(), "Account", accountPage(view))
}
