package models

import (
	"context"
	"strings"

	"gorm.io/gorm/clause"
)

// A disk with less room than this is not taken to be mended.
const probeBytes = 256 << 10

// Outage returns the latest outage that a query or a change met, or nil if Probe has since passed.
func (s *Store) Outage() *Outage { return s.outage.Load() }

// Probe ends an outage if the database takes a write again. Reads prove nothing: they work on a full disk.
func (s *Store) Probe(ctx context.Context) error {
	outage := s.Outage()
	if outage == nil {
		return nil
	}
	ballast := &receipt{Caller: System.ID, Key: "probe", Subject: strings.Repeat(".", probeBytes), CreatedAt: s.Now()}
	if err := s.Write(ctx, func(tx *Tx) error { return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(ballast).Error }); err != nil {
		return err
	}
	if err := s.Write(ctx, func(tx *Tx) error { return tx.db.Delete(ballast).Error }); err != nil {
		return err
	}
	s.outage.CompareAndSwap(outage, nil)
	return nil
}
