package server

import (
	"errors"
	"io"
	"log/slog"
	"net/http"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/server/telemetry"
)

// MonitoringSettings are the flags for logs and metrics. Traces follow the OTEL_* variables.
type MonitoringSettings struct {
	LogFormat    string `default:"text" enum:"text,json" help:"The form of log lines: text or json."`
	LogLevel     string `default:"info" enum:"debug,info,warn,error" help:"The least that is logged: debug, info, warn or error."`
	MetricsToken string `placeholder:"TOKEN" help:"A bearer token that opens /metrics, and nothing else."`

	traces *telemetry.Traces
}

func (s *Settings) checkMetricsToken() error {
	if s.MetricsToken = strings.TrimSpace(s.MetricsToken); s.MetricsToken != "" && s.MetricsToken == strings.TrimSpace(s.AdminToken) {
		return errors.New("--metrics-token: must differ from --admin-token, or whoever scrapes is an admin")
	}
	return nil
}

func (s *MonitoringSettings) logger(out io.Writer) *slog.Logger {
	levels := map[string]slog.Level{"debug": slog.LevelDebug, "warn": slog.LevelWarn, "error": slog.LevelError}
	options := &slog.HandlerOptions{Level: levels[s.LogLevel]}
	if s.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(out, options))
	}
	return slog.New(slog.NewTextHandler(out, options))
}

// scrape serves the metrics to an admin, or to whoever has their token.
func scrape(metrics http.Handler) gin.HandlerFunc {
	return func(c *gin.Context) {
		switch actor, known := models.ActorFrom(c.Request.Context()); {
		case !known:
			auth.Refuse(c.Writer, c.Request, models.Errorf(models.CodeUnauthorized, "This needs the portal's --metrics-token, or an admin's token."))
		case !actor.Admin && actor.ID != auth.Scraper.ID:
			auth.Refuse(c.Writer, c.Request, actor.MustBeAdmin())
		default:
			metrics.ServeHTTP(c.Writer, c.Request)
		}
	}
}
