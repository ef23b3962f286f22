package models

import (
	"context"
	"fmt"

	"gorm.io/gorm/clause"
)

// TaskSieve makes the sieves of what has been written since its last round.
const TaskSieve Task = "sieve"

const (
	eventsPerBlock    = 1024
	resourcesPerBlock = 128
)

// wantSieving asks for a round after each block's worth of this process's events.
func (tx *Tx) wantSieving() {
	count := uint64(len(tx.events))
	if total := tx.store.emitted.Add(count); total/eventsPerBlock > (total-count)/eventsPerBlock {
		tx.WantChore(ChoreKey{Task: TaskSieve}, tx.Now)
	}
}

// Sieve makes a sieve for each full block that has none. Searches are right without them, only slower.
func (s *Store) Sieve(ctx context.Context) error {
	for _, next := range []func(context.Context) (bool, error){s.sieveResources, s.sieveEvents} {
		for more := true; more; {
			var err error
			if more, err = next(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r Reader) lastBlock(source string) (block int64, err error) {
	err = r.db.Raw("SELECT coalesce(max(block), 0) FROM sieves WHERE source = ?", source).Scan(&block).Error
	return block, err
}

// sieveEvents can read outside its transaction: no event changes, and none commits before a lower number.
func (s *Store) sieveEvents(ctx context.Context) (made bool, err error) {
	db := s.Read(ctx)
	block, err := db.lastBlock("events")
	if err != nil {
		return false, err
	}
	var first int64
	if err := db.db.Raw("SELECT coalesce(min(seq), 0) FROM events WHERE seq > ?", block*eventsPerBlock).Scan(&first).Error; err != nil || first == 0 {
		return false, err
	}
	block = (first-1)/eventsPerBlock + 1
	if newest, err := db.LastSeq(); err != nil || newest < block*eventsPerBlock {
		return false, err
	}
	texts, err := all[string](db.db.Table("events").Select("type || ' ' || actor || ' ' || message || ' ' || resource || ' ' || request_id").
		Where("seq >= ? AND seq <= ?", first, block*eventsPerBlock))
	if err != nil {
		return false, err
	}
	next := newSieve("events", block, texts)
	return true, s.Write(ctx, func(tx *Tx) error { return tx.db.Create(&next).Error })
}

// sieveResources takes its rows from any teams. It waits for none, and so cannot deadlock with their writers.
func (s *Store) sieveResources(ctx context.Context) (made bool, err error) {
	type row struct{ ID, Search string }
	err = s.Write(ctx, func(tx *Tx) error {
		rows, err := all[row](tx.db.Table("resources").Select("id, search").Where("block = 0").Limit(resourcesPerBlock).
			Clauses(clause.Locking{Strength: "NO KEY UPDATE", Options: clause.LockingOptionsSkipLocked}))
		if made = len(rows) == resourcesPerBlock; !made || err != nil {
			return err
		}
		last, err := tx.lastBlock("resources")
		if err != nil {
			return err
		}
		var ids, texts []string
		for _, r := range rows {
			ids, texts = append(ids, r.ID), append(texts, r.Search)
		}
		if err := tx.db.Create(new(newSieve("resources", last+1, texts))).Error; err != nil {
			return err
		}
		return tx.db.Exec("UPDATE resources SET block = ? WHERE id IN ?", last+1, ids).Error
	})
	return made, err
}

// emptySieve is the condition that all of a sieve's rows have gone. The last stays, so that no number is given twice.
var emptySieve = fmt.Sprintf(`block < (SELECT max(block) FROM sieves AS others WHERE others.source = sieves.source) AND NOT CASE source
	WHEN 'events' THEN EXISTS (SELECT 1 FROM events WHERE seq > (sieves.block - 1) * %d AND seq <= sieves.block * %[1]d)
	ELSE EXISTS (SELECT 1 FROM resources WHERE resources.block = sieves.block) END`, eventsPerBlock)
