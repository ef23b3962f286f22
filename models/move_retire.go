package models

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// movedFile keeps every command from the SQLite file beside it. Two portals with one marker would
// each take the other's objects for twins and orphans.
const movedFile = "moved-to-postgresql"

// retire also marks the file as a backup. If it is ever served again, the cloud has gone on without it.
func (s *Store) retire(ctx context.Context, dir, destination string) error {
	path := filepath.Join(dir, movedFile)
	err := writeDurably(path, fmt.Sprintf("%s, at %s\n", destination, s.Now().Format(time.RFC3339)))
	if err == nil {
		var mark string
		if mark, err = s.BackupMark(ctx); err == nil {
			_, err = s.pool.ExecContext(context.WithoutCancel(ctx), "BEGIN; "+mark+"COMMIT")
		}
	}
	if err != nil {
		_ = os.Remove(path) // it may never have been made
	}
	return err
}

func writeDurably(path, text string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600) //nolint:gosec // the operator's own folder
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	_ = dir.Sync() // not every file system can
	return dir.Close()
}

func refuseIfMoved(dir string) error {
	path := filepath.Join(dir, movedFile)
	destination, err := os.ReadFile(path) //nolint:gosec // the operator's own folder
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return fmt.Errorf("this installation was moved to PostgreSQL (%s): give that --database-url. "+
		"To go back to SQLite, or if the move was cut short, stop every portal on that database for good, and remove %s",
		strings.TrimSpace(string(destination)), path)
}
