package server

import (
	"net/http/pprof"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth"
)

// Not pprof's whole index: the command line, which it also serves, may hold secrets.
var profiles = []string{"cpu", "heap", "allocs", "goroutine"}

// profile gives an admin one of Go's profiles of this process.
func profile(c *gin.Context) {
	actor, known := models.ActorFrom(c.Request.Context())
	switch name := c.Param("profile"); {
	case !known:
		auth.Refuse(c.Writer, c.Request, models.Errorf(models.CodeUnauthorized, "This needs an admin's token."))
	case !actor.Admin:
		auth.Refuse(c.Writer, c.Request, actor.MustBeAdmin())
	case !slices.Contains(profiles, name):
		auth.Refuse(c.Writer, c.Request, models.Errorf(models.CodeNotFound, "The profiles are %s.", strings.Join(profiles, ", ")))
	case name == "cpu":
		pprof.Profile(c.Writer, c.Request)
	default:
		pprof.Handler(name).ServeHTTP(c.Writer, c.Request)
	}
}
