// Package migrations holds the versioned schema and applies it.
//
// A migration is one SQL file, NNNNN_name.sql, for both databases: $TIME stands for the type of a
// timestamp, $SEQUENCE for an ever-growing primary key, $PAIRS for the keys and values of a $JSON
// object, $BYTES for a string of bytes, and $CLUSTERED for a table that is stored in its key. Triggers
// are written as for SQLite. A released file is never edited.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"regexp"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed *.sql
var files embed.FS

// Dialect is a sort of database.
type Dialect = goose.Dialect

// The databases that Slipway runs on.
const (
	SQLite     = goose.DialectSQLite3
	PostgreSQL = goose.DialectPostgres
)

var spellings = map[Dialect]*strings.Replacer{
	SQLite: strings.NewReplacer("$TIME", "TIMESTAMP", "$SEQUENCE", "INTEGER PRIMARY KEY AUTOINCREMENT",
		"$PAIRS", "json_each", "$JSON", "TEXT", "$CLUSTERED", "WITHOUT ROWID", "$BYTES", "BLOB"),
	PostgreSQL: strings.NewReplacer("$TIME", "TIMESTAMPTZ", "$SEQUENCE", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY",
		"$PAIRS", "json_each_text", "$JSON", "json", "$CLUSTERED", "", "$BYTES", "BYTEA"),
}

var trigger = regexp.MustCompile(`(?ms)^CREATE TRIGGER (\w+) (.*?)^BEGIN$(.*?)^END;`)

// In PostgreSQL, a trigger's statements are a function.
const triggerWithFunction = `CREATE FUNCTION $1() RETURNS trigger LANGUAGE plpgsql AS $$body$$ BEGIN $3 RETURN NULL; END $$body$$;
CREATE TRIGGER $1 $2 EXECUTE FUNCTION $1();`

func spell(script string, dialect Dialect) string {
	if dialect == PostgreSQL {
		script = trigger.ReplaceAllString(script, triggerWithFunction)
	}
	return spellings[dialect].Replace(script)
}

// Up brings the schema to the latest version. It refuses a database that a newer release wrote.
func Up(ctx context.Context, db *sql.DB, dialect Dialect) error { return up(ctx, db, dialect, true) }

// UpIfEmpty is Up, but also refuses a database of an older release, which may still be serving it.
func UpIfEmpty(ctx context.Context, db *sql.DB, dialect Dialect) error {
	return up(ctx, db, dialect, false)
}

func up(ctx context.Context, db *sql.DB, dialect Dialect, upgrade bool) error {
	all, err := load(dialect)
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, db, nil, goose.WithGoMigrations(all...), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("it was written by a newer release of Slipway (schema %d; this one knows up to %d) "+
			"and was left untouched: run that release, or restore a backup made by this one", stored, known)
	}
	if !upgrade && stored > 0 && stored < known {
		return fmt.Errorf("it belongs to an older release of Slipway (schema %d; this one has %d) "+
			"and was left untouched: run this command from that release, or start a portal of this one first", stored, known)
	}
	_, err = provider.Up(ctx)
	return err
}

func load(dialect Dialect) ([]*goose.Migration, error) {
	entries, err := files.ReadDir(".")
	if err != nil {
		return nil, err
	}
	var all []*goose.Migration
	for _, entry := range entries {
		version, err := goose.NumericComponent(entry.Name())
		if err != nil {
			return nil, err
		}
		script, err := files.ReadFile(entry.Name())
		if err != nil {
			return nil, err
		}
		all = append(all, goose.NewGoMigration(version, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, spell(string(script), dialect))
			return err
		}}, nil))
	}
	return all, nil
}
