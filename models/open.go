package models

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"gorm.io/driver/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"github.com/slipway-portal/slipway/migrations"
	"github.com/slipway-portal/slipway/models/keyring"
)

const (
	sqliteFile    = "slipway.db"
	sqliteReaders = 8
	rowsPerInsert = 200
)

var errClaimed = errors.New("another Slipway process is using")

// Options says where the store is.
type Options struct {
	// Dir holds the SQLite file, unless URL is set.
	Dir string
	// KeyRing is the folder of the keys that seal secrets; by default, "keys" in Dir.
	KeyRing string
	// URL is that of a PostgreSQL database.
	URL string
	// Guest opens an existing SQLite file beside the process that may be serving it, for a short command.
	// It upgrades no schema, and neither makes nor checks the key ring.
	Guest bool
	// AsItIs leaves the schema alone, so that a newer release can back up what an older one serves.
	AsItIs bool
	// Now is the clock; nil is the real one, which on PostgreSQL is the database server's.
	Now func() time.Time
}

// Open connects to the database and migrates it.
func Open(ctx context.Context, options Options) (*Store, error) {
	return open(ctx, options, func(s *Store) error { return s.prepare(ctx, options) })
}

func open(ctx context.Context, options Options, prepare func(*Store) error) (*Store, error) {
	s := &Store{clock: options.Now, url: options.URL, process: strings.ToLower(rand.Text()[:16]), committed: make(chan struct{})}
	if s.clock == nil {
		s.clock = sharedClock.now
	}
	ringDir, err := filepath.Abs(cmp.Or(options.KeyRing, filepath.Join(options.Dir, "keys")))
	if err != nil {
		return nil, err
	}
	s.ring = keyring.New(ringDir)
	if s.Postgres() {
		err = s.connectPostgres(ctx)
	} else {
		err = s.connectSQLite(options)
	}
	if err == nil {
		err = prepare(s)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the database: %w", err), s.Close())
	}
	return s, nil
}

func (s *Store) connectSQLite(options Options) error {
	path, err := filepath.Abs(filepath.Join(options.Dir, sqliteFile))
	if err != nil {
		return err
	}
	if !options.Guest {
		err = s.claim(path)
	} else if _, err = os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("there is none in %s: give the --data or --database-url that the portal runs with", filepath.Dir(path))
	}
	if err := cmp.Or(err, refuseIfMoved(filepath.Dir(path))); err != nil {
		return err
	}
	open := func(settings string, connections int) (*gorm.DB, error) {
		dsn := url.URL{Scheme: "file", Path: path, RawQuery: "_busy_timeout=5000&_stmt_cache_size=256&" + settings}
		pool, err := sql.Open(sqlite.DriverName, dsn.String())
		if err != nil {
			return nil, err
		}
		return s.adopt(pool, sqlite.New(sqlite.Config{Conn: pool}), connections)
	}
	// With a single writer, transactions queue in the pool and never meet a lock error.
	if s.writer, err = open("_journal_mode=WAL&_synchronous=FULL&_foreign_keys=on&_secure_delete=on&_txlock=immediate&_cache_size=-16000", 1); err != nil {
		return err
	}
	if s.reader, err = open("_query_only=true", sqliteReaders); err != nil {
		return err
	}
	// Otherwise what a savepoint would undo is written to a file.
	return s.writer.Exec("PRAGMA temp_store = MEMORY").Error
}

// claim locks the data folder, and makes it and the database file if need be, for their owner only.
func (s *Store) claim(path string) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(dir, "slipway.lock"))
	if locked, err := lock.TryLock(); err != nil {
		return err
	} else if !locked {
		return fmt.Errorf("%w %s: stop it, give this one its own --data, "+
			"or run both on PostgreSQL with --database-url", errClaimed, dir)
	}
	s.closers = append(s.closers, lock)
	// SQLite would make the file, and with it its journal, world-readable.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600) //nolint:gosec // the operator's own path
	if err != nil {
		return err
	}
	return file.Close()
}

func (s *Store) adopt(pool *sql.DB, dialect gorm.Dialector, connections int) (*gorm.DB, error) {
	s.closers = append(s.closers, pool)
	if s.pool == nil {
		s.pool = pool
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	db, err := gorm.Open(dialect, &gorm.Config{
		Logger:                 logger.Discard, // it would log values, secrets among them
		NowFunc:                s.Now,
		CreateBatchSize:        rowsPerInsert,
		SkipDefaultTransaction: true,
		DisableAutomaticPing:   true,
	})
	if err != nil {
		return nil, err
	}
	if err := registerSealing(db); err != nil {
		return nil, err
	}
	// A Reader's queries have no one way out, as a transaction has.
	diagnose := func(db *gorm.DB) { db.Error = s.diagnose(db.Statement.Context, db.Error) }
	return db, errors.Join(db.Callback().Query().Register("diagnose", diagnose), db.Callback().Row().Register("diagnose", diagnose))
}

func (s *Store) prepare(ctx context.Context, options Options) error {
	if options.AsItIs {
		if err := s.reader.WithContext(ctx).Raw("SELECT id FROM installations").Scan(&s.installation).Error; err != nil {
			return fmt.Errorf("no portal has run on it: %w", err)
		}
		return nil
	}
	return s.Exclusively(ctx, func(ctx context.Context) error {
		if err := s.migrate(ctx, options.Guest); err != nil || options.Guest {
			return err
		}
		if err := s.Write(ctx, (*Tx).openRing); err != nil {
			return err
		}
		return s.catchUp(ctx)
	})
}

func (s *Store) migrate(ctx context.Context, guest bool) error {
	dialect, up := migrations.SQLite, migrations.Up
	if s.Postgres() {
		dialect = migrations.PostgreSQL
	}
	if guest {
		up = migrations.UpIfEmpty
	}
	if err := up(ctx, s.pool, dialect); err != nil {
		return err
	}
	return s.Write(ctx, func(tx *Tx) error {
		if err := tx.db.Raw("SELECT id FROM installations").Scan(&s.installation).Error; err != nil || s.installation != "" {
			return err
		}
		s.installation = strings.ToLower(rand.Text()[:12])
		return tx.db.Exec("INSERT INTO installations (id) VALUES (?)", s.installation).Error
	})
}
