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
	"github.com/slipway-portal/slipway/models/keyring"
	"github.com/slipway-portal/slipway/models/storetest"
)

func TestWritersRotationsAndResealsAtOnceLoseNothing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		s := storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
		var rotations sync.WaitGroup
		for _, process := range []*models.Store{beside(t, store, ""), beside(t, store, "")} {
			rotations.Go(func() {
				for range 5 {
					err := rotateRing(t, process)
					_, resealErr := process.Reseal(t.Context(), 1000)
					dropErr := process.Write(t.Context(), func(tx *models.Tx) error { _, err := tx.DropKeys(); return err })
					if err := errors.Join(err, resealErr, dropErr); err != nil {
						t.Error(err)
					}
				}
			})
		}
		defer rotations.Wait()
		for i := range 50 {
			s.object.Applied = fmt.Sprint("write ", i)
			store.MustWrite(t, func(tx *models.Tx) error { return tx.SaveObject(s.object) })
			s.mustRead(t, store.Store, storedSecret)
		}
		rotations.Wait()
		resealAndDrop(t, store.Store, 1000)
		wantRing(t, store.Store, "staged 0, primary 7")
	})
}

func TestARotationWaitsForAWriterThatHasThePrimary(t *testing.T) {
	store := storetest.Postgres(t)
	team, rotated := store.Team(t, "red"), make(chan error, 1)
	store.MustWrite(t, func(tx *models.Tx) error {
		_, err := addSealedServer(tx, team, storedSecret)
		go func() { rotated <- rotateRing(t, store.Store) }()
		for waiting := 0; waiting == 0 && err == nil; {
			if len(rotated) > 0 {
				return errors.New("the rotation did not wait")
			}
			err = store.Pool().QueryRowContext(t.Context(), `SELECT count(*) FROM pg_stat_activity
				WHERE datname = current_database() AND wait_event = 'advisory'`).Scan(&waiting)
		}
		return err
	})
	noError(t, <-rotated)
	resealAndDrop(t, store.Store, 0)
	wantRing(t, store.Store, "staged 0, primary 0, secondary 7")
}

func TestAResealLeavesARowThatIsBeingWritten(t *testing.T) {
	store := storetest.Postgres(t)
	s := storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
	noError(t, rotateRing(t, store.Store))
	store.MustWrite(t, func(tx *models.Tx) error {
		s.object.Applied = "newer"
		noError(t, tx.SaveObject(s.object))
		resealAndDrop(t, store.Store, 1000)
		wantRing(t, store.Store, "staged 0, primary 4, secondary 3")
		return nil
	})
	s.mustRead(t, store.Store, storedSecret)
}

func TestARotationThatDoesNotCommitChangesNothing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		s := storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
		errorSays(t, store.Write(t.Context(), func(tx *models.Tx) error { return errors.Join(tx.RotateKeys("ada"), errors.New("killed")) }), "killed")
		wantRing(t, store.Store, "staged 0, primary 7")
		noError(t, rotateRing(t, beside(t, store, "")))
		s.mustRead(t, beside(t, store, ""), storedSecret)
	})
}

func TestNoRotationStrandsAReplicaWithItsOwnFolder(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		replica := beside(t, store, copyOfRing(t, store.Store))
		holder, err := replica.HoldRing(t.Context())
		noError(t, err)
		noError(t, rotateRing(t, store.Store))
		s := storeSealedServer(t, store, store.Team(t, "red"), storedSecret)
		s.mustRead(t, replica, storedSecret)

		noError(t, holder.Report(t.Context()))
		file := keyring.FileName(ringOf(t, store.Store).Keys[0].ID)
		errorSays(t, rotateRing(t, store.Store), "copy "+file+" to "+holder.Host+":"+holder.Dir)
		errorSays(t, rotateRing(t, replica), "--restage")
		justStaged := ringOf(t, store.Store).Lacking
		store.Clock.Step(5 * time.Second)
		if later := ringOf(t, store.Store).Lacking; len(justStaged) != 0 || len(later) != 1 {
			t.Errorf("said to lack it: %q at once, and then %q", justStaged, later)
		}

		// A schedule minds it even while it is stopped.
		scheduled := func(tx *models.Tx) error { _, err := tx.RotateKeysIfDue(time.Hour); return err }
		store.Clock.Step(time.Hour)
		noError(t, holder.Report(t.Context()))
		noError(t, holder.Leave(t.Context()))
		store.Clock.Step(10 * time.Minute)
		errorSays(t, store.Write(t.Context(), scheduled), holder.Dir)

		noError(t, os.Link(filepath.Join(ringOf(t, store.Store).Dir, file), filepath.Join(holder.Dir, file)))
		_, err = replica.HoldRing(t.Context())
		noError(t, err)
		store.MustWrite(t, scheduled)
		store.MustWrite(t, scheduled)
		resealAndDrop(t, store.Store, 1000)
		s.mustRead(t, replica, storedSecret)
		if events := store.Dump(t, "events"); strings.Count(events, "keys.rotated") != 2 {
			t.Errorf("want two rotations:\n%s", events)
		}
	})
}
