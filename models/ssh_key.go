package models

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// maxSSHKeys is how many a person may save.
const maxSSHKeys = 100

// SSHKey is a public key that a person has saved. A server gets a copy, so deleting it changes none.
type SSHKey struct {
	ID     string
	UserID string
	Name   string
	// PublicKey is a line in OpenSSH's format.
	PublicKey   string
	Fingerprint string
	CreatedAt   time.Time
	// UsedAt is when the person last gave it to a server in a form.
	UsedAt *time.Time
}

// Type is its algorithm, such as "ssh-ed25519".
func (k *SSHKey) Type() string {
	algorithm, _, _ := strings.Cut(k.PublicKey, " ")
	return algorithm
}

// SSHKeys lists a user's keys: the last used first, and then the newest. The caller authorizes.
func (r Reader) SSHKeys(userID string) ([]*SSHKey, error) {
	return all[*SSHKey](r.db.Where("user_id = ?", userID).Order("used_at IS NULL, used_at DESC, id DESC"))
}

// KeyHolder returns the named user, or the actor for "", if the actor may read their SSH keys: as
// themselves, as an admin, or from a team that they share.
func (r Reader) KeyHolder(actor Actor, name string) (*User, error) {
	if name == "" {
		return one[User](r.db.Where("id = ?", actor.ID), Invalid("user", "is required, since a team's token is no person: name one of the team's members"))
	}
	user, err := r.User(name)
	if actor.Admin || err != nil && CodeOf(err) != CodeNotFound {
		return user, err
	}
	if err == nil {
		holder, err := r.UserActor(user.Name)
		if err != nil || user.ID == actor.ID || slices.ContainsFunc(holder.TeamIDs(), func(id string) bool { return actor.Can(id, Viewer) }) {
			return user, err
		}
	}
	return nil, Errorf(CodeNotFound, "Nobody named %q is in your team.", infra.Clip(name))
}

// SaveSSHKeys saves each public key of a text or a file for a user. One that they have is only renamed.
// Unless a name is given, it is the key's comment. The caller authorizes.
func (tx *Tx) SaveSSHKeys(actor Actor, userID, name, text string) (saved []*SSHKey, err error) {
	name = strings.TrimSpace(name)
	keys, err := checkSSHKeys(name, text)
	if err != nil {
		return nil, err
	}
	// On PostgreSQL this makes another save wait, which may be of the same key.
	if err := tx.db.Exec("UPDATE users SET name = name WHERE id = ?", userID).Error; err != nil {
		return nil, err
	}
	user, err := one[User](tx.db.Where("id = ?", userID), Errorf(CodeForbidden, "Only people have saved SSH keys."))
	if err != nil {
		return nil, err
	}
	held, err := tx.SSHKeys(userID)
	if err != nil {
		return nil, err
	}
	for _, key := range keys {
		at := slices.IndexFunc(held, func(k *SSHKey) bool { return k.Fingerprint == key.Fingerprint() })
		if at < 0 {
			at, held = len(held), append(held, &SSHKey{
				ID: NewID(), UserID: userID, Name: cmp.Or(key.Comment, key.Type()), PublicKey: key.String(), Fingerprint: key.Fingerprint(), CreatedAt: tx.Now,
			})
			tx.Emit(Event{Type: "ssh_key.saved", Actor: actor.Name, Message: fmt.Sprintf("Saved the SSH key %s for %s", key.Fingerprint(), user.Name)})
		}
		if len(held) > maxSSHKeys {
			return nil, Invalid("public_key", "would make more than the %d keys that a person may have; delete some first", maxSSHKeys)
		}
		held[at].Name = cmp.Or(name, held[at].Name)
		if err := tx.db.Save(held[at]).Error; err != nil {
			return nil, err
		}
		if !slices.Contains(saved, held[at]) {
			saved = append(saved, held[at])
		}
	}
	return saved, nil
}

func checkSSHKeys(name, text string) ([]spec.PublicKey, error) {
	var faults Faults
	keys, err := spec.ParseSSHKeys(text)
	if err != nil {
		faults.Add("public_key", "%v", err)
	} else if len(keys) == 0 {
		faults.Add("public_key", "is required")
	}
	if spec.HoldsPrivateKey(name) {
		faults.Add("name", "%v", spec.ErrPrivateKey)
	} else if err := spec.CheckText(name, 63); err != nil {
		faults.Add("name", "%v", err)
	} else if name != "" && len(keys) > 1 {
		faults.Add("name", "is for one key, and there are %d; leave it out, and each is named by its comment", len(keys))
	}
	return keys, faults.Err()
}

// UseSSHKey notes that a user has given a server this key, if it is one of theirs.
func (tx *Tx) UseSSHKey(userID string, key spec.PublicKey) error {
	return tx.db.Model(&SSHKey{}).Where("user_id = ? AND fingerprint = ?", userID, key.Fingerprint()).Update("used_at", tx.Now).Error
}

// DeleteSSHKey deletes one of the actor's keys. An admin may delete anyone's.
func (tx *Tx) DeleteSSHKey(actor Actor, id string) error {
	missing := Errorf(CodeNotFound, "There is no such SSH key. It may have been deleted.")
	if uuid.Validate(id) != nil {
		return missing
	}
	key, err := one[SSHKey](tx.db.Where("id = ?", id), missing)
	if err != nil {
		return err
	}
	if key.UserID != actor.ID && !actor.Admin {
		return missing
	}
	tx.Emit(Event{Type: "ssh_key.deleted", Actor: actor.Name, Message: "Deleted the SSH key " + key.Fingerprint})
	return tx.db.Delete(key).Error
}
