// Package web serves the portal's pages. Each page is a handler and a template, in files of its own.
//
// A handler takes a [visit], reads what it needs into a view, and shows it. Pages work without
// scripts. With them, each element that has an id and data-live is fetched again and patched in
// place whenever an event arrives.
package web

import (
	"log/slog"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/egress"
	"github.com/slipway-portal/slipway/static"
)

// Deps is what the pages stand on.
type Deps struct {
	Store  *models.Store
	Intake *intake.Intake
	Log    *slog.Logger
	// Monitor is for the admins' pages, and so is Simulator, which is nil on a real cloud.
	Monitor   models.Monitor
	Simulator Simulator
	Ways      Ways
	// Egress refuses at once a webhook whose URL spells out an address that it could not be sent to.
	Egress egress.Guard
}

// site is the receiver of the pages' handlers.
type site struct{ Deps }

// Mount adds the pages and their static files to the router.
func Mount(router *gin.Engine, deps Deps) {
	s := &site{deps}
	router.GET(static.Prefix+"*file", gin.WrapF(static.Serve))
	router.GET("/", s.signedIn(s.home))

	// A form is sent to the route that shows it, so that signing in again leads back to it.
	form := []string{http.MethodGet, http.MethodPost}
	team := router.Group("/teams/:team")
	team.GET("", s.inTeam(models.Viewer, s.overview))
	team.GET("/catalog", s.inTeam(models.Viewer, s.catalog))
	team.GET("/resources", s.inTeam(models.Viewer, s.resources))
	team.GET("/resources/:name", s.inTeam(models.Viewer, s.resource))
	team.POST("/resources/:name", s.inTeam(models.Member, s.controlPool))
	team.Match(form, "/selection", s.inTeam(models.Member, s.actOnSelection))
	team.GET("/map", s.inTeam(models.Viewer, s.teamMap))
	team.GET("/requests", s.inTeam(models.Viewer, s.requests))
	team.GET("/activity", s.inTeam(models.Viewer, s.activity))
	team.Match(form, "/new/:kind", s.inTeam(models.Member, s.editResource))
	team.Match(form, "/resources/:name/edit", s.inTeam(models.Member, s.editResource))
	team.Match(form, "/resources/:name/upgrade", s.inTeam(models.Member, s.upgradeEnvironment))
	team.Match(form, "/resources/:name/delete", s.inTeam(models.Member, s.deleteResource))
	team.Match(form, "/resources/:name/repair", s.inTeam(models.Member, s.repairResource))
	team.Match(form, "/resources/:name/credentials", s.inTeam(models.Member, s.credentials))
	team.Match(form, "/resources/:name/actions", s.inTeam(models.Member, s.actOnServer))
	team.Match(form, "/resources/:name/rebuild", s.inTeam(models.Member, s.rebuildServer))
	team.Match(form, "/resources/:name/log", s.inTeam(models.Member, s.consoleLog))
	team.Match(form, "/resources/:name/diagnosis", s.inTeam(models.Member, s.diagnose))
	team.Match(form, "/resources/:name/move", s.inTeam(models.Member, s.moveAddress))
	team.Match(form, "/resources/:name/lease", s.inTeam(models.Member, s.controlLease))
	team.GET("/usage", s.inTeam(models.Viewer, s.teamUsage))
	team.GET("/inventory", s.inTeam(models.Viewer, s.ansibleInventory))
	team.Match(form, "/import", s.asAdmin(enteringTeam(models.Member, s.importResources)))

	router.GET(searchRoute, s.signedIn(s.search))
	router.GET(suggestionsRoute, s.signedIn(s.suggest))
	router.GET(newsRoute, s.signedIn(s.notices))
	router.POST(newsRoute, s.signedIn(s.dismissNotices))
	router.GET("/requests/:id", s.signedIn(s.request))
	router.POST("/requests/:id", s.signedIn(s.controlRequest))
	router.GET(allUsageRoute, s.asAdmin(s.allUsage))
	s.mountWebhooks(router)
	s.mountMail(router)
	s.mountConsole(router)
	s.mountAccounts(router)
}
