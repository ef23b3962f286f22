package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// The overview shows this many rows of each list, and links to the rest.
const glance = 6

// basicKinds are counted on the overview even by a team that has none.
var basicKinds = []spec.Kind{spec.KindServer, spec.KindVolume, spec.KindNetwork, spec.KindSecurityGroup}

type overviewView struct {
	frame
	census          census
	servers, ailing models.Page[*models.Resource]
	// ending have expired, or are about to.
	ending []*models.Resource
	// drift has a sentence for each degraded resource, by its ID.
	drift map[string]string
	// Unfinished requests are either held up by something that needs a person, or running.
	heldUp, running []*models.Request
	events          []models.Event
	limits          []quotaRow
	// home is the team's default identity, if it has one.
	home   *spec.Identity
	policy spec.Policy
}

func (s *site) overview(v *visit) (err error) {
	view, few := overviewView{frame: v.frame, policy: s.Intake.Policy()}, models.Paging{Limit: glance}
	if view.census, err = v.db.CountResources(v.team.ID); err != nil {
		return err
	}
	if view.servers.Items, err = someServers(v.db, v.team.ID); err != nil {
		return err
	}
	if view.ailing, err = v.db.Resources(v.team.ID, models.ResourceFilter{States: ailingStates, NoChildren: true, Paging: few}); err != nil {
		return err
	}
	if view.drift, err = driftByResource(v.db, view.ailing.Items); err != nil {
		return err
	}
	if view.ending, err = v.db.EndingLeases(v.team.ID, glance+1); err != nil {
		return err
	}
	if err := view.loadBounds(v.db); err != nil {
		return err
	}
	unfinished, err := v.db.Requests(models.RequestFilter{TeamID: v.team.ID, Unfinished: true})
	if err != nil {
		return err
	}
	for _, request := range unfinished.Items {
		if request.Waiting.Troubled() {
			view.heldUp = append(view.heldUp, request)
		} else {
			view.running = append(view.running, request)
		}
	}
	events, _, err := v.db.Events(models.EventFilter{TeamIDs: []string{v.team.ID}, Coarse: true, Newest: true})
	if err != nil {
		return err
	}
	// The lists above already show where each resource stands, and a program may read credentials all day.
	events = slices.DeleteFunc(events, func(e models.Event) bool {
		return strings.HasPrefix(e.Type, "resource.") || e.Type == "credentials.read" || inPassing(e)
	})
	view.heldUp, view.running, view.events = firstFew(view.heldUp), firstFew(view.running), firstFew(events)
	if err := errors.Join(v.db.EstimateRequests(view.running...), v.db.EstimateResources(view.servers.Items...)); err != nil {
		return err
	}
	return v.show(http.StatusOK, "Overview", overviewPage(view))
}

// someServers has pools, which stand for their servers, and the servers that stand alone or are parts.
func someServers(db models.Reader, teamID string) (servers []*models.Resource, err error) {
	var environments []string
	for _, kind := range []spec.Kind{spec.KindPool, spec.KindServer, spec.KindEnvironment} {
		page, err := db.Resources(teamID, models.ResourceFilter{Kind: kind, NoChildren: kind == spec.KindServer, Paging: models.Paging{Limit: glance}})
		if err != nil {
			return nil, err
		}
		for _, r := range page.Items {
			if kind == spec.KindEnvironment {
				environments = append(environments, r.ID)
			} else {
				servers = append(servers, r)
			}
		}
	}
	parts, err := db.Children(environments...)
	return firstFew(append(servers, slices.DeleteFunc(parts, func(r *models.Resource) bool { return r.Kind != spec.KindServer })...)), err
}

// loadBounds reads what holds the team's growth back.
func (v *overviewView) loadBounds(db models.Reader) error {
	used, err := db.TeamUsage(v.team.ID)
	if err != nil {
		return err
	}
	v.limits = slices.DeleteFunc(limitRows(v.team, used), func(row quotaRow) bool { return row.Limit <= 0 })
	homes, err := db.ResourcesNamed(v.team.ID, []string{v.team.Identity})
	if len(homes) > 0 {
		v.home, _ = homes[0].Spec.(*spec.Identity)
	}
	return err
}

func driftByResource(db models.Reader, resources []*models.Resource) (map[string]string, error) {
	var ids []string
	for _, r := range resources {
		ids = append(ids, r.ID)
	}
	objects, err := db.Objects(ids...)
	if err != nil {
		return nil, err
	}
	ofParts, err := db.DriftOfParts(resources...)
	drift := map[string]string{}
	for id, sentences := range ofParts {
		drift[id] = strings.Join(sentences, " ")
	}
	for _, object := range objects {
		drift[object.ResourceID] = strings.TrimSpace(drift[object.ResourceID] + " " + object.Drift())
	}
	return drift, err
}

func firstFew[T any](all []T) []T { return all[:min(len(all), glance)] }

func (v overviewView) resourcesRoute(filter, value string) string {
	return withQuery(teamRoute(v.team.Name, "resources"), filter, value)
}

// census is a team's resources, counted.
type census []models.ResourceCount

// count takes an empty kind or state as any.
func (c census) count(kind spec.Kind, state models.ResourceState) (n int) {
	for _, row := range c {
		if (kind == "" || row.Kind == kind) && (state == "" || row.State == state) {
			n += row.Count
		}
	}
	return n
}

// health says how the resources of a kind are doing.
func (c census) health(kind spec.Kind) (tone, string) {
	all, ready, failed := c.count(kind, ""), c.count(kind, models.ResourceReady), c.count(kind, models.ResourceFailed)
	deferred := c.count(kind, models.ResourceDeferred)
	switch {
	case all == 0:
		return neutral, "None yet"
	case failed > 0:
		return bad, figure(failed) + " failed"
	case c.count(kind, models.ResourceDegraded) > 0:
		return warn, figure(c.count(kind, models.ResourceDegraded)) + " degraded"
	case ready+deferred < all:
		return info, figure(all-ready-deferred) + " in progress"
	case deferred > 0:
		return neutral, figure(deferred) + " deferred"
	default:
		return good, "All ready"
	}
}
