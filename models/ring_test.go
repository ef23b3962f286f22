package models_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/keyring"
	"github.com/slipway-portal/slipway/models/storetest"
)

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func errorSays(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want %q", err, want)
	}
}

func ringOf(t *testing.T, store *models.Store) *models.RingStatus {
	t.Helper()
	status, err := store.Read(t.Context()).RingStatus(0)
	noError(t, err)
	return status
}

// wantRing takes each key's role and the count of what it seals.
func wantRing(t *testing.T, store *models.Store, want string) {
	t.Helper()
	var got []string
	for _, key := range ringOf(t, store).Keys {
		got = append(got, fmt.Sprint(key.Role, " ", key.Sealed))
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("the ring is %q, want %q", got, want)
	}
}

// beside opens the database as another process would; an empty ring is the same folder.
func beside(t *testing.T, store storetest.Store, ring string) *models.Store {
	t.Helper()
	options := store.Options
	options.Guest, options.KeyRing = true, ring
	guest, err := models.Open(t.Context(), options)
	noError(t, err)
	t.Cleanup(func() { noError(t, guest.Close()) })
	return guest
}

func copyOfRing(t *testing.T, store *models.Store) string {
	t.Helper()
	dir := t.TempDir()
	noError(t, os.CopyFS(dir, os.DirFS(ringOf(t, store).Dir)))
	return dir
}

func rotateRing(t *testing.T, store *models.Store) error {
	t.Helper()
	return store.Write(t.Context(), func(tx *models.Tx) error { return tx.RotateKeys("ada") })
}

func resealAndDrop(t *testing.T, store *models.Store, most int) models.Resealing {
	t.Helper()
	round, err := store.Reseal(t.Context(), most)
	noError(t, err)
	noError(t, store.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.DropKeys(); return err }))
	return round
}

func TestAKeyIsDroppedOnlyWithItsLastRow(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		var s sealedServer
		for range 60 {
			s = storeSealedServer(t, store, team, storedSecret)
		}
		holder, err := store.HoldRing(t.Context())
		noError(t, err)
		noError(t, rotateRing(t, beside(t, store, "")))
		storeSealedServer(t, store, team, storedSecret)
		wantRing(t, store.Store, "staged 0, primary 7, secondary 420")
		if !resealAndDrop(t, store.Store, 1).More {
			t.Error("one batch did it all")
		}
		wantRing(t, store.Store, "staged 0, primary 57, secondary 370")
		s.mustRead(t, store.Store, storedSecret)

		resealAndDrop(t, beside(t, store, ""), 1000)
		wantRing(t, store.Store, "staged 0, primary 427")
		noError(t, holder.Report(t.Context()))
		if files, _ := os.ReadDir(holder.Dir); len(files) != 2 {
			t.Errorf("the folder holds %v", files)
		}
		s.mustRead(t, beside(t, store, ""), storedSecret)
	})
}

func TestAValueThatDoesNotOpenKeepsItsKeyAndHoldsUpNoOther(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		team := store.Team(t, "red")
		for range 60 {
			storeSealedServer(t, store, team, storedSecret)
		}
		_, err := store.Pool().ExecContext(t.Context(), "UPDATE objects SET secret = params")
		noError(t, err)
		storeSealedServer(t, store, team, storedSecret)
		noError(t, rotateRing(t, store.Store))
		if round := resealAndDrop(t, store.Store, 1000); len(round.Faults) != 60 || !errors.Is(round.Faults[0], keyring.ErrForged) {
			t.Errorf("got %+v", round)
		}
		wantRing(t, store.Store, "staged 0, primary 367, secondary 60")
	})
}
