package server

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/api"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/server/broker"
	"github.com/slipway-portal/slipway/server/live"
	"github.com/slipway-portal/slipway/server/telemetry"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/address"
)

// site is all that the portal serves over HTTP.
type site struct {
	http.Handler
	router *gin.Engine
	auth   *auth.Auth
	hub    *live.Hub
}

func init() { gin.SetMode(gin.ReleaseMode) }

func newSite(store *models.Store, door *intake.Intake, admin console, ways web.Ways, settings *Settings, stopping <-chan struct{}, log *slog.Logger) *site {
	s := &site{router: gin.New()}
	s.auth = auth.New(store, auth.Options{
		AdminToken: settings.AdminToken, MetricsToken: settings.MetricsToken, TrustedProxies: settings.proxies, Log: log,
		Ways: ways, Rate: auth.Rate{PerSecond: settings.RateLimit, Burst: settings.RateBurst},
	})
	s.hub = live.New(store, s.auth.Identify, api.EncodeEvent, log)
	observer := telemetry.New(store, telemetry.Options{Monitor: admin.monitor, Sockets: s.hub.Sockets, Version: version(), Log: log, Traces: settings.traces})
	store.Observe(observer)

	s.router.RedirectTrailingSlash = false // its redirects would lose a sub-path
	s.router.Use(gin.CustomRecoveryWithWriter(nil, func(c *gin.Context, cause any) {
		// The route, not the path, which may hold the secret of a link.
		log.Error("a handler panicked", "route", c.FullPath(), "cause", cause, "stack", string(debug.Stack()))
		if c.Abort(); !c.Writer.Written() {
			auth.Refuse(c.Writer, c.Request, fmt.Errorf("panic: %v", cause))
		}
	}))
	s.router.GET("/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	s.router.GET("/readyz", readiness(store))
	s.router.GET(auth.MetricsRoute, scrape(observer.Metrics()))
	s.router.GET("/api/v1/admin/profiles/:profile", profile)
	api.Mount(s.router, api.Deps{Store: store, Intake: door, Monitor: admin.monitor, Egress: settings.egress, Stream: s.hub, Stopping: stopping, Log: log})
	broker.Mount(s.router, broker.Deps{Store: store, Intake: door, Stopping: stopping, Log: log})
	web.Mount(s.router, web.Deps{Store: store, Intake: door, Log: log, Monitor: admin.monitor, Simulator: admin.simulator, Ways: ways, Egress: settings.egress})
	s.router.NoRoute(func(c *gin.Context) {
		if strings.HasPrefix(c.Request.URL.Path, "/api/") {
			api.NotFound(c)
		} else {
			web.NotFound(c)
		}
	})
	s.Handler = address.Serve(settings.public, s.auth.Protect(onlyText(headAsGet(broker.KeepEscapes(s.router)))))
	s.Handler = settings.traces.Follow(s.Handler)
	return s
}

// onlyText refuses an address that PostgreSQL could not even look up.
func onlyText(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, err := url.QueryUnescape(r.URL.RawQuery)
		if text := r.URL.Path + "?" + query; err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			auth.Refuse(w, r, models.Errorf(models.CodeInvalid, "The address must be percent-encoded UTF-8, with no NUL character."))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// headAsGet serves HEAD wherever there is a GET, as monitors expect. net/http leaves the body out.
func headAsGet(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodHead {
			r = r.Clone(r.Context())
			r.Method = http.MethodGet
		}
		next.ServeHTTP(w, r)
	})
}
