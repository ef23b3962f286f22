package api

import (
	"bytes"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake/datafile"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// A team's token changes nobody's keys: a key that it planted would be offered in that person's other teams.
func (a *api) sshKeyRoutes() {
	const path = "/ssh-keys"
	register(a, route{
		id: "list-ssh-keys", summary: "List the saved SSH keys of a person in your team, the last used first",
		method: http.MethodGet, path: path,
	}, a.listSSHKeys)
	register(a, route{
		id: "save-ssh-keys", summary: "Save SSH public keys for a person. As text/plain, the body is the key file itself",
		method: http.MethodPost, path: path, gate: gate{admin: true}, body: sshKeyBody{}, status: http.StatusCreated,
	}, a.saveSSHKeys)
	register(a, route{
		id: "delete-ssh-key", summary: "Delete a saved SSH key. Servers that have it keep it",
		method: http.MethodDelete, path: path + "/{id}", gate: gate{admin: true},
	}, a.deleteSSHKey)
}

type keyHolder struct {
	User string `query:"user" doc:"Whose keys; the caller's own unless set"`
}

type sshKeyBody struct {
	Name      string `json:"name,omitempty" doc:"The key's comment unless set"`
	PublicKey string `json:"public_key" doc:"One or more public keys, in OpenSSH's format, that of RFC 4716 or PEM"`
}

type sshKeyView struct {
	ID          string     `json:"id"`
	Name        string     `json:"name"`
	Type        string     `json:"type" example:"ssh-ed25519"`
	Fingerprint string     `json:"fingerprint" doc:"As ssh-keygen -l shows it"`
	PublicKey   string     `json:"public_key" doc:"A line in OpenSSH's format, for a server's ssh_key"`
	CreatedAt   time.Time  `json:"created_at"`
	UsedAt      *time.Time `json:"used_at" doc:"When it was last given to a server in a form"`
}

func viewSSHKey(k *models.SSHKey) sshKeyView {
	return sshKeyView{k.ID, k.Name, k.Type(), k.Fingerprint, k.PublicKey, k.CreatedAt.UTC(), inUTC(k.UsedAt)}
}

func (a *api) listSSHKeys(ctx context.Context, c *call, in *keyHolder) (*answer[list[sshKeyView]], error) {
	db := a.Store.Read(ctx)
	user, err := db.KeyHolder(c.actor, in.User)
	if err != nil {
		return nil, err
	}
	keys, err := db.SSHKeys(user.ID)
	return listOf(models.Page[*models.SSHKey]{Items: keys}, viewSSHKey), err
}

func (a *api) saveSSHKeys(ctx context.Context, c *call, in *keyHolder) (*answer[list[sshKeyView]], error) {
	body, err := c.sshKeyBody()
	if err != nil {
		return nil, err
	}
	views, err := once(ctx, a.Store, c, func(tx *models.Tx) ([]sshKeyView, error) {
		user, err := tx.KeyHolder(c.actor, in.User)
		if err != nil {
			return nil, err
		}
		saved, err := tx.SaveSSHKeys(c.actor, user.ID, body.Name, body.PublicKey)
		return viewsOf(saved, viewSSHKey), err
	})
	return &answer[list[sshKeyView]]{list[sshKeyView]{Items: views}}, err
}

// sshKeyBody refuses a private key unread, since a fault in reading it as YAML could name a part of it as a field.
func (c *call) sshKeyBody() (body sshKeyBody, err error) {
	switch {
	case spec.HoldsPrivateKey(string(c.body)):
		return body, models.Invalid("public_key", "%v", spec.ErrPrivateKey)
	case strings.Contains(c.contentType, "json") || strings.Contains(c.contentType, "yaml") || bytes.HasPrefix(c.body, []byte("{")):
		err = datafile.Decode(c.body, &body)
		return body, err
	default:
		return sshKeyBody{PublicKey: string(c.body)}, nil
	}
}

func (a *api) deleteSSHKey(ctx context.Context, c *call, in *idPath) (*struct{}, error) {
	return removeOnce(ctx, a.Store, c, func(tx *models.Tx) error { return tx.DeleteSSHKey(c.actor, in.ID) })
}
