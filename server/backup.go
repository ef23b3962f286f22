package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/slipway-portal/slipway/models"
)

type backupCommand struct {
	Settings
	File string `arg:"" env:"-" help:"Where to write the database; the key ring goes to FILE.keys.tar. Neither may exist."`
}

func (c *backupCommand) Run() (err error) {
	ctx, stop := untilSignalled()
	defer stop()
	store, err := models.Open(ctx, models.Options{Dir: c.Data, URL: c.DatabaseURL, KeyRing: c.KeyRing, Guest: true, AsItIs: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if err := backUp(ctx, store, c.File); err != nil {
		return fmt.Errorf("no backup was made: %w", err)
	}
	_, err = fmt.Fprintf(os.Stdout, "Backed up to %[1]s, and the key ring to %[1]s%[2]s. A restore needs both.\n"+
		"The first holds password hashes, and the second opens its secrets: keep them safe, and apart.\n", c.File, ringSuffix)
	return err
}

// backUp names the ring's file first, so that no copy of the database is ever without one.
func backUp(ctx context.Context, store *models.Store, target string) error {
	target, err := filepath.Abs(target)
	if err != nil {
		return err
	}
	if err := cmp.Or(mustBeFree(target), mustBeFree(target+ringSuffix)); err != nil {
		return err
	}
	var ringWritten bool
	err = writeWhole(target, func(partial *os.File) error {
		keys, err := store.KeysAround(ctx, func() error {
			if store.Postgres() {
				return dumpPostgres(ctx, store, partial)
			}
			return store.CopySQLite(ctx, partial.Name())
		})
		if err != nil {
			return err
		}
		err = writeWhole(target+ringSuffix, func(ring *os.File) error { return archiveKeys(ring, keys, store.Now()) })
		ringWritten = err == nil
		return err
	})
	if err != nil && ringWritten {
		return errors.Join(err, os.Remove(target+ringSuffix))
	}
	return err
}

// writeWhole writes beside the target, which gets its name only once it is whole and on the disk.
func writeWhole(target string, write func(partial *os.File) error) error {
	partial, err := os.CreateTemp(filepath.Dir(target), ".slipway-backup-*.partial") // for its owner only
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(target), errors.Unwrap(err))
	}
	defer os.Remove(partial.Name())
	if err := errors.Join(write(partial), partial.Sync(), partial.Close()); err != nil {
		return err
	}
	return publish(partial.Name(), target)
}

// publish links, which unlike a rename never replaces a file, where the file system has links.
func publish(partial, target string) error {
	if os.Link(partial, target) != nil {
		if err := mustBeFree(target); err != nil {
			return err
		}
		if err := os.Rename(partial, target); err != nil {
			return err
		}
	}
	if dir, err := os.Open(filepath.Dir(target)); err == nil {
		_ = dir.Sync() // not every file system can
		return dir.Close()
	}
	return nil
}

func mustBeFree(target string) error {
	_, err := os.Lstat(target)
	switch {
	case err == nil:
		return fmt.Errorf("%s exists already: name a new file, or remove that one first", target)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	default:
		return err
	}
}
