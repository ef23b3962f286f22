package web

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const whereKeysAre = "From a file such as ~/.ssh/id_ed25519.pub. If you have none, ssh-keygen makes one."

// A field for a public key has these beside it. savedField holds a whole key, so that a form outlives a deleted one.
func savedField(field string) string  { return field + ".saved" }
func fileField(field string) string   { return field + ".file" }
func sourceField(field string) string { return field + ".source" }

// givenKeys returns what was uploaded or else pasted, for its reader to judge. A sound file is moved into
// the field, as no page can choose it again. Any other is not shown, and neither is a private key.
func (f *form) givenKeys(field string) string {
	text := cmp.Or(f.Get(fileField(field)), f.Get(field))
	if f.Get(fileField(field)) != "" {
		keys, _ := spec.ParseSSHKeys(text)
		if f.Del(fileField(field)); len(keys) > 0 {
			lines := make([]string, len(keys))
			for i, key := range keys {
				lines[i] = key.String()
			}
			f.Set(field, strings.Join(lines, "\n"))
			f.Set(sourceField(field), rand.Text())
			f.Set(fileField(field), "") // which tells the page that it was taken
		}
	}
	f.forgetPrivateKey(field, true)
	return text
}

// forgetPrivateKey empties a field for a public key that has been given a private one. It is refused,
// and the page must not hold it.
func (f *form) forgetPrivateKey(field string, forKey bool) {
	if forKey && spec.HoldsPrivateKey(f.Get(field)) {
		f.Del(field)
	}
}

// readKey returns the new key of a field, or else the chosen one.
func (e *editor) readKey(d *draft, field string) string {
	if _, err := spec.ParseSSHKey(e.Get(savedField(field))); err != nil {
		e.Del(savedField(field))
	}
	if text := e.givenKeys(field); strings.TrimSpace(text) != "" {
		d.newKeys = append(d.newKeys, text)
		// Read here, as a file in UTF-16 would not come through a blueprint's parameters.
		key, err := spec.ParseSSHKey(text)
		if err != nil {
			d.faults.Add(ownItem+"spec."+e.keyLocation(field), "%v", err)
		}
		return key
	}
	d.chosenKeys = append(d.chosenKeys, e.Get(savedField(field)))
	return e.Get(savedField(field))
}

func (e *editor) keyLocation(field string) string {
	if e.kind == spec.KindPool {
		return "server." + field
	}
	return field
}

// suggestKey chooses the key that the person used last.
func (e *editor) suggestKey(field string) {
	if !e.Has(savedField(field)) && len(e.savedKeys) > 0 {
		e.Set(savedField(field), e.savedKeys[0].PublicKey)
	}
}

// keyChoices is empty if there is none to choose. An edit always offers the key that is stored.
func (e *editor) keyChoices(field, stored string) (cards []choice) {
	for _, key := range e.savedKeys {
		cards = append(cards, choice{value: key.PublicKey, title: key.Name, figures: keyFigures(key.PublicKey)})
	}
	for _, other := range []string{stored, e.Get(savedField(field))} {
		if other != "" && !slices.ContainsFunc(cards, func(c choice) bool { return c.value == other }) {
			cards = slices.Insert(cards, 0, choice{value: other, title: keySummary(other), figures: keyFigures(other), note: e.unsavedNote(other)})
		}
	}
	if len(cards) == 0 {
		return nil
	}
	return append(cards, choice{title: "No key", figures: []string{"Only its image or user data can let you in"}})
}

func (e *editor) unsavedNote(line string) string {
	keys, _ := spec.ParseSSHKeys(line)
	if len(keys) == 1 && slices.ContainsFunc(e.savedKeys, func(k *models.SSHKey) bool { return k.Fingerprint == keys[0].Fingerprint() }) {
		return ""
	}
	return "Not one of your saved keys"
}

// chosenKeySummary names the key that a field stands for.
func (e *editor) chosenKeySummary(field string) string {
	line := e.or(field, e.Get(savedField(field)))
	if at := slices.IndexFunc(e.savedKeys, func(k *models.SSHKey) bool { return k.PublicKey == line }); at >= 0 && !e.faulty(field) {
		return e.savedKeys[at].Name
	} else if e.faulty(field) {
		return "Needs a change"
	}
	return keySummary(line)
}

func keyFigures(line string) []string {
	const shown = len("SHA256:") + 6
	keys, _ := spec.ParseSSHKeys(line)
	if len(keys) == 0 {
		return nil
	}
	return []string{keyType(keys[0].Type()), keys[0].Fingerprint()[:shown] + "…"}
}

// keyType names an algorithm as ssh-keygen does.
func keyType(algorithm string) string {
	algorithm, onDevice := strings.CutPrefix(algorithm, "sk-")
	name := strings.TrimPrefix(algorithm, "ssh-")
	if name = strings.ToUpper(name[:strings.IndexAny(name+"-", "-@")]); onDevice {
		return name + "-SK"
	}
	return name
}

// noteKeys saves the new keys of a new resource, and notes which were used. The request stands
// whether or not that works.
func (s *site) noteKeys(v *visit, e *editor, d *draft) {
	used, _ := spec.ParseSSHKeys(strings.Join(d.chosenKeys, "\n"))
	if e.stored != nil || len(used)+len(d.newKeys) == 0 {
		return
	}
	err := s.Store.Write(v.ctx, func(tx *models.Tx) error {
		for _, text := range d.newKeys {
			if _, err := tx.SaveSSHKeys(v.actor, v.actor.ID, "", text); err != nil {
				return err
			}
			keys, _ := spec.ParseSSHKeys(text)
			used = append(used, keys...)
		}
		for _, key := range used {
			if err := tx.UseSSHKey(v.actor.ID, key); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		s.Log.WarnContext(v.ctx, "could not save an SSH key", "error", err)
	}
}
