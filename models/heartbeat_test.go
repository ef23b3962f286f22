package models_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

// replica opens the store's database once more, with these parameters added to its URL.
func replica(t *testing.T, of storetest.Store, parameters string) *models.Store {
	t.Helper()
	options := of.Options
	if !strings.Contains(options.URL, "?") {
		options.URL += "?"
	}
	options.URL += "&" + parameters
	store, err := models.Open(t.Context(), options)
	succeed(t, err)
	t.Cleanup(func() { _ = store.Close() }) // the test may have
	return store
}

func succeed(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// freeze leaves a process in a transaction that holds the team's row, until it is woken.
func freeze(t *testing.T, store *models.Store, team *models.Team) (wake func() error) {
	t.Helper()
	frozen, woken, ended := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	go func() {
		ended <- store.WriteTeam(t.Context(), team.ID, func(tx *models.Tx) error {
			close(frozen)
			<-woken
			tx.Emit(models.Event{Type: "stale", TeamID: team.ID})
			return nil
		})
	}()
	<-frozen
	wake = sync.OnceValue(func() error {
		close(woken)
		return <-ended
	})
	t.Cleanup(func() { _ = wake() })
	return wake
}

func TestASilentProcessIsJudgedOnlyByOneThatHasBeenHeard(t *testing.T) {
	judge := storetest.Postgres(t)
	team, silent := judge.Team(t, "shared"), replica(t, judge, "idle_in_transaction_session_timeout=0")
	succeed(t, judge.Join(t.Context(), false), silent.Join(t.Context(), false))
	wake := freeze(t, silent, team)
	// pass lets that many seconds go by in the database, and then has the judge beat.
	pass := func(seconds int) (alive bool) {
		t.Helper()
		_, err := judge.Pool().ExecContext(t.Context(),
			"UPDATE heartbeats SET since = since - make_interval(secs => $1), seen_at = seen_at - make_interval(secs => $1)", seconds)
		silence, beatErr := judge.Beat(t.Context())
		if silence {
			succeed(t, judge.Evict(t.Context()))
		}
		processes, readErr := judge.Read(t.Context()).Processes()
		succeed(t, err, beatErr, readErr)
		return slices.Contains(processes, silent.Process())
	}
	if !pass(600) || !pass(2) {
		t.Fatal("a process was given up although the database had only just come back")
	}
	judge.Clock.Step(-time.Hour) // no process's own clock has a say
	if pass(2); pass(2) {
		t.Fatal("a silent process still counts as alive")
	}
	succeed(t, judge.WriteTeam(t.Context(), team.ID, func(*models.Tx) error { return nil }))
	if err := wake(); models.Public(err) == nil {
		t.Errorf("the evicted transaction ended in %v, want an outage", err)
	}
}

func TestAFrozenProcessLosesItsLocks(t *testing.T) {
	store := storetest.Postgres(t)
	var limit string
	if err := store.Pool().QueryRowContext(t.Context(), "SHOW idle_in_transaction_session_timeout").Scan(&limit); err != nil || limit != "5s" {
		t.Errorf("a writer may idle for %q: %v", limit, err)
	}
	const impatient = "idle_in_transaction_session_timeout=1500"
	team, other := store.Team(t, "shared"), replica(t, store, impatient)
	// The start lock is held all the while, for longer than the limit, by a process that is not frozen.
	succeed(t, other.Exclusively(t.Context(), func(ctx context.Context) error {
		wake := freeze(t, other, team)
		succeed(t, store.WriteTeam(ctx, team.ID, func(*models.Tx) error { return nil }))
		if err := wake(); models.Public(err) == nil {
			t.Errorf("the frozen transaction ended in %v, want an outage", err)
		}
		return nil
	}))

	err := other.Exclusively(t.Context(), func(ctx context.Context) error {
		_, err := store.Pool().ExecContext(t.Context(), `SELECT pg_terminate_backend(pid) FROM pg_locks
			WHERE locktype = 'advisory' AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`)
		succeed(t, err)
		<-ctx.Done()
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "start lock was lost") {
		t.Errorf("work that lost the start lock ended in %v", err)
	}
}

func TestAnEmbeddedSimulatorServesAlone(t *testing.T) {
	first := storetest.Postgres(t)
	second := replica(t, first, "application_name=second")
	for _, alone := range [][2]bool{{true, true}, {true, false}, {false, true}} {
		succeed(t, first.Join(t.Context(), alone[0]))
		if err := second.Join(t.Context(), alone[1]); err == nil || !strings.Contains(err.Error(), "slipway simcloud") {
			t.Errorf("with simulators in %v, the second got %v", alone, err)
		}
		succeed(t, first.Resign(t.Context()))
	}
	// As one that was killed leaves it.
	_, err := first.Pool().ExecContext(t.Context(), "INSERT INTO heartbeats VALUES ('killed', TRUE, now(), now())")
	succeed(t, err, second.Join(t.Context(), true))
}

func TestAJobThatLostItsChoreWritesNothing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		key := models.ChoreKey{Task: models.TaskSweep}
		store.MustWrite(t, func(tx *models.Tx) error { tx.WantChore(key, tx.Now); return nil })
		store.MustWrite(t, func(tx *models.Tx) error { return tx.ClaimChore(key, 2) })
		for jobID, want := range map[int64]error{1: models.ErrChoreLost, 2: nil} {
			var ran bool
			err := store.Write(models.AsChore(t.Context(), key, jobID), func(*models.Tx) error { ran = true; return nil })
			if !errors.Is(err, want) || ran != (want == nil) {
				t.Errorf("job %d: ran is %v, and the error %v", jobID, ran, err)
			}
		}
	})
}
