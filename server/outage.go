package server

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

const (
	probeInterval = time.Second
	probeTimeout  = 2 * time.Second
	// However often an outage comes and goes, it is logged no more often than this.
	outageLogPause = time.Minute
)

// outageWatch tells the log when the database fails and when it is back.
type outageWatch struct {
	store *models.Store
	log   *slog.Logger
	// toldAt is when an outage was last logged, and open is whether its end has yet to be.
	toldAt time.Time
	open   bool
}

func (w *outageWatch) run(ctx context.Context) error {
	for ticks := time.Tick(probeInterval); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			w.look(ctx)
		}
	}
}

func (w *outageWatch) look(ctx context.Context) {
	if outage, now := w.store.Outage(), w.store.Now(); outage != nil && now.Sub(w.toldAt) >= outageLogPause {
		w.log.Error("answering 503 and holding work until the database is back", "cause", outage.Cause, "detail", outage.Err)
		w.toldAt, w.open = now, true
	}
	ctx, cancel := context.WithTimeout(ctx, 5*probeTimeout)
	defer cancel()
	if w.store.Probe(ctx) == nil && w.store.Outage() == nil && w.open {
		w.log.Info("the database is back, and work goes on")
		w.open = false
	}
}

// readiness follows the database and not the cloud: requests are accepted while a cloud is down.
func readiness(store *models.Store) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, cancel := context.WithTimeout(c.Request.Context(), probeTimeout)
		defer cancel()
		hasKey, err := store.Read(ctx).HasPrimaryKey()
		cause := "the database does not answer"
		if err == nil && !hasKey {
			cause = "the key ring lacks the primary key"
		}
		if outage := store.Outage(); outage != nil {
			err, cause = outage, outage.Cause
		}
		if err != nil || !hasKey {
			c.Header("Retry-After", models.OutageRetryAfter)
			c.String(http.StatusServiceUnavailable, "%s\n", cause)
			return
		}
		c.String(http.StatusOK, "ok\n")
	}
}
