package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
)

// pg_dump refuses a parameter that it does not know, and the portal's URL may have some of pgx's own.
var libpqParameters = []string{
	"host", "port", "dbname", "user", "passfile", "service", "options", "application_name", "connect_timeout", "target_session_attrs",
	"channel_binding", "sslmode", "sslcert", "sslkey", "sslrootcert", "sslsni", "sslnegotiation", "krbsrvname",
}

// dumpPostgres writes the database as a SQL script, which ends by marking it as a backup.
func dumpPostgres(ctx context.Context, store *models.Store, out io.Writer) error {
	if _, err := exec.LookPath("pg_dump"); err != nil {
		return errors.New("a backup of PostgreSQL needs pg_dump, which is not on PATH: install a postgresql-client as new as the server")
	}
	address, password, err := forLibpq(store.URL())
	if err != nil {
		return err
	}
	mark, err := store.BackupMark(ctx)
	if err != nil {
		return err
	}
	var complaint bytes.Buffer
	dump := exec.CommandContext(ctx, "pg_dump", "--no-password", "--no-owner", "--no-privileges", "--dbname="+address) //nolint:gosec // the operator's own URL
	dump.Stdout, dump.Stderr = out, &complaint
	if password != "" {
		dump.Env = append(os.Environ(), "PGPASSWORD="+password) // anyone can read a command line
	}
	if err := dump.Run(); err != nil {
		return fmt.Errorf("pg_dump failed (%w): %s", err, bytes.TrimSpace(complaint.Bytes()))
	}
	_, err = io.WriteString(out, mark)
	return err
}

// forLibpq parts a database's URL from its password.
func forLibpq(databaseURL string) (address, password string, err error) {
	parsed, err := url.Parse(databaseURL)
	if err != nil {
		return "", "", errors.New("--database-url cannot be passed on to pg_dump") // the parser's error quotes the password
	}
	query := parsed.Query()
	password, _ = parsed.User.Password()
	password = cmp.Or(query.Get("password"), password)
	if parsed.User != nil {
		parsed.User = url.User(parsed.User.Username())
	}
	maps.DeleteFunc(query, func(key string, _ []string) bool { return !slices.Contains(libpqParameters, key) })
	parsed.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20")
	return parsed.String(), password, nil
}
