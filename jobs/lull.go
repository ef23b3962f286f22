package jobs

import (
	"context"
	"time"

	"github.com/slipway-portal/slipway/models"
)

// longestLull bounds how late a row is woken that another process has made due.
const longestLull = time.Second

// A lull is a time in which nothing comes due unless this process writes. It spares an idle portal its ticks.
type lull struct {
	writes uint64
	until  time.Time
}

func (e *Engine) tickUnless(ctx context.Context, rest *lull) error {
	writes, now := e.store.Writes(), e.store.Now()
	quiet := writes == rest.writes
	if quiet && now.Before(rest.until) {
		return nil
	}
	*rest = lull{writes: writes}
	if !quiet {
		_, err := e.Tick(ctx)
		return err
	}
	next, err := models.NextWake(e.store.Read(ctx))
	if err != nil {
		return err
	}
	if next != nil && !next.After(now) {
		_, err = e.Tick(ctx)
	} else if rest.until = now.Add(longestLull); next != nil && next.Before(rest.until) {
		rest.until = *next
	}
	return err
}
