package models

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/keyring"
)

// A batch holds up other writers, and a value may be 48 KiB long.
const resealBatch = 50

// Resealing is the outcome of a round of resealing.
type Resealing struct {
	Resealed int
	// More is set if the round ended at its limit.
	More bool
	// Faults has an error for each value that cannot be opened. Its key is kept.
	Faults []error
}

// keyID and sealed are spelled as in the indexes, which are otherwise not used.
func (c sealedColumn) keyID() string {
	return fmt.Sprintf("substr(%s, %d, %d)", c.name, len(keyring.Prefix)+1, keyring.IDLength)
}

func (c sealedColumn) sealed(db *gorm.DB) *gorm.DB {
	return db.Table(c.table).Where(fmt.Sprintf("substr(%s, 1, %d) = '%s'", c.name, len(keyring.Prefix), keyring.Prefix))
}

// sealedByKey counts the values that each key seals.
func (r Reader) sealedByKey() (map[string]int, error) {
	type tally struct {
		KeyID string
		Count int
	}
	counts := map[string]int{}
	for _, c := range sealedColumns {
		tallies, err := all[tally](c.sealed(r.db).Select(c.keyID() + " AS key_id, count(*) AS count").Group("key_id"))
		if err != nil {
			return nil, err
		}
		for _, t := range tallies {
			counts[t.KeyID] += t.Count
		}
	}
	return counts, nil
}

// Reseal moves about `most` values from the secondary keys to the primary, a few in each
// transaction. It keeps no place: what is left to do is what the rows say.
func (s *Store) Reseal(ctx context.Context, most int) (round Resealing, err error) {
	keys, err := s.Read(ctx).ringKeys()
	if err != nil {
		return round, err
	}
	for _, key := range keys {
		if key.Role != KeySecondary {
			continue
		}
		for _, column := range sealedColumns {
			for earlierFaults, found := len(round.Faults), resealBatch; found == resealBatch; {
				if round.More = round.Resealed >= most; round.More {
					return round, nil
				}
				if err := s.Write(ctx, func(tx *Tx) (err error) {
					found, err = tx.reseal(column, key.ID, len(round.Faults)-earlierFaults, &round)
					return err
				}); err != nil {
					return round, err
				}
			}
		}
	}
	return round, nil
}

// reseal does one batch, past the first `skip` values, and returns how many it found.
func (tx *Tx) reseal(c sealedColumn, keyID string, skip int, round *Resealing) (int, error) {
	primary, err := sealerOf(tx.db.Statement.Context).primaryKey(tx.db)
	if err != nil {
		return 0, err
	}
	rowKey := strings.Join(c.rowKey, ", ")
	query := c.sealed(tx.db).Select(rowKey+", "+c.name).Where(c.keyID()+" = ?", keyID).Order(rowKey).Offset(skip).Limit(resealBatch)
	if tx.store.Postgres() {
		// The lock keeps a newer value from being overwritten. Waiting for one could deadlock with a
		// team's writer, so a busy row is left to the next round.
		query = query.Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked})
	}
	rows, err := all[map[string]any](query)
	if err != nil {
		return 0, err
	}
	update := fmt.Sprintf("UPDATE %s SET %s = ? WHERE (%s) = ?", c.table, c.name, rowKey)
	for _, row := range rows {
		var values []any
		var texts []string
		for _, name := range c.rowKey {
			values, texts = append(values, row[name]), append(texts, fmt.Sprint(row[name]))
		}
		cell := place(c.table, c.name, texts)
		plain, err := tx.store.ring.Open(fmt.Sprint(row[c.name]), cell)
		if err != nil {
			round.Faults = append(round.Faults, fmt.Errorf("%s.%s of the row %s: %w", c.table, c.name, strings.Join(texts, "/"), err))
			continue
		}
		if err := tx.db.Exec(update, primary.Seal(plain, cell), values).Error; err != nil {
			return 0, err
		}
		round.Resealed++
	}
	return len(rows), nil
}

// DropKeys drops the secondary keys that no row needs, and returns how many others there are.
// Each process then removes their files from its own folder: see [RingHolder.Report].
func (tx *Tx) DropKeys() (kept int, err error) {
	// Nobody seals with a key that is seen to be secondary, so its count can only fall.
	keys, err := tx.ringKeys()
	if err != nil || keys.withRole(KeySecondary).ID == "" {
		return 0, err
	}
	sealed, err := tx.sealedByKey()
	if err != nil {
		return 0, err
	}
	for _, key := range keys {
		switch {
		case key.Role != KeySecondary:
		case sealed[key.ID] > 0:
			kept++
		default:
			err = errors.Join(err, tx.setRole(key, KeyDropped))
			tx.Emit(Event{Type: "keys.dropped", Message: fmt.Sprintf("Dropped the key %s, which no row needs any more", key.ID)})
		}
	}
	return kept, err
}
