package models

import (
	"errors"
	"fmt"
	"time"

	"github.com/slipway-portal/slipway/models/keyring"
)

// TaskKeys rotates the key ring when that is due, reseals rows and drops keys. It has no cloud.
const TaskKeys Task = "keys"

// ErrStagedKeyLacking is why a rotation waits: it would strand a process.
var ErrStagedKeyLacking = errors.New("the staged key has not reached every process")

// WantKeysTended has the ring's chore run at once.
func (tx *Tx) WantKeysTended() { tx.WantChore(ChoreKey{Task: TaskKeys}, tx.Now) }

// RotateKeys makes the primary key a secondary and the staged key the primary, and stages a new one.
func (tx *Tx) RotateKeys(actor string) error {
	keys, err := tx.lockRing()
	if err != nil {
		return err
	}
	return tx.rotate(keys, actor, 0)
}

// RotateKeysIfDue rotates once the primary has been so for `every`, and returns when that is next.
// Of any number of processes that call it, one rotates.
func (tx *Tx) RotateKeysIfDue(every time.Duration) (next time.Time, err error) {
	keys, err := tx.lockRing()
	if next = keys.withRole(KeyPrimary).Since.Add(every); err != nil || next.After(tx.Now) {
		return next, err
	}
	return tx.Now.Add(every), tx.rotate(keys, System.Name, every)
}

func (tx *Tx) rotate(keys ringKeys, actor string, every time.Duration) error {
	if err := tx.checkRing(keys); err != nil {
		return err
	}
	primary, staged := keys.withRole(KeyPrimary), keys.withRole(KeyStaged)
	if _, err := tx.store.ring.Read(staged.ID); err != nil {
		return fmt.Errorf("%w. Copy it from where the last rotation ran or, if it is lost, run `slipway keys rotate --restage`", err)
	}
	lacking, err := tx.holdersLacking(staged.ID, every)
	if err != nil {
		return err
	}
	if len(lacking) > 0 {
		return fmt.Errorf("%w: copy %s to %s", ErrStagedKeyLacking, keyring.FileName(staged.ID), Enumerate(lacking, 10))
	}
	if err := errors.Join(tx.setRole(primary, KeySecondary), tx.setRole(staged, KeyPrimary)); err != nil {
		return err
	}
	tx.WantKeysTended()
	tx.Emit(Event{Type: "keys.rotated", Actor: actor, Message: fmt.Sprintf("Rotated the key ring: %s seals in place of %s", staged.ID, primary.ID)})
	return tx.addKeys(KeyStaged)
}

// RestageKey replaces the staged key, which has sealed nothing, and leaves the primary.
func (tx *Tx) RestageKey(actor string) error {
	keys, err := tx.lockRing()
	if err == nil {
		err = tx.checkRing(keys)
	}
	if err != nil {
		return err
	}
	staged := keys.withRole(KeyStaged)
	if err := tx.setRole(staged, KeyDropped); err != nil {
		return err
	}
	tx.Emit(Event{Type: "keys.restaged", Actor: actor, Message: "Staged a new key in place of " + staged.ID})
	return tx.addKeys(KeyStaged)
}

// InitRing makes the ring of a database that has none, or whose ring was lost before it sealed anything.
func (tx *Tx) InitRing(actor string) error {
	keys, err := tx.lockRing()
	if err != nil {
		return err
	}
	sealed, err1 := tx.sealedByKey()
	serving, err2 := tx.holders(0)
	switch err := errors.Join(err1, err2); {
	case err != nil:
		return err
	case len(sealed) > 0:
		return errors.New("secrets are sealed under this database's key ring, and a new ring could not open them")
	case tx.checkRing(keys) == nil:
		return fmt.Errorf("this database has a key ring already, in %s", tx.store.ring.Dir())
	case len(serving) > 0:
		return fmt.Errorf("a portal is serving with this database's key ring: copy it from %s", serving[0].place())
	}
	if err := tx.db.Where("role <> ?", KeyDropped).Updates(&RingKey{Role: KeyDropped, Since: tx.Now}).Error; err != nil {
		return err
	}
	tx.Emit(Event{Type: "keys.created", Actor: actor, Message: "Made a new key ring"})
	return tx.addKeys(KeyPrimary, KeyStaged)
}
