package server

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"
	"runtime/debug"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/api"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/server/auth/problem"
	"github.com/slipway-portal/slipway/server/live"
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

func newSite(store *models.Store, door *intake.Intake, settings *Settings, stopping <-chan struct{}, log *slog.Logger) *site {
	s := &site{router: gin.New()}
	s.auth = auth.New(store, auth.Options{AdminToken: settings.AdminToken, TrustedProxies: settings.proxies, Log: log})
	s.hub = live.New(store, s.auth.Identify, api.EncodeEvent, log)

	s.router.RedirectTrailingSlash = false // its redirects would lose a sub-path
	s.router.Use(gin.CustomRecoveryWithWriter(nil, func(c *gin.Context, cause any) {
		// The route, not the path, which may hold the secret of a link.
		log.Error("a handler panicked", "route", c.FullPath(), "cause", cause, "stack", string(debug.Stack()))
		c.AbortWithStatus(http.StatusInternalServerError)
	}))
	s.router.GET("/healthz", func(c *gin.Context) { c.String(http.StatusOK, "ok\n") })
	s.router.GET("/readyz", readiness(store))
	api.Mount(s.router, api.Deps{Store: store, Intake: door, Stream: s.hub, Stopping: stopping, Log: log})
	web.Mount(s.router, web.Deps{Store: store, Intake: door, Log: log})
	s.router.NoRoute(func(c *gin.Context) {
		if strings.HasPrefix(c.Request.URL.Path, "/api/") {
			api.NotFound(c)
		} else {
			web.NotFound(c)
		}
	})
	s.Handler = address.Serve(settings.public, s.auth.Protect(onlyText(s.router)))
	return s
}

// readiness follows the database and not the cloud: requests are accepted while a cloud is down.
func readiness(store *models.Store) gin.HandlerFunc {
	return func(c *gin.Context) {
		ctx, cancel := context.WithTimeout(c.Request.Context(), 2*time.Second)
		defer cancel()
		if store.Ping(ctx) != nil {
			c.String(http.StatusServiceUnavailable, "the database does not answer\n")
			return
		}
		c.String(http.StatusOK, "ok\n")
	}
}

// onlyText refuses an address that PostgreSQL could not even look up.
func onlyText(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query, err := url.QueryUnescape(r.URL.RawQuery)
		if text := r.URL.Path + "?" + query; err != nil || !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			problem.Write(w, http.StatusUnprocessableEntity, models.Errorf(models.CodeInvalid,
				"The address must be percent-encoded UTF-8, with no NUL character."))
			return
		}
		next.ServeHTTP(w, r)
	})
}
