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
}

// Mount adds the API's routes. Who is asking must be in each request's context, for
// models.ActorFrom, and so must the portal's address, for package address. It also has
// the router answer a wrong method with 405.
func Mount(router *gin.Engine, deps Deps) {
	deps.Log = cmp.Or(deps.Log, slog.Default())
	a := &api{Deps: deps, huma: humagin.NewWithGroup(router, router.Group(root), config())}
	a.requestRoutes()
	a.approvalRoutes()
	a.statusRoutes()
	a.resourceRoutes()
	a.credentialRoutes()
	a.reachRoutes()
	a.eventRoutes()
	a.cloudRoutes()
	a.blueprintRoutes()
	a.teamRoutes()
	a.memberRoutes()
	a.linkRoutes()
	a.userRoutes()
	a.tokenRoutes()
	a.sshKeyRoutes()
	a.invitationRoutes()
	a.importRoutes()
	a.usageRoutes()
	a.webhookRoutes()
	a.deliveryRoutes()
	a.mailRoutes()
	a.auditRoutes()
	a.adminRoutes()

	router.HandleMethodNotAllowed = true
	router.NoMethod(wrongMethod)

	refineSchemas(a.huma.OpenAPI().Components.Schemas)
	router.GET(root+"/openapi.json", a.serveOpenAPI)
	router.GET("/openapi.json", a.serveOpenAPI)
}
