package server

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	ringWatchInterval = time.Second
	defaultKeyLife    = 30 * 24 * time.Hour
)

// parseKeySchedule leaves the schedule off on PostgreSQL unless it is asked for. There, the ring's
// folder may be a container's copy, and a key made in it would be lost while the rows live on.
func (s *Settings) parseKeySchedule() (err error) {
	switch text := strings.TrimSpace(s.RotateKeysEvery); {
	case text == "" && s.DatabaseURL == "":
		s.rotateKeysEvery = defaultKeyLife
	case text == "" || text == "0":
		s.rotateKeysEvery = 0
	default:
		if s.rotateKeysEvery, err = spec.ParseDuration(text); err != nil {
			return fmt.Errorf("--rotate-keys-every: %w, or 0 for never", err)
		}
	}
	return nil
}

// watchRing keeps the database told of this process's ring until ctx ends. It logs each fault once.
func watchRing(ctx context.Context, holder *models.RingHolder, log *slog.Logger) {
	var told string
	for looks := time.Tick(ringWatchInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-looks:
		}
		switch err := holder.Report(ctx); {
		case err == nil:
			told = ""
		case ctx.Err() == nil && models.Public(err) == nil && err.Error() != told: // an outage has its own watch
			told = err.Error()
			log.Error("mend the key ring before this process next starts", "error", err)
		}
	}
}

// leaveRing is for after the drain, when the process opens no more rows. If it fails, the record lapses.
func leaveRing(ctx context.Context, holder *models.RingHolder) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), probeTimeout)
	defer cancel()
	_ = holder.Leave(ctx)
}
