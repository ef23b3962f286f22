package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/models"
)

type migrateDataCommand struct{ Settings }

func (c *migrateDataCommand) Run() error {
	ctx, stop := untilSignalled()
	defer stop()
	return migrateData(ctx, models.Options{Dir: c.Data, URL: c.DatabaseURL, KeyRing: c.KeyRing}, os.Stdout)
}

func migrateData(ctx context.Context, options models.Options, out io.Writer) error {
	if options.URL == "" {
		return errors.New("give --database-url: the empty PostgreSQL database to move --data to")
	}
	moved, err := models.MoveToPostgres(ctx, options, func(ctx context.Context, target *models.Store) error {
		_, err := queue.Open(ctx, target)
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, `Moved the installation %s: %d rows in %d tables, each read back and compared.
Unfinished requests, which go on at the next start: %d.

Start the portal as before, with this --database-url. The SQLite file will not be served again.
Keep the key ring, %s, and give it to every replica.
On PostgreSQL, it rotates by itself only if --rotate-keys-every is given.
`, moved.Installation, moved.Rows, moved.Tables, moved.Unfinished, moved.KeyRing)
	return err
}
