package web

import (
	"net/http"
	"slices"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// These two are controls of a server's page, and no actions of a request.
const (
	hardReboot models.Action = "hard_reboot"
	resize     models.Action = "resize"
)

// serverControl is a button of a server's page. One with a page leads there, and any other sends its action.
type serverControl struct {
	action            models.Action
	icon, label, hint string
	page              string
}

var (
	powerControls = []serverControl{
		{models.ActionStart, "play", "Start", "", ""},
		{infra.Unrescue, "play", "End the rescue", "Boots its own disk again", ""},
		{models.ActionStop, "stop", "Stop", "Shuts it down", ""},
		{infra.Reboot, "retry", "Reboot", "Asks its system to restart", ""},
		{hardReboot, "bolt", "Hard reboot", "Cuts the power, and starts it again", ""},
		{models.ActionShelve, "shelf", "Shelve", "Shuts it down and frees its host. It keeps its disk, addresses and volumes", ""},
	}
	changeControls = []serverControl{
		{resize, "resize", "Resize", "", "/edit#field-flavor"},
		{models.ActionRebuild, "server", "Rebuild", "", "/rebuild"},
		{infra.Rescue, "lifebuoy", "Rescue", "Restarts it from a fresh copy of its image, with its own disk as a second one", ""},
	}
	lookControls = []serverControl{
		{infra.ConsoleLog, "terminal", "Console log", "", ""},
		{infra.Console, "screen", "Graphical console", "", ""},
		{infra.Refresh, "activity", "Refresh", "Reads its state from the cloud now", ""},
	}
)

func (s *serverView) offered(controls []serverControl) []serverControl {
	return slices.DeleteFunc(slices.Clone(controls), func(c serverControl) bool { return !s.offers(c.action) })
}

// actOnServer sends a button's action, and leads to where its outcome shows.
func (s *site) actOnServer(v *visit) error {
	if v.Request.Method != http.MethodPost {
		return v.redirect(resourceRoute(v.team.Name, v.Param("name")))
	}
	f, err := v.posted()
	if err != nil {
		return err
	}
	server, err := v.namedServer()
	if err != nil {
		return err
	}
	action := models.Action(f.Get("intent"))
	if _, powers := action.Power(); !powers && !action.IsDeed() && action != hardReboot {
		return errNoIntent
	}
	request, err := s.submitAction(v, f, action)
	switch {
	case f.refuse(err):
		return s.showResource(v, f)
	case err != nil:
		return err
	case action == infra.ConsoleLog:
		return v.redirect(server.route() + "/log")
	case action == infra.Console || action == infra.Rescue:
		return v.redirect(requestRoute(request.ID))
	case f.Has("on_parent") && server.Parent != "":
		return v.redirect(resourceRoute(v.team.Name, server.Parent))
	default:
		return v.redirect(server.route())
	}
}

func (s *site) submitAction(v *visit, f *form, action models.Action) (*models.Request, error) {
	order := intake.Order{
		Action: action, Items: []intake.Item{{Name: v.Param("name"), IfMatch: f.etag()}},
		Idempotency: f.idempotency(v.Request.URL.Path + " " + string(action)),
	}
	if action == hardReboot {
		order.Action, order.Hard = infra.Reboot, true
	}
	return s.Intake.Submit(v.ctx, v.actor, v.team.Name, order)
}
