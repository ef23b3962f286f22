package web

import (
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/visitor"
)

type accountView struct {
	user *models.User
	// askCurrent is whether a new password takes the current one.
	askCurrent bool
	// saved names the form that has just been accepted.
	saved            string
	password, sshKey *form
}

func (s *site) account(v *visit) error { return s.showAccount(v, newForm(nil), newForm(nil)) }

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
		return s.showAccount(v, f, newForm(nil))
	} else if err != nil {
		return err
	}
	return v.redirect("/account?saved=password")
}

func (s *site) setSSHKey(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	err = s.Store.Write(v.ctx, func(tx *models.Tx) error { return tx.RememberSSHKey(v.actor.ID, f.Get("ssh_key")) })
	if f.refuse(err) {
		if f.fault("ssh_key") == spec.ErrPrivateKey.Error() {
			f.Set("ssh_key", "")
		}
		return s.showAccount(v, newForm(nil), f)
	} else if err != nil {
		return err
	}
	return v.redirect("/account?saved=ssh-key")
}

func (s *site) showAccount(v *visit, password, sshKey *form) error {
	signIn, err := v.db.SignIn(visitor.Secret(v.Request))
	if err != nil {
		return err
	}
	if !sshKey.Has("ssh_key") {
		sshKey.Set("ssh_key", signIn.User.SSHKey)
	}
	view := accountView{signIn.User, signIn.NeedsPassword(s.Store.Now()), v.Query("saved"), password, sshKey}
	return v.show(max(password.status(), sshKey.status()), "Account", accountPage(view))
}
