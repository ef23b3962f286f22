package models

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models/keyring"
)

// KeyRole is what a key of the ring is for. Each key has them in this order.
type KeyRole string

// The roles.
const (
	// KeyStaged has sealed nothing yet, so that it can reach every replica before it does.
	KeyStaged KeyRole = "staged"
	// KeyPrimary seals.
	KeyPrimary KeyRole = "primary"
	// KeySecondary only opens, until its rows have been resealed.
	KeySecondary KeyRole = "secondary"
	// KeyDropped is a tombstone, which tells an old copy of the ring from a stranger's.
	KeyDropped KeyRole = "dropped"
)

// RingKey is the database's record of a key, which holds nothing secret.
type RingKey struct {
	ID   string
	Role KeyRole
	// Since is when it got its role.
	Since time.Time
}

type ringKeys []RingKey

// withRole returns the newest key that has the role, or the zero RingKey.
func (keys ringKeys) withRole(role KeyRole) RingKey {
	if i := slices.IndexFunc(keys, func(key RingKey) bool { return key.Role == role }); i >= 0 {
		return keys[i]
	}
	return RingKey{}
}

var errNoRingYet = errors.New("this database has no key ring yet: start the portal, or run `slipway keys init`")

// ringKeys lists the staged key, the primary, and then the others, newest first.
func (r Reader) ringKeys() (ringKeys, error) {
	return all[RingKey](r.db.Order("role = 'staged' DESC, role = 'primary' DESC, since DESC, id"))
}

// lockRing waits for the transactions that seal, and keeps out new ones and other rotations.
func (tx *Tx) lockRing() (ringKeys, error) {
	if err := tx.lock(ringLock); err != nil {
		return nil, err
	}
	return tx.ringKeys()
}

// openRing makes the ring of a new database, and checks that of any other.
func (tx *Tx) openRing() error {
	keys, err := tx.lockRing()
	if err != nil {
		return err
	}
	if !tx.store.Postgres() {
		// The file lock proves that they are dead.
		if err := tx.db.Exec("DELETE FROM ring_holders").Error; err != nil {
			return err
		}
	}
	if len(keys) == 0 {
		return tx.addKeys(KeyPrimary, KeyStaged)
	}
	return tx.checkRing(keys)
}

// addKeys puts each key on the disk before its record commits. A crash between the two leaves a
// file that nothing names.
func (tx *Tx) addKeys(roles ...KeyRole) error {
	for _, role := range roles {
		key, err := tx.store.ring.Add()
		if err != nil {
			return err
		}
		if err := tx.db.Create(&RingKey{key.ID, role, tx.Now}).Error; err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) setRole(key RingKey, role KeyRole) error {
	return tx.db.Updates(&RingKey{key.ID, role, tx.Now}).Error
}

// checkRing makes sure that this process's folder has the primary, and every key that a row needs.
func (r Reader) checkRing(keys ringKeys) error {
	if len(keys) == 0 {
		return errNoRingYet
	}
	for _, key := range keys {
		if key.Role != KeyPrimary && key.Role != KeySecondary {
			continue
		}
		_, fault := r.store.ring.Read(key.ID)
		if fault == nil {
			continue
		}
		sealed, err := r.sealedByKey()
		if err != nil {
			return err
		}
		if key.Role == KeyPrimary || sealed[key.ID] > 0 {
			return r.explainRing(keys, key, fault, len(sealed) > 0)
		}
	}
	return nil
}

func (r Reader) explainRing(keys ringKeys, lacking RingKey, fault error, anySealed bool) error {
	advice := "Copy the ring there from another replica or from the backup's .keys.tar, or give its folder with --key-ring"
	if !anySealed {
		advice += ". No secret is stored yet, so if the ring is lost, `slipway keys init` makes a new one"
	}
	dir, needed := r.store.ring.Dir(), fmt.Sprintf("%s, the %s key since %s", keyring.FileName(lacking.ID), lacking.Role, lacking.Since.UTC().Format(time.RFC3339))
	present, err := r.store.ring.IDs()
	switch {
	case err != nil || !errors.Is(fault, fs.ErrNotExist):
		return fmt.Errorf("the key ring is unusable: %w. %s", fault, advice)
	case len(present) == 0:
		return fmt.Errorf("the key ring is missing: %s holds no key, and this database needs %s. %s", dir, needed, advice)
	case slices.ContainsFunc(keys, func(key RingKey) bool { return slices.Contains(present, key.ID) }):
		return fmt.Errorf("the key ring is out of date or incomplete: %s lacks %s. %s", dir, needed, advice)
	default:
		return fmt.Errorf("the key ring is the wrong one: the keys in %s are another database's, or newer than this one, which needs %s. %s", dir, needed, advice)
	}
}
