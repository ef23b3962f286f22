package models

import (
	"context"
	"errors"
	"strings"

	"gorm.io/gorm"
)

// Plans returns how SQLite runs the queries that read makes, a step a line.
func (s *Store) Plans(ctx context.Context, read func(Reader) error) (string, error) {
	var plans strings.Builder
	explain := func(db *gorm.DB) {
		if db.DryRun || db.Error != nil { // a subquery is built by a dry run
			return
		}
		rows, err := s.pool.QueryContext(ctx, "EXPLAIN QUERY PLAN "+db.Statement.SQL.String(), db.Statement.Vars...)
		if db.AddError(err) != nil {
			return
		}
		defer rows.Close()
		for step := ""; rows.Next(); plans.WriteString(step + "\n") {
			_ = db.AddError(rows.Scan(new(int), new(int), new(int), &step))
		}
		_ = db.AddError(rows.Err())
	}
	queries, rows := s.reader.Callback().Query(), s.reader.Callback().Row()
	err := errors.Join(queries.Register("explain", explain), rows.Register("explain", explain),
		read(s.Read(ctx)), queries.Remove("explain"), rows.Remove("explain"))
	return plans.String(), err
}

// SieveBits is the stored form of a sieve of these texts.
func SieveBits(texts ...string) []byte { return newSieve("", 0, texts).Bits }

// Count counts the rows of a table, which may have a condition.
func (s *Store) Count(ctx context.Context, rows string) (count int, err error) {
	err = s.Read(ctx).db.Raw("SELECT count(*) FROM " + rows).Scan(&count).Error
	return count, err
}
