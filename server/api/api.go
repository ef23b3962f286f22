// Package api serves Slipway's JSON API, and its OpenAPI description.
//
// A call passes its route's gate before anything else of it is looked at. Handlers then only parse,
// call intake or models, and render.
package api

import (
	"cmp"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humagin"
	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/egress"
)

const root = "/api/v1"

// Deps is what the API is served from.
type Deps struct {
	Store  *models.Store
	Intake *intake.Intake
	// Monitor is for the admins' routes.
	Monitor models.Monitor
	// Egress refuses at once a webhook whose URL spells out an address that it could not be sent to.
	Egress egress.Guard
	// Stream serves WebSocket upgrades of GET /api/v1/events.
	Stream http.Handler
	// Stopping is closed at shutdown: held answers are then given at once.
	Stopping <-chan struct{}
	Log      *slog.Logger
}

type api struct {
	Deps
	huma huma.API
	// tag groups the routes that are being registered. Generated clients name a class after it.
	tag string
}

func (a *api) tagged(tag string) *api { return &api{a.Deps, a.huma, tag} }

// Mount adds the API's routes. Who is asking must be in each request's context, for
// models.ActorFrom, and so must the portal's address, for package address. It also has
// the router answer a wrong method with 405.
func Mount(router *gin.Engine, deps Deps) {
	deps.Log = cmp.Or(deps.Log, slog.Default())
	a := &api{Deps: deps, huma: humagin.NewWithGroup(router, router.Group(root), config())}
	a.tagged("requests").requestRoutes()
	a.tagged("requests").approvalRoutes()
	a.tagged("requests").statusRoutes()
	a.tagged("resources").resourceRoutes()
	a.tagged("resources").credentialRoutes()
	a.tagged("resources").reachRoutes()
	a.tagged("events").eventRoutes()
	a.tagged("clouds").cloudRoutes()
	a.tagged("blueprints").blueprintRoutes()
	a.tagged("teams").teamRoutes()
	a.tagged("teams").memberRoutes()
	a.tagged("teams").linkRoutes()
	a.tagged("users").userRoutes()
	a.tagged("tokens").tokenRoutes()
	a.tagged("ssh-keys").sshKeyRoutes()
	a.tagged("teams").invitationRoutes()
	a.tagged("resources").importRoutes()
	a.tagged("usage").usageRoutes()
	a.tagged("webhooks").webhookRoutes()
	a.tagged("webhooks").deliveryRoutes()
	a.tagged("admin").mailRoutes()
	a.tagged("admin").auditRoutes()
	a.tagged("admin").adminRoutes()

	router.HandleMethodNotAllowed = true
	router.NoMethod(wrongMethod)

	refineSchemas(a.huma.OpenAPI().Components.Schemas)
	letAnswersGrow(a.huma.OpenAPI())
	router.GET(root+"/openapi.json", a.serveOpenAPI)
	router.GET("/openapi.json", a.serveOpenAPI) // where tools look first
}
