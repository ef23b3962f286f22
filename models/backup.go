package models

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"

	"gorm.io/driver/sqlite"
)

// backupMarks is a table that only a backup has, until a portal starts on it.
const backupMarks = "backup_marks"

// BackupMark returns the SQL that marks a copy of this database, begun now, as a backup.
func (s *Store) BackupMark(ctx context.Context) (string, error) {
	table := backupMarks
	if s.Postgres() {
		// A dump is restored with no search path.
		var schema string
		if err := s.reader.WithContext(ctx).Raw("SELECT quote_ident(current_schema())").Scan(&schema).Error; err != nil {
			return "", err
		}
		table = schema + "." + table
	}
	return fmt.Sprintf("CREATE TABLE IF NOT EXISTS %[1]s (taken_at BIGINT NOT NULL);\nINSERT INTO %[1]s VALUES (%d);\n", table, s.Now().Unix()), nil
}

// CopySQLite writes a marked copy of the database, as it is at one moment, to an empty file. It
// holds up no writer.
func (s *Store) CopySQLite(ctx context.Context, path string) (err error) {
	mark, err := s.BackupMark(ctx)
	if err != nil {
		return err
	}
	if _, err := s.pool.ExecContext(ctx, "VACUUM INTO ?", path); err != nil {
		return err
	}
	// A copy that fails is thrown away, so it needs no journal.
	backup, err := sql.Open(sqlite.DriverName, (&url.URL{Scheme: "file", Path: path, RawQuery: "_journal_mode=OFF"}).String())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, backup.Close()) }()
	if _, err := backup.ExecContext(ctx, mark); err != nil {
		return err
	}
	var verdict string
	if err := backup.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil || verdict == "ok" {
		return err
	}
	return fmt.Errorf("the copy is damaged: %s", verdict)
}
