package models_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestChangesThatWaitTogetherShareACommitAndFailAlone(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		const changes = 90
		team, refusal := store.Team(t, "busy"), errors.New("refused")
		_, err := store.Pool().ExecContext(t.Context(), "CREATE TABLE marks (n INTEGER PRIMARY KEY)")
		if err != nil {
			t.Fatal(err)
		}
		var want []int
		var writers, started sync.WaitGroup
		before := store.Writes()
		started.Add(changes)
		for n := range changes {
			if n%4 == 0 {
				want = append(want, n)
			}
			writers.Go(func() {
				defer func() { _ = recover() }()
				started.Done()
				err := store.WriteTeam(t.Context(), team.ID, func(tx *models.Tx) error {
					started.Wait()
					runtime.Gosched()
					tx.Emit(models.Event{Type: "marked", TeamID: team.ID, Resource: "mark", Message: fmt.Sprint(n)})
					_, err := tx.SQL().ExecContext(t.Context(), "INSERT INTO marks VALUES ($1)", n)
					switch n % 4 {
					case 1:
						return refusal
					case 2:
						_, err = tx.SQL().ExecContext(t.Context(), "INSERT INTO marks VALUES ($1)", n)
					case 3:
						panic("a bug")
					}
					return err
				})
				if (err == nil) != (n%4 == 0) || errors.Is(err, refusal) != (n%4 == 1) {
					t.Errorf("change %d ended in %v", n, err)
				}
			})
		}
		writers.Wait()

		var count, strays int
		if err := store.Pool().QueryRowContext(t.Context(), "SELECT count(*), sum(n % 4) FROM marks").Scan(&count, &strays); err != nil || count != len(want) || strays != 0 {
			t.Errorf("%d rows are stored, with remainders of %d: %v", count, strays, err)
		}
		events, _, err := store.Read(t.Context()).Events(models.EventFilter{TeamIDs: []string{team.ID}, Resource: "mark"})
		stray := slices.ContainsFunc(want, func(n int) bool {
			return !slices.ContainsFunc(events, func(e models.Event) bool { return e.Message == fmt.Sprint(n) })
		})
		if err != nil || stray || len(events) != len(want) {
			t.Errorf("the events are %v: %v", events, err)
		}
		if transactions := store.Writes() - before; transactions >= changes {
			t.Errorf("%d changes took %d transactions", changes, transactions)
		}
	})
}

func TestAFailedAttemptLeavesNothingForAfterTheCommit(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		var called []string
		store.MustWrite(t, func(tx *models.Tx) error {
			for _, outcome := range []error{nil, errors.New("refused"), nil} {
				err := tx.Attempt(func() error {
					tx.AfterCommit(func() { called = append(called, fmt.Sprint(outcome)) })
					return outcome
				})
				if !errors.Is(err, outcome) {
					t.Errorf("got %v, want %v", err, outcome)
				}
			}
			return nil
		})
		if !slices.Equal(called, []string{"<nil>", "<nil>"}) {
			t.Errorf("called back for %q, want only the two that succeeded", called)
		}
	})
}

func TestAFloodOfChangesHasOnePlaceInTheLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store, background := storetest.SQLite(t), models.InBackground(t.Context())
		var order strings.Builder
		var writers sync.WaitGroup
		release := make(chan struct{})
		write := func(ctx context.Context, teamID, mark string) {
			writers.Go(func() {
				if err := store.WriteTeam(ctx, teamID, func(*models.Tx) error {
					<-release
					_, err := order.WriteString(mark)
					return err
				}); err != nil {
					t.Error(err)
				}
			})
			synctest.Wait()
		}
		for range 6 {
			write(background, "red", ".")
		}
		write(t.Context(), "red", "P")
		write(background, "blue", "B")
		close(release)
		if writers.Wait(); order.String() != "..PB...." {
			t.Errorf("a person's change and another team's came in the order %s", &order)
		}
	})
}
