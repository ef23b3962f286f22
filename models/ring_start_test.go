package models_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/keyring"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestAStartTellsWhatIsWrongWithTheRing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
		old := copyOfRing(t, store.Store)
		noError(t, rotateRing(t, store.Store))
		noError(t, rotateRing(t, store.Store))
		keys := ringOf(t, store.Store).Keys
		needed := keys[slices.IndexFunc(keys, func(key models.KeyStatus) bool { return key.Sealed > 0 })]
		damaged, incomplete, unstaged := copyOfRing(t, store.Store), copyOfRing(t, store.Store), copyOfRing(t, store.Store)
		noError(t, os.WriteFile(filepath.Join(damaged, keyring.FileName(keys[1].ID)), []byte("half"), 0o600))
		noError(t, keyring.New(incomplete).Remove(needed.ID))
		noError(t, keyring.New(unstaged).Remove(keys[0].ID))
		stranger := ringOf(t, storetest.SQLite(t).Store).Dir

		options := store.Options
		if !store.Postgres() {
			options.Dir = t.TempDir()
			noError(t, store.CopySQLite(t.Context(), filepath.Join(options.Dir, "slipway.db")))
		}
		nowhere := filepath.Join(t.TempDir(), "keys")
		for ring, want := range map[string]string{
			nowhere: "is missing", stranger: "is the wrong one", old: "out of date", damaged: "is damaged", incomplete: "lacks " + needed.ID,
		} {
			options.KeyRing = ring
			_, err := models.Open(t.Context(), options)
			errorSays(t, err, want)
		}
		if _, err := os.Stat(nowhere); err == nil {
			t.Error("a refused start made a ring")
		}
		options.KeyRing = unstaged
		started, err := models.Open(t.Context(), options)
		noError(t, err)
		defer started.Close()
		noError(t, started.Write(t.Context(), func(tx *models.Tx) error { return tx.RestageKey("ada") }))
		noError(t, rotateRing(t, started))
	})
}

func TestALostRingIsReplacedOnlyIfItSealedNothing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		initRing := func(s *models.Store) error {
			return s.Write(t.Context(), func(tx *models.Tx) error { return tx.InitRing("ada") })
		}
		errorSays(t, initRing(store.Store), "has a key ring already")
		fresh := beside(t, store, t.TempDir())
		errorSays(t, ringOf(t, fresh).Fault, "slipway keys init")
		holder, err := store.HoldRing(t.Context())
		noError(t, err)
		errorSays(t, initRing(fresh), "a portal is serving")
		noError(t, holder.Leave(t.Context()))
		noError(t, initRing(fresh))

		team := store.Team(t, "red")
		noError(t, fresh.Write(t.Context(), func(tx *models.Tx) error { _, err := addSealedServer(tx, team, storedSecret); return err }))
		errorSays(t, initRing(store.Store), "could not open them")
		errorSays(t, store.Write(t.Context(), func(tx *models.Tx) error { _, err := addSealedServer(tx, team, storedSecret); return err }), "cannot read the key")
	})
}

func TestABackupHasItsKeysWhateverOvertakesIt(t *testing.T) {
	store, restored := storetest.SQLite(t), t.TempDir()
	s := storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
	holder, err := store.HoldRing(t.Context())
	noError(t, err)
	turn := func(most int) {
		noError(t, rotateRing(t, store.Store))
		resealAndDrop(t, store.Store, most)
		noError(t, holder.Report(t.Context()))
	}
	backup := beside(t, store, "")
	keys, err := backup.KeysAround(t.Context(), func() error {
		turn(1)
		defer turn(1000) // both keys that the copy needs lose their files
		return backup.CopySQLite(t.Context(), filepath.Join(restored, "slipway.db"))
	})
	noError(t, err)
	for _, key := range keys {
		noError(t, os.WriteFile(filepath.Join(restored, keyring.FileName(key.ID)), key.File(), 0o600))
	}
	started, err := models.Open(t.Context(), models.Options{Dir: restored, KeyRing: restored, Now: store.Clock.Now})
	noError(t, err)
	defer started.Close()
	wantRing(t, started, "staged 0, primary 1, secondary 6")
	s.mustRead(t, started, storedSecret)

	_, err = backup.KeysAround(t.Context(), func() error { turn(1000); turn(1000); turn(1000); return nil })
	errorSays(t, err, "try again")
}
