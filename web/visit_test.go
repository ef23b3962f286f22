package web_test

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// teamPages returns the pages of a team with the resource web: those that read, and those that change.
func (b *tab) teamPages() (reading, changing []string) {
	const web = defaultTeam + "/resources/web"
	return []string{
		defaultTeam, defaultTeam + "/catalog", defaultTeam + "/resources", web, defaultTeam + "/requests", defaultTeam + "/activity", defaultTeam + "/map",
		"/requests/" + b.Resource("web").LastRequestID,
	}, []string{newServer, web + "/edit", web + "/delete", web + "/upgrade"}
}

func TestViewersOnlyRead(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{UserData: "password: hunter2"})
	b.get(defaultTeam+"/resources/web").says("details", "hunter2")
	running := b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}})

	b.actor.Roles[b.Default.ID] = models.Viewer
	reading, changing := b.teamPages()
	for _, route := range append(reading, "/requests/"+running.ID) {
		b.get(route).is(http.StatusOK).says("simulated", "Simulated cloud").omits("hunter2", "/new/", "/edit", "/delete", `name="intent"`)
	}
	for _, route := range changing {
		b.get(route).is(http.StatusForbidden).omits("hunter2")
	}
	for _, route := range append(changing, "/requests/"+running.ID) {
		b.send(http.MethodPost, route, url.Values{"intent": {"cancel"}}).is(http.StatusForbidden)
	}
}

func TestOutsidersAndStrangers(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{})
	reading, changing := b.teamPages()

	b.actor.Roles = map[string]models.Role{b.Team(t, "other").ID: models.Owner}
	for _, route := range append(reading, changing...) {
		b.get(route).is(http.StatusNotFound)
	}
	if home := b.get("/"); home.route != "/teams/other" {
		t.Errorf("the start page led to %s, want the person's own team", home.route)
	}
	b.actor.Roles = nil
	b.get("/").says("main", "not in a team yet", "ada")

	b.actor = nil
	for _, route := range append(reading, changing...) {
		if got, want := b.get(route).route, "/sign-in?next="+url.QueryEscape(route); got != want {
			t.Errorf("a stranger was led to %s, want %s", got, want)
		}
	}
	b.get("/nowhere").is(http.StatusNotFound).says("main", "no page at this address")
}

func TestPeoplesTextIsEscaped(t *testing.T) {
	const markup = `"></textarea><b>bold</b>`
	b := openTab(t, jobstest.New(t))
	b.get(newServer).submit("name", markup, "image", markup, "network", markup).is(http.StatusUnprocessableEntity).omits("<b>")
	b.get(newServer).submit("name", "web", "description", markup, "labels", "note="+markup, "user_data", markup, "ssh_key", adasKey+markup).succeeds()

	b.get(defaultTeam+"/resources/web").says("resource", markup)
	reading, changing := b.teamPages()
	query := url.Values{"q": {markup}, "label": {markup}, "resource": {markup}, "state": {markup}}
	for _, route := range append(reading, changing...) {
		b.get(route).is(http.StatusOK).omits("<b>")
		b.get(route + "?" + query.Encode()).is(http.StatusOK).omits("<b>")
	}
}

func TestOurOwnFaultsAreOnlyApologisedFor(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	if _, err := b.Pool().ExecContext(t.Context(), "ALTER TABLE resources RENAME TO mislaid"); err != nil {
		t.Fatal(err)
	}
	b.get(defaultTeam).is(http.StatusInternalServerError).says("main", "Sorry").omits("no such table")
}
