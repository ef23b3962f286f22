package models

import "gorm.io/gorm/clause"

// PostgreSQL advisory locks.
const (
	startLock = 0x736c6970_0001 + iota
	eventLock
	ringLock
	// shareLock is over the quota and the VLANs that teams share. Were they two, a batch could take them in either order.
	shareLock
)

// lock takes an advisory lock until commit. On SQLite, writers take turns anyway.
func (tx *Tx) lock(key int64) error {
	if !tx.store.Postgres() {
		return nil
	}
	return tx.db.Exec("SELECT pg_advisory_xact_lock(?)", key).Error
}

// The locks on rows that a query can take until commit. SQLite needs none, and its driver leaves them out.
var (
	// forChange still lets other rows refer to these.
	forChange = clause.Locking{Strength: "NO KEY UPDATE"}
	forShare  = clause.Locking{Strength: clause.LockingStrengthShare}
)
