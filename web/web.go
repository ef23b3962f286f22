// Package web serves the portal's pages. Each page is a handler and a template, in files of its own.
//
// A handler takes a [visit], reads what it needs into a view, and shows it. Pages work without
// scripts. With them, each element that has an id and data-live is fetched again and patched in
// place whenever an event arrives.
package web

import (
	"log/slog"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/static"
)

// Deps is what the pages stand on.
type Deps struct {
	Store  *models.Store
	Intake *intake.Intake
	Log    *slog.Logger
}

// site is the receiver of the pages' handlers.
type site struct{ Deps }

// Mount adds the pages and their static files to the router.
func Mount(router *gin.Engine, deps Deps) {
	s := &site{deps}
	router.GET(static.Prefix+"*file", gin.WrapF(static.Serve))
	router.GET("/", s.signedIn(s.home))
	s.mountAccounts(router)
}
