// Package storetest opens throwaway stores for tests, on a clock that the test steps.
package storetest

import (
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/slipway-portal/slipway/models"
)

// Clock stands still until it is stepped.
type Clock struct{ elapsed atomic.Int64 }

// Now returns the clock's time.
func (c *Clock) Now() time.Time {
	return time.Date(2030, time.January, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// Step moves the clock on.
func (c *Clock) Step(by time.Duration) { c.elapsed.Add(int64(by)) }

// Store is an empty store and its clock.
type Store struct {
	*models.Store
	Clock *Clock
	// Options opens the same database again.
	Options models.Options
}

// SQLite opens a store in a temporary folder.
func SQLite(tb testing.TB) Store {
	tb.Helper()
	return open(tb, models.Options{Dir: tb.TempDir()})
}

// Postgres opens a store in a new PostgreSQL database.
func Postgres(tb testing.TB) Store {
	tb.Helper()
	return open(tb, models.Options{URL: PostgresURL(tb), Dir: tb.TempDir()})
}

// OnBoth runs a test on each database.
func OnBoth(t *testing.T, test func(t *testing.T, store Store)) {
	t.Helper()
	t.Run("sqlite", func(t *testing.T) { test(t, SQLite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, Postgres(t)) })
}

// PostgresURL makes an empty database on the server that SLIPWAY_TEST_POSTGRES names, and drops it
// after the test. Without a server the test is skipped or, in CI, fails.
func PostgresURL(tb testing.TB) string {
	tb.Helper()
	server := os.Getenv("SLIPWAY_TEST_POSTGRES")
	if server == "" {
		const why = "needs PostgreSQL: set SLIPWAY_TEST_POSTGRES to the URL of a server where tests may make databases"
		if os.Getenv("CI") != "" {
			tb.Fatal(why)
		}
		tb.Skip(why)
	}
	address, err := url.Parse(server)
	if err != nil {
		tb.Fatal(err)
	}
	run := func(statement string) {
		conn, err := pgx.Connect(context.Background(), server)
		if err != nil {
			tb.Fatal(err)
		}
		defer conn.Close(context.Background())
		if _, err := conn.Exec(context.Background(), statement); err != nil {
			tb.Fatal(err)
		}
	}
	name := "slipway_test_" + strings.ToLower(rand.Text())
	run("CREATE DATABASE " + name)
	tb.Cleanup(func() { run("DROP DATABASE " + name + " WITH (FORCE)") })
	address.Path = "/" + name
	return address.String()
}

// Team makes a team.
func (s Store) Team(tb testing.TB, name string) (team *models.Team) {
	tb.Helper()
	s.MustWrite(tb, func(tx *models.Tx) (err error) {
		team, err = tx.CreateTeam(models.System, name)
		return err
	})
	return team
}

// MustWrite runs a transaction that has to commit.
func (s Store) MustWrite(tb testing.TB, change func(*models.Tx) error) {
	tb.Helper()
	if err := s.Write(tb.Context(), change); err != nil {
		tb.Fatal(err)
	}
}

func open(tb testing.TB, options models.Options) Store {
	tb.Helper()
	clock := new(Clock)
	options.Now = clock.Now
	store, err := models.Open(tb.Context(), options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if err := store.Close(); err != nil {
			tb.Error(err)
		}
	})
	return Store{store, clock, options}
}
