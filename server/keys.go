package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/slipway-portal/slipway/models"
)

const (
	// keysActor is whom the events of these commands name.
	keysActor = "operator"
	// Time enough for the serving processes to find a key that was staged a moment ago.
	rotatePatience = 5 * ringWatchInterval
)

type keysCommand struct {
	Status keysStatusCommand `cmd:"" help:"List the keys and what each seals. Exit 1 if a portal could not start with this ring."`
	Rotate keysRotateCommand `cmd:"" help:"Make the staged key the primary and stage a new one, also while the portal serves."`
	Init   keysInitCommand   `cmd:"" help:"Make the ring ahead of the first start, or in place of a lost one that had sealed nothing."`
}

type keysStatusCommand struct{ Settings }

func (c *keysStatusCommand) Run() error { return c.onRing(nil) }

type keysInitCommand struct{ Settings }

func (c *keysInitCommand) Run() error { return c.onRing((*models.Tx).InitRing) }

type keysRotateCommand struct {
	Settings
	Restage bool `env:"-" help:"Only replace the staged key, for when it is lost."`
}

func (c *keysRotateCommand) Run() error {
	if c.Restage {
		return c.onRing((*models.Tx).RestageKey)
	}
	return c.onRing((*models.Tx).RotateKeys)
}

// onRing makes a change, if there is one, and prints the ring.
func (s *Settings) onRing(change func(tx *models.Tx, actor string) error) (err error) {
	ctx, stop := untilSignalled()
	defer stop()
	store, err := models.Open(ctx, models.Options{Dir: s.Data, URL: s.DatabaseURL, KeyRing: s.KeyRing, Guest: true})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, store.Close()) }()
	if change != nil {
		if err := changeRing(ctx, store, func(tx *models.Tx) error { return change(tx, keysActor) }); err != nil {
			return fmt.Errorf("the key ring was not changed: %w", err)
		}
	}
	status, err := store.Read(ctx).RingStatus(s.rotateKeysEvery)
	if err != nil {
		return err
	}
	return errors.Join(printRing(os.Stdout, status), status.Fault)
}

func changeRing(ctx context.Context, store *models.Store, change func(*models.Tx) error) error {
	for tries, giveUp := time.Tick(ringWatchInterval/5), time.Now().Add(rotatePatience); ; <-tries {
		if err := store.Write(ctx, change); !errors.Is(err, models.ErrStagedKeyLacking) || time.Now().After(giveUp) {
			return err
		}
	}
}

func printRing(out io.Writer, status *models.RingStatus) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "The key ring is in %s.\n\nKEY\tROLE\tSINCE\tSEALS\tFILE\n", status.Dir)
	var notes []string
	for _, key := range status.Keys {
		file := map[bool]string{true: "present", false: "MISSING"}[key.Present]
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%s\n", key.ID, key.Role, key.Since.UTC().Format(time.RFC3339), key.Sealed, file)
		if key.Role == models.KeySecondary {
			notes = []string{"A serving portal reseals what a secondary key seals, and then drops that key."}
		}
	}
	if len(status.Lacking) > 0 {
		notes = append(notes, "The next rotation waits until the staged key is in "+models.Enumerate(status.Lacking, 10)+".")
	}
	if status.NextRotation == nil {
		notes = append(notes, "With these settings, no rotation is scheduled.")
	} else {
		notes = append(notes, "With these settings, the next rotation is due at "+status.NextRotation.Format(time.RFC3339)+".")
	}
	fmt.Fprintf(table, "\n%s\n", strings.Join(notes, "\n"))
	return table.Flush()
}
