// Package models holds Slipway's records, the queries on them and their state changes, on SQLite
// or PostgreSQL.
//
// Queries are methods of [Reader] and changes are methods of [Tx]. Never read through the Store
// inside a transaction: a Tx is a Reader too.
package models

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/keyring"
)

// Store is the database.
type Store struct {
	writer, reader *gorm.DB
	pool, pulse    *sql.DB
	url            string
	closers        []io.Closer
	clock          func() time.Time
	installation   string
	observer       Observer
	process        string
	alone          bool
	ring           *keyring.Ring
	regions        sync.Map // cloud name → cachedRegions
	paces          sync.Map // paceKey → cachedPace
	sieves         sync.Map // table → sieves
	outage         atomic.Pointer[Outage]
	mailing        atomic.Bool
	writes         atomic.Uint64
	emitted        atomic.Uint64
	lines          sync.Map // team ID, or "" for all → *line

	mu        sync.Mutex
	committed chan struct{}
}

// Reader runs queries.
type Reader struct {
	db    *gorm.DB
	store *Store
}

// Tx is a write transaction.
type Tx struct {
	Reader
	// Now is when the transaction got its turn.
	Now    time.Time
	events []Event
	chores map[ChoreKey]time.Time
	after  []func()
}

// Read returns a Reader whose queries end with ctx.
func (s *Store) Read(ctx context.Context) Reader {
	return Reader{db: s.reader.WithContext(s.withSealer(ctx)), store: s}
}

// Snapshot runs queries that all see the database at one moment.
func (s *Store) Snapshot(ctx context.Context, read func(Reader) error) error {
	return s.diagnose(ctx, s.reader.WithContext(s.withSealer(ctx)).Transaction(func(db *gorm.DB) error {
		return read(Reader{db: db, store: s})
	}, &sql.TxOptions{Isolation: sql.LevelRepeatableRead, ReadOnly: true}))
}

// SQL is the underlying transaction, for enqueueing jobs in it.
func (tx *Tx) SQL() *sql.Tx {
	return tx.db.Statement.ConnPool.(*sql.Tx)
}

// Pool is the connections that write, which the job pool shares.
func (s *Store) Pool() *sql.DB { return s.pool }

// URL is that of the PostgreSQL database, password included, or empty on SQLite.
func (s *Store) URL() string { return s.url }

// Postgres reports whether the database is PostgreSQL, which other processes may share.
func (s *Store) Postgres() bool { return s.url != "" }

// Installation is the ID that this database puts in its markers.
func (s *Store) Installation() string { return s.installation }

// Now reads the clock, as precisely as both databases store it. It is in UTC because SQLite
// compares times as text.
func (s *Store) Now() time.Time { return s.clock().UTC().Truncate(time.Microsecond) }

// Time reads the store's clock.
func (r Reader) Time() time.Time { return r.store.Now() }

// Close disconnects, and frees the data folder.
func (s *Store) Close() error {
	var errs []error
	for _, closer := range slices.Backward(s.closers) {
		errs = append(errs, closer.Close())
	}
	return errors.Join(errs...)
}
