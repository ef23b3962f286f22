package server

import (
	"archive/tar"
	"errors"
	"io"
	"time"

	"github.com/slipway-portal/slipway/models/keyring"
)

// ringSuffix ends the name of the ring's backup. It is a file of its own, so that it can be kept
// apart from what it opens, and an archive, so that no portal can rotate it in place.
const ringSuffix = ".keys.tar"

// archiveKeys writes an archive that unpacks, in a data folder, to its ring.
func archiveKeys(out io.Writer, keys []*keyring.Key, now time.Time) error {
	archive := tar.NewWriter(out)
	now = now.Truncate(time.Second) // rounded up, it would be in the future
	err := archive.WriteHeader(&tar.Header{Name: "keys/", Typeflag: tar.TypeDir, Mode: 0o700, ModTime: now})
	for _, key := range keys {
		file := key.File()
		headerErr := archive.WriteHeader(&tar.Header{Name: "keys/" + keyring.FileName(key.ID), Mode: 0o600, Size: int64(len(file)), ModTime: now})
		_, writeErr := archive.Write(file)
		err = errors.Join(err, headerErr, writeErr)
	}
	return errors.Join(err, archive.Close())
}
