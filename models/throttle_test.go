package models_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/storetest"
)

func tryPassword(t *testing.T, store storetest.Store, name, password, address string) error {
	t.Helper()
	_, err := store.SignInWithPassword(t.Context(), models.Login{Name: name, Password: password, Address: address})
	return err
}

func TestGuessesSentTogetherAllCount(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		register(t, store, store.Team(t, "red"), "ann")
		var checked atomic.Int32
		var all sync.WaitGroup
		for i := range 20 {
			all.Go(func() {
				// One machine, with a new IPv6 address each time.
				err := tryPassword(t, store, "ann", "wrong", fmt.Sprintf("2001:db8::%d", i+1))
				if models.CodeOf(err) == models.CodeUnauthorized {
					checked.Add(1)
				} else {
					wantOutcome(t, "one too many", err, models.CodeRateLimited)
				}
			})
		}
		all.Wait()
		if checked.Load() != 5 {
			t.Errorf("%d guesses were checked, want 5", checked.Load())
		}

		store.Clock.Step(15 * time.Second)
		err := tryPassword(t, store, "ann", goodPassword, "2001:db8::1")
		if throttled, ok := errors.AsType[*models.ThrottledError](err); !ok || throttled.RetryAfter != 45 {
			t.Errorf("the right password gets %v, want a wait of 45 s", err)
		}
		wantOutcome(t, "from elsewhere", tryPassword(t, store, "ann", goodPassword, "203.0.113.9"), "")
		store.Clock.Step(45 * time.Second)
		for range 3 {
			wantOutcome(t, "after the wait, at no cost", tryPassword(t, store, "ann", goodPassword, "2001:db8::1"), "")
		}
	})
}

func TestManyStrangersDoNotLockAPersonOut(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		register(t, store, store.Team(t, "red"), "ann")
		for i := range 15 {
			wantOutcome(t, "a guess", tryPassword(t, store, "ann", "wrong", fmt.Sprint("198.51.100.", i)), models.CodeUnauthorized)
		}
		wantOutcome(t, "a new address", tryPassword(t, store, "ann", goodPassword, "203.0.113.9"), models.CodeRateLimited)
		wantOutcome(t, "her last address", tryPassword(t, store, "ann", goodPassword, "192.0.2.1"), "")
		store.Clock.Step(30 * time.Second)
		wantOutcome(t, "a new address, soon", tryPassword(t, store, "ann", goodPassword, "203.0.113.9"), "")
	})
}

func TestOneAddressCannotTryEveryName(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		for i := range 30 {
			wantOutcome(t, "a guess", tryPassword(t, store, fmt.Sprint("user", i), "wrong", "198.51.100.7"), models.CodeUnauthorized)
		}
		wantOutcome(t, "one more", tryPassword(t, store, "ann", "wrong", "198.51.100.7"), models.CodeRateLimited)

		store.Clock.Step(time.Hour)
		wantOutcome(t, "later", tryPassword(t, store, "ann", "wrong", "203.0.113.9"), models.CodeUnauthorized)
		if left := store.Dump(t, "throttles"); strings.Contains(left, "198.51.100.7") {
			t.Errorf("cleared debts are kept:\n%s", left)
		}
	})
}
