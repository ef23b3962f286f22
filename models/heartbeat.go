package models

import (
	"context"
	"errors"
	"time"
)

// On PostgreSQL, each serving process tells that it lives. Silence is measured by the database's clock alone.
const (
	// BeatInterval is how often a process is to call Beat.
	BeatInterval = 2 * time.Second
	// TakeoverAfter is the silence after which a process loses its jobs.
	TakeoverAfter = 15 * time.Second
	// After this silence it loses its transactions. The limit on idle ones is not enough: each that was
	// waiting for a lock would get it and idle in turn, and one that is stuck in sending rows is never idle.
	evictAfter = 8 * time.Second
	// Only a process that has missed no beat for this long judges others. After an outage all have been silent.
	steadyAfter = 5 * time.Second
)

// steady holds if the process $1 has been heard from, with no gap, for $2 seconds.
const steady = `EXISTS (SELECT 1 FROM heartbeats WHERE process = $1
	AND since <= now() - make_interval(secs => $2) AND seen_at >= now() - make_interval(secs => $2))`

// Process is the ID by which other processes know this one.
func (s *Store) Process() string { return s.process }

// Join makes this process one of those that serve. One that has to be alone, because its cloud is a
// simulator inside it, is refused beside any other, as is any other beside it.
func (s *Store) Join(ctx context.Context, alone bool) error {
	if !s.Postgres() {
		return nil
	}
	s.alone = alone
	return s.Exclusively(ctx, func(ctx context.Context) error {
		// One that was killed a moment ago has a fresh heartbeat, but no session.
		var clash bool
		if err := s.pulse.QueryRowContext(ctx, `SELECT EXISTS (
			SELECT 1 FROM heartbeats JOIN pg_stat_activity ON datname = current_database() AND application_name LIKE '% ' || process
			WHERE process <> $1 AND (alone OR $2) AND seen_at >= now() - make_interval(secs => $3)
		)`, s.process, alone, TakeoverAfter.Seconds()).Scan(&clash); err != nil {
			return err
		}
		if clash {
			return errors.New("another process serves this database, and a simulated cloud inside one is out of the other's reach: " +
				"give every replica the same --cloud; `slipway simcloud` runs a simulator that they can share")
		}
		_, err := s.Beat(ctx)
		return err
	})
}

// Beat records that this process is alive, and reports whether another is silent. It is one
// statement, so that a process which freezes in it holds no lock.
func (s *Store) Beat(ctx context.Context) (silence bool, err error) {
	err = sharedClock.follow(func() (now time.Time, err error) {
		err = s.pulse.QueryRowContext(ctx, `
			INSERT INTO heartbeats (process, alone, since, seen_at) VALUES ($1, $2, now(), now())
			ON CONFLICT (process) DO UPDATE SET seen_at = now(),
				since = CASE WHEN heartbeats.seen_at < now() - make_interval(secs => $3) THEN now() ELSE heartbeats.since END
			RETURNING clock_timestamp(), EXISTS (SELECT 1 FROM heartbeats WHERE seen_at < now() - make_interval(secs => $4))`,
			s.process, s.alone, steadyAfter.Seconds(), evictAfter.Seconds()).Scan(&now, &silence)
		return now, err
	})
	return silence, s.diagnose(ctx, err)
}

// Evict ends the transactions of processes that are silent, and forgets those that have long been.
func (s *Store) Evict(ctx context.Context) error {
	const silent = "seen_at < now() - make_interval(secs => $3) AND " + steady
	_, ending := s.pulse.ExecContext(ctx, `
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity JOIN heartbeats ON application_name LIKE '% ' || process
		WHERE datname = current_database() AND usename = session_user AND xact_start IS NOT NULL AND `+silent,
		s.process, steadyAfter.Seconds(), evictAfter.Seconds())
	_, forgetting := s.pulse.ExecContext(ctx, "DELETE FROM heartbeats WHERE "+silent, s.process, steadyAfter.Seconds(), TakeoverAfter.Seconds())
	return s.diagnose(ctx, errors.Join(ending, forgetting))
}

// Resign lets the other processes take over at once whatever this one leaves.
func (s *Store) Resign(ctx context.Context) error {
	_, err := s.pulse.ExecContext(ctx, "DELETE FROM heartbeats WHERE process = $1", s.process)
	return err
}

// Processes returns the IDs of those that may be alive. On SQLite, the file lock proves that no other is.
func (r Reader) Processes() (alive []string, err error) {
	if r.store.Postgres() {
		err = r.db.Table("heartbeats").Where("process <> ?", r.store.process).Pluck("process", &alive).Error
	}
	return append(alive, r.store.process), err
}
