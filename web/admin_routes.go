package web

import (
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/models"
)

const (
	stuckRoute      = "/admin/stuck"
	unfinishedRoute = "/admin/requests"
	healthRoute     = "/admin/health"
	orphansRoute    = "/admin/orphans"
	vlansRoute      = "/admin/vlans"
	auditRoute      = "/admin/audit"
	simulatorRoute  = "/admin/simulator"
)

// Requests become stuck, and calls are tried again, with no event. So pages also look this often.
const consoleRefresh = int(2 * time.Second / time.Millisecond)

func (s *site) mountConsole(router *gin.Engine) {
	router.GET(stuckRoute, s.inConsole(s.stuck))
	router.POST(stuckRoute, s.inConsole(s.controlStuck))
	router.GET(unfinishedRoute, s.inConsole(s.unfinishedRequests))
	router.GET(approvalsRoute, s.inConsole(s.approvals))
	router.POST(approvalsRoute, s.inConsole(s.controlApprovals))
	router.GET(healthRoute, s.inConsole(s.health))
	router.POST(healthRoute, s.inConsole(s.controlHealth))
	router.GET(orphansRoute, s.inConsole(s.orphans))
	router.POST(orphansRoute, s.inConsole(s.controlOrphans))
	router.GET(vlansRoute, s.inConsole(s.vlans))
	router.GET(auditRoute, s.inConsole(s.audit))
	router.GET(auditRoute+"/export", s.asAdmin(s.exportAudit))
	router.GET(simulatorRoute, s.inConsole(s.simulator))
	router.POST(simulatorRoute, s.inConsole(s.controlSimulator))
}

// inConsole serves admins a page that follows the events of all teams.
func (s *site) inConsole(handle handler) gin.HandlerFunc {
	return s.asAdmin(func(v *visit) error {
		v.allTeams = true
		return handle(v)
	})
}

func (f *frame) adminPlaces() []place {
	places := []place{
		{"done", "Approvals", approvalsRoute},
		{"alert", "Stuck", stuckRoute}, {"clock", "Unfinished", unfinishedRoute}, {"globe", "Health", healthRoute},
		{"trash", "Orphans", orphansRoute}, {"vlan", "VLANs", vlansRoute}, {"search", "Audit", auditRoute}, {"people", "Teams", "/admin/teams"},
		{"chart", "All usage", allUsageRoute}, {"mail", "Mail", mailLogRoute},
	}
	if f.simulated() {
		places = append(places, place{"terminal", "Simulator", simulatorRoute})
	}
	return places
}

var errNoIntent = models.Errorf(models.CodeInvalid, "The form asked for nothing that this page can do.")

// controlCloud pauses or resumes the form's cloud, and leads back to the page.
func (s *site) controlCloud(v *visit, f *form, back string) error {
	change := map[string]func(*models.Tx, models.Actor, string) error{
		"pause": (*models.Tx).PauseCloud, "resume": (*models.Tx).ResumeCloud,
	}[f.Get("intent")]
	if change == nil {
		return errNoIntent
	}
	if err := s.Store.Write(v.ctx, func(tx *models.Tx) error { return change(tx, v.actor, f.Get("cloud")) }); err != nil {
		return err
	}
	return v.redirect(back)
}
