package server

import (
	"context"
	"log/slog"
	"net/http"
	"regexp"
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

// withoutEchoes drops the lines in which each job, queue and socket reports the outage that
// outageWatch tells of.
func withoutEchoes(log *slog.Logger, store *models.Store) *slog.Logger {
	return slog.New(echoFilter{log.Handler(), store})
}

type echoFilter struct {
	slog.Handler
	store *models.Store
}

func (f echoFilter) Handle(ctx context.Context, record slog.Record) error {
	if f.store.Outage() != nil && isEcho(record) {
		return nil
	}
	return f.Handler.Handle(ctx, record)
}

// River starts each line with the name of its part, and speaks to nothing but the database.
var fromRiver = regexp.MustCompile(`^(producer|\w+\.[A-Z]\w+): `)

func isEcho(record slog.Record) bool {
	for attr := range record.Attrs {
		if attr.Key == "error" && models.OutageCause(attr.Value.String()) != "" {
			return true
		}
	}
	return fromRiver.MatchString(record.Message)
}

func (f echoFilter) WithAttrs(attrs []slog.Attr) slog.Handler {
	return echoFilter{f.Handler.WithAttrs(attrs), f.store}
}

func (f echoFilter) WithGroup(name string) slog.Handler {
	return echoFilter{f.Handler.WithGroup(name), f.store}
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
