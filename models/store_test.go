package models_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestASecondProcessOnOneFolderIsRefused(t *testing.T) {
	store := storetest.SQLite(t)
	if _, err := models.Open(t.Context(), store.Options); err == nil || !strings.Contains(err.Error(), "another Slipway process is using") {
		t.Fatalf("err = %v", err)
	}
	guest, err := models.Open(t.Context(), models.Options{Dir: store.Options.Dir, Guest: true})
	if err != nil {
		t.Fatal(err)
	}
	if guest.Installation() != store.Installation() {
		t.Errorf("a guest sees the installation %q, not %q", guest.Installation(), store.Installation())
	}
	if err := guest.Close(); err != nil {
		t.Error(err)
	}
}

func TestTheDataFolderIsItsOwnersAlone(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "a new? folder#1")
	store, err := models.Open(t.Context(), models.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{".", "slipway.db", "slipway.db-wal"} {
		if info, err := os.Stat(filepath.Join(dir, name)); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}
	if err := store.Close(); err != nil {
		t.Error(err)
	}
}

func TestADatabaseOfANewerReleaseIsRefused(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		if _, err := store.Pool().ExecContext(t.Context(), "INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, true)"); err != nil {
			t.Fatal(err)
		}
		store.Options.Guest = true
		if _, err := models.Open(t.Context(), store.Options); err == nil || !strings.Contains(err.Error(), "newer release") {
			t.Errorf("err = %v", err)
		}
	})
}

func TestAShortCommandLeavesAnOlderReleasesDatabaseAlone(t *testing.T) {
	store := storetest.SQLite(t)
	if _, err := store.Pool().ExecContext(t.Context(), "DELETE FROM goose_db_version WHERE version_id > 3"); err != nil {
		t.Fatal(err)
	}
	store.Options.Guest = true
	if _, err := models.Open(t.Context(), store.Options); err == nil || !strings.Contains(err.Error(), "older release") {
		t.Errorf("err = %v", err)
	}
}

func TestABadDatabaseURLIsNotQuoted(t *testing.T) {
	_, err := models.Open(t.Context(), models.Options{URL: "postgres://slipway:hunter2%@127.0.0.1/slipway"})
	if err == nil || strings.Contains(err.Error(), "hunter2") || !strings.Contains(err.Error(), "--database-url") {
		t.Errorf("err = %v", err)
	}
}

func TestProcessesThatStartTogetherShareOneInstallation(t *testing.T) {
	url, dir := storetest.PostgresURL(t), t.TempDir()
	installations := make([]string, 3)
	var starts sync.WaitGroup
	for i := range installations {
		starts.Go(func() {
			store, err := models.Open(t.Context(), models.Options{URL: url, Dir: dir})
			if err == nil {
				installations[i], err = store.Installation(), store.Close()
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	starts.Wait()
	if installations[0] == "" || installations[1] != installations[0] || installations[2] != installations[0] {
		t.Errorf("installations = %q", installations)
	}
}

func TestAFailedTransactionLeavesNoRowAndNoEvent(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		committed, broken := store.Committed(), errors.New("broken")
		err := store.Write(t.Context(), func(tx *models.Tx) error {
			_, err := tx.CreateTeam(models.System, "lab")
			return errors.Join(err, broken)
		})
		db := store.Read(t.Context())
		_, missing := db.Team(models.System, "lab", models.Viewer)
		if seq, _ := db.LastSeq(); !errors.Is(err, broken) || models.CodeOf(missing) != models.CodeNotFound || seq != 0 {
			t.Errorf("err = %v, lookup = %v, last event = %d", err, missing, seq)
		}
		select {
		case <-committed:
			t.Error("a commit was announced")
		default:
		}
	})
}

func TestAReaderThatFollowsEventsSkipsNone(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const writers, each = 8, 40
		var writing sync.WaitGroup
		for range writers {
			writing.Go(func() {
				for range each {
					if err := store.Write(t.Context(), func(tx *models.Tx) error { tx.Emit(models.Event{Type: "test"}); return nil }); err != nil {
						t.Error(err)
					}
				}
			})
		}
		done := make(chan struct{})
		go func() { writing.Wait(); close(done) }()
		var after int64
		seen := 0
		for last := false; !last; {
			select {
			case <-done:
				last = true
			default:
			}
			events, _, err := store.Read(t.Context()).Events(models.EventFilter{AllTeams: true, After: after, Limit: models.MaxLimit})
			if err != nil {
				t.Fatal(err)
			}
			for _, event := range events {
				seen, after = seen+1, event.Seq
			}
		}
		if seen != writers*each {
			t.Errorf("saw %d events of %d", seen, writers*each)
		}
	})
}

func TestAnIdempotencyKeyHoldsForOneCallerAndOneDay(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		runs := 0
		call := func(caller, digest string) (subject string, err error) {
			err = store.Write(t.Context(), func(tx *models.Tx) error {
				subject, _, err = tx.Once(models.Actor{ID: caller}, models.Idempotency{Key: "k", Digest: digest}, func() (string, error) {
					runs++
					return fmt.Sprint("run ", runs), nil
				})
				return err
			})
			return subject, err
		}
		want := func(caller, digest, subject string) {
			t.Helper()
			if got, err := call(caller, digest); got != subject || err != nil {
				t.Errorf("%s, %s: got %q, %v; want %q", caller, digest, got, err, subject)
			}
		}
		want("a", "body", "run 1")
		store.Clock.Step(23 * time.Hour)
		want("a", "body", "run 1")
		want("b", "body", "run 2")
		if _, err := call("a", "other body"); models.CodeOf(err) != models.CodeInvalid {
			t.Errorf("the same key with another body: %v", err)
		}
		store.Clock.Step(2 * time.Hour)
		want("a", "other body", "run 3")
	})
}

func TestAChoreThatIsWantedWhileItRunsComesRoundAgain(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		key := models.ChoreKey{Task: models.TaskPoll, Cloud: "c", Region: "r", Service: "compute"}
		wantDue := func(count int) {
			t.Helper()
			if due, err := models.Due[models.Chore](store.Read(t.Context()), store.Now()); len(due) != count || err != nil {
				t.Fatalf("%d chores are due (%v), want %d", len(due), err, count)
			}
		}
		want := func(in time.Duration) {
			store.MustWrite(t, func(tx *models.Tx) error { tx.WantChore(key, tx.Now.Add(in)); return nil })
		}
		want(time.Second)
		want(time.Hour)
		wantDue(0)
		store.Clock.Step(time.Second)
		wantDue(1)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.ClaimChore(key, 7) })
		want(0)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.FinishChore(key, 8) })
		wantDue(0)
		store.MustWrite(t, func(tx *models.Tx) error { return tx.FinishChore(key, 7) })
		wantDue(1)
	})
}
