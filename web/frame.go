package web

import (
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/web/address"
)

// teamCookie remembers the team that was last visited, for the pages that belong to none.
const teamCookie = "slipway_team"

// frame is what the layout shows around every page.
type frame struct {
	actor models.Actor
	known bool
	// team is the page's team, or else the last one visited. It is nil for someone who has none.
	team   *models.Team
	teams  []*models.Team
	clouds models.Clouds
	// source is the route that renders the page again, and place is where it is in the side bar.
	source, place string
	// seq is the last event before the page's data was read.
	seq int64
	// allTeams has the page follow the events of all teams.
	allTeams bool
	news     news
	// ownRequest is the ID of the request whose page this is, and which so needs no notice.
	ownRequest string
}

// place is a link of the side bar.
type place struct{ icon, label, route string }

func (v *visit) loadFrame() (err error) {
	// First, so that whatever the page then misses comes to it as an event.
	if v.seq, err = v.db.LastSeq(); err != nil {
		return err
	}
	if v.clouds, err = v.db.Clouds(); err != nil || !v.known {
		return err
	}
	teams, err := v.db.Teams(v.actor, models.Paging{})
	if err != nil || len(teams.Items) == 0 {
		return err
	}
	v.teams = teams.Items
	last, _ := v.Cookie(teamCookie)
	i := slices.IndexFunc(v.teams, func(t *models.Team) bool { return t.Name == last })
	if i < 0 {
		// An admin sees every team, and would rather start in one of their own.
		i = slices.IndexFunc(v.teams, func(t *models.Team) bool { return v.actor.Roles[t.ID] != "" })
	}
	v.team = v.teams[max(i, 0)]
	return nil
}

// enter makes the page one of this team's.
func (v *visit) enter(team *models.Team) {
	if v.team == nil || v.team.ID != team.ID {
		v.remember(teamCookie, team.Name)
	}
	v.team = team
}

// remember has the browser keep something that is no secret.
func (v *visit) remember(name, value string) {
	const year = 365 * 24 * 60 * 60
	http.SetCookie(v.Writer, &http.Cookie{ //nolint:gosec // Secure wherever the portal has TLS
		Name: name, Value: value, Path: address.Path(v.ctx, "/"), MaxAge: year,
		HttpOnly: true, Secure: address.Base(v.ctx).Scheme == "https", SameSite: http.SameSiteLaxMode,
	})
}

// can reports whether the visitor has at least this role in the page's team.
func (f *frame) can(role models.Role) bool { return f.team != nil && f.actor.Can(f.team.ID, role) }

func (f *frame) simulated() bool {
	return slices.ContainsFunc(f.clouds, func(c *models.Cloud) bool { return c.Simulated })
}

func (f *frame) teamPlaces() []place {
	if f.team == nil {
		return nil
	}
	return []place{
		{"overview", "Overview", teamRoute(f.team.Name)},
		{"catalog", "Catalog", catalogRoute(f.team.Name)},
		{"resources", "Resources", teamRoute(f.team.Name, "resources")},
		{"map", "Map", mapRoute(f.team.Name)},
		{"requests", "Requests", teamRoute(f.team.Name, "requests")},
		{"activity", "Activity", teamRoute(f.team.Name, "activity")},
		{"chart", "Usage", usageRoute(f.team.Name)},
		{"settings", "Settings", teamRoute(f.team.Name, "settings")},
	}
}

func (f *frame) isAt(p place) bool {
	// Every page of a team is under its overview.
	overview := f.team != nil && p.route == teamRoute(f.team.Name)
	return f.place == p.route || !overview && strings.HasPrefix(f.place, p.route+"/")
}

// eventsRoute is where the page's socket connects.
func (f *frame) eventsRoute() string {
	query := url.Values{"after": {strconv.FormatInt(f.seq, 10)}, "clouds": {"true"}, "own": {"true"}}
	if f.team != nil && !f.allTeams {
		query.Set("team", f.team.Name)
	}
	return "/api/v1/events?" + query.Encode()
}
