package web

import (
	"slices"
	"time"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	// A deed that has failed is shown on its server's page for this long.
	failureNews = 10 * time.Minute
	// An environment with more servers than this leaves their controls to their own pages.
	mostServerCards = 3
)

// The powers that a server can be seen in, and no spec asks for.
const paused, suspended, rescued = "paused", "suspended", "rescued"

// readings change nothing, and would crowd out of a history what does.
var readings = []models.Action{infra.Refresh, infra.ConsoleLog, infra.Console}

// serverView is a server's share of its own page, or of its environment's.
type serverView struct {
	// expired is set while its lease, or its parent's, keeps it shelved.
	expired bool
	*models.Resource
	spec   *spec.Server
	team   string
	member bool
	// onParent is set on its environment's page, which its buttons then lead back to.
	onParent bool
	// inCloud is set if the cloud has it, as far as is known.
	inCloud bool
	// deeds are those under way, and the newest if it has just failed.
	deeds []*models.Request
	log   []infra.LoggedAction
}

// loadServers does nothing for a kind that neither is a server nor has any as parts.
func (v *visit) loadServers(view *resourceView) (err error) {
	if view.Kind == spec.KindServer {
		view.server, err = v.loadServer(view.Resource)
	}
	if view.environment == nil {
		return err
	}
	parts := slices.DeleteFunc(slices.Clone(view.environment.parts), func(r *models.Resource) bool { return r.Kind != spec.KindServer })
	if len(parts) > mostServerCards {
		return nil
	}
	for _, part := range parts {
		server, err := v.loadServer(part)
		if err != nil {
			return err
		}
		server.onParent, view.serverParts = true, append(view.serverParts, server)
	}
	return nil
}

// namedServer loads the route's :name, which must be a server.
func (v *visit) namedServer() (*serverView, error) {
	r, err := v.db.Resource(v.team.ID, v.Param("name"))
	if err != nil {
		return nil, err
	}
	return v.loadServer(r)
}

func (v *visit) loadServer(r *models.Resource) (*serverView, error) {
	server, ok := r.Spec.(*spec.Server)
	if !ok {
		return nil, models.Errorf(models.CodeNotFound, "%s is %s, and only a server has this page.", r.Name, r.Kind.WithArticle())
	}
	s := &serverView{Resource: r, spec: server, team: v.team.Name, member: v.can(models.Member)}
	_, row, err := v.db.ServerOf(r.ID)
	if s.inCloud = row != nil; s.inCloud {
		s.log, err = v.db.ActionLog(row.ID)
	}
	if err != nil {
		return nil, err
	}
	recent, err := v.db.Requests(models.RequestFilter{ResourceID: r.ID, Paging: models.Paging{Limit: historyLength}})
	for i, request := range recent.Items {
		justFailed := i == 0 && request.State == models.RequestFailed && nowIn(v.ctx).Sub(*request.FinishedAt) < failureNews
		if request.Deed != nil && (justFailed || !request.Ended()) {
			s.deeds = append(s.deeds, request)
		}
	}
	return s, err
}

func (s *serverView) route() string { return resourceRoute(s.team, s.Name) }

func (s *serverView) power() string {
	if !s.inCloud {
		return ""
	}
	return s.Outputs["power"]
}

// haltedOutside reports whether it is to run and does not, by no request of Slipway's.
func (s *serverView) haltedOutside() bool {
	return s.spec.Power == "" && !s.expired && s.State.Built() && slices.Contains([]string{spec.Stopped, spec.Shelved, paused, suspended}, s.power())
}

// offers reports whether an action fits the server's state, and would be taken from the visitor.
func (s *serverView) offers(action models.Action) bool {
	if !s.member || !s.inCloud || s.Doomed {
		return false
	}
	is := func(powers ...string) bool { return slices.Contains(powers, s.power()) }
	switch action {
	case infra.Refresh:
		return true
	case infra.ConsoleLog:
		return !is(spec.Shelved)
	case infra.Console:
		return is(spec.Running, rescued)
	case infra.Reboot:
		return s.atRest() && is(spec.Running)
	case infra.Rescue:
		return s.atRest() && is(spec.Running, spec.Stopped, "") && !s.spec.BootsFromVolume()
	case infra.Unrescue:
		return is(rescued) && !slices.ContainsFunc(s.deeds, disturbs) // a change may be waiting for it
	case hardReboot:
		// It is the way out of a soft one that hangs, and the only way to start a pool's server.
		hurries := !slices.ContainsFunc(s.deeds, func(r *models.Request) bool {
			return disturbs(r) && (r.Action != infra.Reboot || r.Deed.Hard)
		})
		return hurries && !s.State.Busy() && (is(spec.Running, "") || isReplica(s.Resource) && is(spec.Stopped, paused, suspended))
	default:
		return s.atRest() && !isReplica(s.Resource) && !s.expired && map[models.Action]bool{
			models.ActionStart:   is(spec.Stopped, spec.Shelved, paused, suspended),
			models.ActionStop:    is(spec.Running),
			models.ActionShelve:  is(spec.Running, spec.Stopped),
			models.ActionRebuild: s.spec.Power != spec.Shelved || len(s.spec.Uses) == 0,
			resize:               s.Parent == "",
		}[action]
	}
}

func (s *serverView) atRest() bool { return !s.State.Busy() && !slices.ContainsFunc(s.deeds, disturbs) }

func disturbs(request *models.Request) bool { return !request.Ended() && request.Deed.Disturbs() }

// resizeNote is for the plan of an edit that changes a server's size.
func (e *editor) resizeNote() string {
	if e.kind != spec.KindServer || e.stored == nil || e.plan == nil || e.plan.Resources[0].Change != models.VerbUpdate {
		return ""
	}
	switch stored := storedSpec[spec.Server](e); {
	case e.Get("flavor") == stored.Flavor:
		return ""
	case stored.Power != "":
		return "It is resized in place, and is " + stored.Power + " again afterwards."
	default:
		return "A change of size restarts the server. It keeps its disk and its addresses."
	}
}
