package jobstest

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

const databaseFile = "slipway.db"

// migrated is an SQLite file with all its tables and no rows.
var migrated = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "jobstest")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	ctx := context.Background()
	store, err := models.Open(ctx, models.Options{Dir: dir})
	if err != nil {
		return nil, err
	}
	if _, err = queue.Open(ctx, store); err == nil {
		_, err = store.Pool().ExecContext(ctx, "DELETE FROM installations; DELETE FROM ring_keys") // each copy makes its own
	}
	if err := errors.Join(err, store.Close()); err != nil {
		return nil, err
	}
	return os.ReadFile(filepath.Join(dir, databaseFile)) //nolint:gosec // our own folder
})

// quickStore is storetest.SQLite without the migrations and without waiting for the disk.
func quickStore(tb testing.TB) storetest.Store {
	tb.Helper()
	must := func(err error) {
		tb.Helper()
		if err != nil {
			tb.Fatal(err)
		}
	}
	file, err := migrated()
	must(err)
	clock := new(storetest.Clock)
	options := models.Options{Dir: tb.TempDir(), Now: clock.Now}
	must(os.WriteFile(filepath.Join(options.Dir, databaseFile), file, 0o600))
	store, err := models.Open(tb.Context(), options)
	must(err)
	tb.Cleanup(func() { must(store.Close()) })
	_, err = store.Pool().ExecContext(tb.Context(), "PRAGMA synchronous = OFF")
	must(err)
	return storetest.Store{Store: store, Clock: clock, Options: options}
}
