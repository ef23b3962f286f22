// Package broker serves the Open Service Broker API 2.17. A blueprint is a service, an environment
// an instance, and a credential under it a binding. See docs/broker.md.
//
// Each change is decided, accepted and tied to the platform's ID in one intake.Turn, so no two
// calls can race, and a refusal stores nothing.
package broker

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
)

const (
	root          = "/broker"
	instanceRoute = "/service_instances/:instance"
	bindingRoute  = instanceRoute + "/service_bindings/:binding"
)

// Deps is what the broker needs.
type Deps struct {
	Store  *models.Store
	Intake *intake.Intake
	// Stopping is closed when the process stops, which ends the answers that are being held.
	Stopping <-chan struct{}
	Log      *slog.Logger
	// WithTimeout bounds a held answer. It is context.WithTimeout unless set.
	WithTimeout func(context.Context, time.Duration) (context.Context, context.CancelFunc)
}

type broker struct {
	Deps
	services []service
}

// An answer is a success. Its body is sent as JSON.
type answer struct {
	status int
	body   any
}

// Mount adds the broker's routes. The router belongs inside KeepEscapes.
func Mount(router *gin.Engine, deps Deps) {
	if deps.WithTimeout == nil {
		deps.WithTimeout = context.WithTimeout
	}
	b := &broker{deps, servicesOf(deps.Intake.Catalog())}
	router.Use(refuseUnrouted)
	v2 := router.Group(root + "/v2")
	v2.GET("/catalog", b.handle(models.Viewer, b.catalog))
	v2.PUT(instanceRoute, b.handle(models.Member, b.provision))
	v2.GET(instanceRoute, b.handle(models.Viewer, b.fetchInstance))
	v2.PATCH(instanceRoute, b.handle(models.Member, b.update))
	v2.DELETE(instanceRoute, b.handle(models.Member, b.remove))
	v2.GET(instanceRoute+"/last_operation", b.handle(models.Viewer, b.poll))
	v2.PUT(bindingRoute, b.handle(models.Member, b.bind))
	v2.GET(bindingRoute, b.handle(models.Member, b.fetchBinding))
	v2.DELETE(bindingRoute, b.handle(models.Member, b.remove))
	v2.GET(bindingRoute+"/last_operation", b.handle(models.Viewer, b.poll))
}

// Serves reports whether a request is for the broker, whether or not that has such a route.
func Serves(r *http.Request) bool { return strings.HasPrefix(r.URL.Path+"/", root+"/") }

// KeepEscapes has the broker's paths routed as they were sent, since an ID may hold a slash.
func KeepEscapes(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if Serves(r) {
			r = r.Clone(r.Context())
			r.URL.Path, r.URL.RawPath = r.URL.EscapedPath(), ""
		}
		next.ServeHTTP(w, r)
	})
}

// refuseUnrouted answers for a wrong path or method, before the site's own handlers do.
func refuseUnrouted(c *gin.Context) {
	if Serves(c.Request) && c.FullPath() == "" {
		c.Abort()
		Refuse(c.Writer, c.Request, refuse(http.StatusNotFound, "The broker has no such route. A platform is given the address that ends in %s, and adds /v2.", root))
	}
}

func (b *broker) handle(role models.Role, handler func(context.Context, *call) (answer, error)) gin.HandlerFunc {
	return func(g *gin.Context) {
		ctx := g.Request.Context()
		var a answer
		c, err := b.admit(g, role)
		if err == nil {
			a, err = handler(ctx, c)
		}
		if err == nil {
			write(g.Writer, g.Request, a.status, a.body)
			return
		}
		if refusalOf(err) == nil && ctx.Err() == nil {
			b.Log.ErrorContext(ctx, "a call to the broker failed", "method", g.Request.Method, "route", g.FullPath(), "error", err)
		}
		Refuse(g.Writer, g.Request, err)
	}
}

func write(w http.ResponseWriter, r *http.Request, status int, body any) {
	if id := r.Header.Get(requestIdentityHeader); id != "" {
		w.Header().Set(requestIdentityHeader, printable(id))
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only if the platform has gone
}
