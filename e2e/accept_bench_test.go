package e2e

import (
	"database/sql"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// BenchmarkAcceptsAgainstBareCommits compares how many requests for a server 50 clients get accepted
// in a second with how many one-row commits they get from the same database. While the cloud is
// healthy, the work on each request shares the database and the CPU.
func BenchmarkAcceptsAgainstBareCommits(b *testing.B) {
	onBothDatabases(b, func(b *testing.B, database func() string) {
		accepts := func(cloud string) float64 {
			l := startLoaded(b, simcloud.Options{}, "--database-url", database())
			defer l.signal(syscall.SIGKILL)
			if cloud == "hanging" {
				l.sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
			}
			go l.profile("cpu", cloud)
			return perSecond(20*time.Second, l.ask)
		}
		for b.Loop() {
			bare := bareCommits(b, database())
			reportRatio(b, "per-s", "hanging", accepts("hanging"), "bare", bare)
			reportRatio(b, "per-s", "healthy", accepts("healthy"), "bare", bare)
		}
	})
}

// bareCommits opens the database as the portal opens it for writing.
func bareCommits(b *testing.B, url string) float64 {
	b.Helper()
	driver, connections := "pgx", 16
	if url == "" {
		driver, connections, url = "sqlite3", 1, filepath.Join(b.TempDir(), "bare.db")+"?_journal_mode=WAL&_synchronous=FULL&_stmt_cache_size=8"
	}
	db, err := sql.Open(driver, url)
	must(b, err)
	defer db.Close()
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	_, err = db.ExecContext(b.Context(), "CREATE TABLE bare (note TEXT)")
	must(b, err)
	return perSecond(5*time.Second, func() {
		if _, err := db.ExecContext(b.Context(), "INSERT INTO bare VALUES ('one row')"); err != nil {
			b.Error(err)
		}
	})
}

func perSecond(span time.Duration, do func()) float64 {
	var done atomic.Int64
	began := time.Now()
	together(50, func(int) {
		for ; time.Since(began) < span; done.Add(1) {
			do()
		}
	})
	return float64(done.Load()) / time.Since(began).Seconds()
}
