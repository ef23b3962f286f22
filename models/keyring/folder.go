package keyring

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

const suffix = ".key"

// FileName is the name of a key's file.
func FileName(id string) string { return id + suffix }

// File returns what the key's file holds.
func (k *Key) File() []byte { return []byte(base64.StdEncoding.EncodeToString(k.material) + "\n") }

// Read returns a key from its file, even if it is known: only a key that is there survives a restart.
// The error for a key with no file is fs.ErrNotExist.
func (r *Ring) Read(id string) (*Key, error) {
	path := filepath.Join(r.dir, FileName(id))
	text, err := os.ReadFile(path) //nolint:gosec // the operator's own folder
	if err != nil {
		return nil, fmt.Errorf("cannot read the key %s: %w", id, err)
	}
	material, _ := base64.StdEncoding.DecodeString(strings.TrimSpace(string(text))) // the fingerprint judges it
	key, err := newKey(material)
	if err != nil || key.ID != id {
		return nil, fmt.Errorf("%s is damaged: it does not hold the key that it is named for", path)
	}
	r.known.Store(id, key)
	return key, nil
}

// IDs lists the keys that have a file.
func (r *Ring) IDs() ([]string, error) {
	entries, err := os.ReadDir(r.dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && isID(id) {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Add makes a key, for the folder's owner only. It is on the disk when Add returns.
func (r *Ring) Add() (*Key, error) {
	material := make([]byte, keySize)
	_, _ = rand.Read(material) // it never fails
	key, err := newKey(material)
	if err == nil {
		err = r.write(key)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write a key in %s: %w", r.dir, err)
	}
	r.known.Store(key.ID, key)
	return key, nil
}

func (r *Ring) write(key *Key) error {
	if err := os.MkdirAll(r.dir, 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(r.dir, ".*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	_, err = partial.Write(key.File())
	if err := errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return err
	}
	if err := os.Rename(partial.Name(), filepath.Join(r.dir, FileName(key.ID))); err != nil {
		return err
	}
	// The folder, and the data folder above it, may be as new as the key.
	parent := filepath.Dir(r.dir)
	return errors.Join(syncDir(r.dir), syncDir(parent), syncDir(filepath.Dir(parent)))
}

// Remove deletes a key's file, if it has one.
func (r *Ring) Remove(id string) error {
	if err := os.Remove(filepath.Join(r.dir, FileName(id))); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func syncDir(path string) error {
	dir, err := os.Open(path) //nolint:gosec // the operator's own folder
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	// Not every file system can, and a folder further up may be another user's.
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, syscall.EROFS) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}
