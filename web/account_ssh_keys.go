package web

import (
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const sshKeysRoute = "/account/ssh-keys"

type sshKeysView struct {
	*form
	keys []*models.SSHKey
	// saved is how many have just been saved, and unrestricted whether any of them had options.
	saved        int
	unrestricted bool
}

func (*site) sshKeys(v *visit) error { return v.showSSHKeys(newForm(nil)) }

func (v *visit) showSSHKeys(f *form) (err error) {
	view := sshKeysView{form: f, unrestricted: v.Query("options") != ""}
	view.saved, _ = strconv.Atoi(v.Query("saved"))
	if view.keys, err = v.db.SSHKeys(v.actor.ID); err != nil {
		return err
	}
	return v.show(f.status(), "SSH keys", sshKeysPage(view))
}

func (s *site) saveSSHKeys(v *visit) error {
	f, err := v.posted()
	if err != nil {
		return err
	}
	text := f.givenKeys("public_key")
	var saved []*models.SSHKey
	err = s.Store.Write(v.ctx, func(tx *models.Tx) (err error) {
		saved, err = tx.SaveSSHKeys(v.actor, v.actor.ID, f.Get("name"), text)
		return err
	})
	if f.refuse(err) {
		f.forgetPrivateKey("name", true)
		return v.showSSHKeys(f)
	} else if err != nil {
		return err
	}
	route := withQuery(sshKeysRoute, "saved", strconv.Itoa(len(saved)))
	if keys, _ := spec.ParseSSHKeys(text); slices.ContainsFunc(keys, func(k spec.PublicKey) bool { return k.Restricted }) {
		route = withQuery(route, "options", "dropped")
	}
	return v.redirect(route)
}

// deleteSSHKey takes a key that is gone as deleted, which it is after a double click.
func (s *site) deleteSSHKey(v *visit) error {
	err := s.Store.Write(v.ctx, func(tx *models.Tx) error { return tx.DeleteSSHKey(v.actor, v.Param("sshkey")) })
	if err != nil && models.CodeOf(err) != models.CodeNotFound {
		return err
	}
	return v.redirect(sshKeysRoute)
}

func keysSummary(keys []*models.SSHKey) string {
	if len(keys) == 0 {
		return "You have no saved key."
	}
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = key.Name
	}
	return "You have saved " + models.Enumerate(names, 3) + "."
}
