package models

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"
)

// isLibraryTable reports whether a table is River's or the migrations', which each database has its own way.
func isLibraryTable(name string) bool {
	return strings.HasPrefix(name, "river_") || name == "goose_db_version"
}

func texts(ctx context.Context, target *pgx.Conn, query string, values ...any) ([]string, error) {
	rows, err := target.Query(ctx, query, values...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// refuseUnlessEmpty lets pass the bare tables that a failed move leaves.
func (m *move) refuseUnlessEmpty(ctx context.Context, target *pgx.Conn) error {
	tables, err := texts(ctx, target, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema() ORDER BY tablename")
	if err != nil {
		return err
	}
	for _, table := range tables {
		if table == "goose_db_version" || table == "river_migration" {
			continue
		}
		inUse := !isLibraryTable(table) && !slices.Contains(m.tables, table)
		if !inUse {
			if err := target.QueryRow(ctx, "SELECT EXISTS (SELECT 1 FROM "+quoted(table)+")").Scan(&inUse); err != nil {
				return err
			}
		}
		if inUse {
			return fmt.Errorf("%s is not empty (see its table %s): make a new database, and start no portal on it before the move",
				target.Config().Database, table)
		}
	}
	return nil
}

// parentsFirst puts each table after those that it refers to.
func parentsFirst(ctx context.Context, target *pgx.Conn, tables []string) (ordered []string, err error) {
	for left := slices.Clone(tables); len(left) > 0; {
		free, err := texts(ctx, target, `SELECT name FROM unnest($1::text[]) AS name WHERE NOT EXISTS (
			SELECT 1 FROM pg_constraint JOIN pg_class AS parent ON parent.oid = confrelid
			WHERE conrelid = to_regclass(quote_ident(name)) AND confrelid <> conrelid AND parent.relname::text = ANY($1)
		) ORDER BY name`, left)
		if err != nil {
			return nil, err
		}
		if len(free) == 0 {
			return nil, fmt.Errorf("some of the tables %v refer to each other in a circle", left)
		}
		ordered = append(ordered, free...)
		left = slices.DeleteFunc(left, func(table string) bool { return slices.Contains(free, table) })
	}
	return ordered, nil
}

// copySequences goes by what was ever given out, and not by what is left: a client may remember the
// number of a pruned event, and a row the ID of a finished job.
func (m *move) copySequences(ctx context.Context, target *pgx.Conn) error {
	var sequences []struct {
		Name string
		Seq  int64
	}
	if err := m.source.Read(ctx).db.Raw("SELECT name, seq FROM sqlite_sequence WHERE seq > 0 AND name <> 'goose_db_version'").Scan(&sequences).Error; err != nil {
		return err
	}
	for _, sequence := range sequences {
		if _, err := target.Exec(ctx, `SELECT setval(pg_get_serial_sequence(quote_ident($1), attname), $2)
			FROM pg_attribute WHERE attrelid = to_regclass(quote_ident($1)) AND attnum > 0 AND NOT attisdropped`, sequence.Name, sequence.Seq); err != nil {
			return fmt.Errorf("the sequence of %s: %w", sequence.Name, err)
		}
	}
	return nil
}

func quoted(name string) string { return pgx.Identifier{name}.Sanitize() }
