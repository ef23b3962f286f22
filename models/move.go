package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/slipway-portal/slipway/migrations"
)

// Moved tells what a move to PostgreSQL took along.
type Moved struct {
	Installation             string
	Tables, Rows, Unfinished int64
	// KeyRing is the folder of keys, which stays where it is.
	KeyRing string
}

// MoveToPostgres moves the installation in options.Dir to the empty database at options.URL, in one
// transaction, and retires the SQLite file. addQueue makes the job pool's tables.
func MoveToPostgres(ctx context.Context, options Options, addQueue func(context.Context, *Store) error) (_ Moved, err error) {
	source, err := openToMove(ctx, options)
	if err != nil {
		return Moved{}, err
	}
	defer func() { err = errors.Join(err, source.Close()) }()
	m := &move{source: source, dir: options.Dir, Moved: Moved{Installation: source.installation, KeyRing: source.ring.Dir()}}
	if err := source.Read(ctx).db.Raw("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'").Scan(&m.tables).Error; err != nil {
		return Moved{}, err
	}
	m.tables = slices.DeleteFunc(m.tables, isLibraryTable)
	target, err := open(ctx, options, func(target *Store) error {
		return target.Exclusively(ctx, func(ctx context.Context) error {
			if err := onConnection(ctx, target.pool, func(conn *pgx.Conn) error { return m.refuseUnlessEmpty(ctx, conn) }); err != nil {
				return err
			}
			return migrations.Up(ctx, target.pool, migrations.PostgreSQL)
		})
	})
	if err != nil {
		return Moved{}, err
	}
	defer func() { err = errors.Join(err, target.Close()) }()
	if err := addQueue(ctx, target); err != nil {
		return Moved{}, err
	}
	err = onConnection(ctx, target.pool, func(conn *pgx.Conn) error { return m.run(ctx, conn) })
	return m.Moved, err
}

// openToMove takes the folder as a portal would, which also brings its schema up to date and checks its ring.
func openToMove(ctx context.Context, options Options) (*Store, error) {
	if _, err := os.Stat(filepath.Join(options.Dir, sqliteFile)); err != nil {
		return nil, fmt.Errorf("there is no installation to move (%w): give the --data that the portal runs with", err)
	}
	options.URL = ""
	source, err := Open(ctx, options)
	if errors.Is(err, errClaimed) {
		return nil, fmt.Errorf("a portal is running on %s: stop it first", options.Dir)
	}
	return source, err
}

type move struct {
	Moved
	source *Store
	dir    string
	tables []string
}

func (m *move) run(ctx context.Context, conn *pgx.Conn) error {
	tx, err := conn.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(context.WithoutCancel(ctx)) //nolint:errcheck // it fails once it has committed
	if err := m.fill(ctx, conn); err != nil {
		return fmt.Errorf("nothing was moved: %w", err)
	}
	// Before the commit, so that there is no moment at which both could be served.
	config := conn.Config()
	if err := m.source.retire(ctx, m.dir, fmt.Sprintf("%s on %s", config.Database, config.Host)); err != nil {
		return fmt.Errorf("nothing was moved: %w", err)
	}
	if err := tx.Commit(context.WithoutCancel(ctx)); err != nil {
		return fmt.Errorf("the commit was not confirmed (%w). If the table installations in PostgreSQL has a row, all was moved. "+
			"If not, remove %s and try again", err, filepath.Join(m.dir, movedFile))
	}
	return nil
}

func (m *move) fill(ctx context.Context, target *pgx.Conn) error {
	// With the start lock, no portal can begin on the database meanwhile. Reading SQLite may take a while.
	if _, err := target.Exec(ctx, fmt.Sprintf("SET LOCAL idle_in_transaction_session_timeout = 0; SELECT pg_advisory_xact_lock(%d)", int64(startLock))); err != nil {
		return err
	}
	if err := m.refuseUnlessEmpty(ctx, target); err != nil {
		return err
	}
	tables, err := parentsFirst(ctx, target, m.tables)
	if err != nil {
		return err
	}
	for _, table := range tables {
		// What the triggers keep is copied like the rest.
		if _, err := target.Exec(ctx, "ALTER TABLE "+quoted(table)+" DISABLE TRIGGER USER"); err != nil {
			return err
		}
		rows, err := m.copyTable(ctx, target, table)
		if err == nil {
			_, err = target.Exec(ctx, "ALTER TABLE "+quoted(table)+" ENABLE TRIGGER USER")
		}
		if err != nil {
			return fmt.Errorf("the table %s: %w", table, err)
		}
		m.Tables, m.Rows = m.Tables+1, m.Rows+rows
	}
	if err := m.copySequences(ctx, target); err != nil {
		return err
	}
	// A job holds nothing but the name of its row. As at any takeover, the row is due for a new one.
	for _, table := range scheduledTables {
		if _, err := target.Exec(ctx, "UPDATE "+table+" SET job_id = NULL, due_at = $1 WHERE job_id IS NOT NULL", m.source.Now()); err != nil {
			return err
		}
	}
	return target.QueryRow(ctx, "SELECT count(*) FROM requests WHERE finished_at IS NULL").Scan(&m.Unfinished)
}

// onConnection lends pgx's own connection, which has COPY.
func onConnection(ctx context.Context, pool *sql.DB, use func(*pgx.Conn) error) error {
	conn, err := pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	return conn.Raw(func(driver any) error { return use(driver.(*stdlib.Conn).Conn()) })
}
