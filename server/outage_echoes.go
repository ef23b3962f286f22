package server

import (
	"context"
	"log/slog"
	"regexp"

	"github.com/slipway-portal/slipway/models"
)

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
