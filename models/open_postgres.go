package models

import (
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"gorm.io/driver/postgres"
	"gorm.io/gorm"
)

const (
	// Writers and readers have a pool each, so that a flood of changes does not hold up pages.
	postgresConnections = 16
	// PostgreSQL ends a transaction that has been idle for this long: its process is frozen or cut off.
	// No writer waits for anything but the database. A reader holds up only a migration.
	writerIdleLimit = 5 * time.Second
	readerIdleLimit = time.Minute
	// A name is cut at 63 bytes, and the process's ID has to fit.
	longestSessionName = 40
	// A plan is kept until the next ANALYZE, so one that reads all of a small table would go on doing so
	// while a burst fills it. The cost that this gives a scan that cannot be helped would set off the compiler.
	byIndex = "SET enable_seqscan = off; SET jit = off; "
)

func (s *Store) connectPostgres(ctx context.Context) error {
	config, err := pgx.ParseConfig(s.url)
	if err != nil || !strings.HasPrefix(s.url, "postgres") {
		// The parser's error may quote the password.
		return errors.New("--database-url is not a URL such as postgres://user:password@host/slipway; " +
			"write special characters in the password as %XX")
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = 10 * time.Second
	}
	config.DialFunc = (&net.Dialer{Timeout: config.ConnectTimeout, Control: limitSilence}).DialContext
	// By this name, other processes find the sessions of one that has gone silent.
	name := config.RuntimeParams["application_name"]
	if name == "" || len(name) > longestSessionName {
		name = "slipway"
	}
	config.RuntimeParams["application_name"] = name + " " + s.process
	connect := func(idleLimit time.Duration) (*gorm.DB, error) {
		pool := stdlib.OpenDB(*config, inEachSession(byIndex+limitIdling(config, idleLimit)))
		return s.adopt(pool, postgres.New(postgres.Config{Conn: pool}), postgresConnections)
	}
	if s.writer, err = connect(writerIdleLimit); err != nil {
		return err
	}
	if s.reader, err = connect(readerIdleLimit); err != nil {
		return err
	}
	// A beat waits neither for a pool that is full of blocked transactions, nor for the disk.
	s.pulse = stdlib.OpenDB(*config, inEachSession("SET synchronous_commit = off"))
	s.pulse.SetMaxOpenConns(1)
	s.closers = append(s.closers, s.pulse)
	return s.diagnose(ctx, sharedClock.follow(func() (now time.Time, err error) {
		err = s.pulse.QueryRowContext(ctx, "SELECT clock_timestamp()").Scan(&now)
		return now, err
	}))
}

// limitIdling yields to a limit in the URL.
func limitIdling(config *pgx.ConnConfig, limit time.Duration) string {
	const setting = "idle_in_transaction_session_timeout"
	if config.RuntimeParams[setting] != "" {
		return ""
	}
	return fmt.Sprintf("SET %s = %d", setting, limit.Milliseconds())
}

// inEachSession is in place of start-up parameters, which a pooler may refuse.
func inEachSession(statement string) stdlib.OptionOpenDB {
	return stdlib.OptionAfterConnect(func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, statement)
		return err
	})
}
