package server

import (
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/slipway-portal/slipway/models"
)

// TestEveryRouteKeepsOutWhomItShould takes its routes from the router, so a new one fails until
// accessRules says who may use it.
func TestEveryRouteKeepsOutWhomItShould(t *testing.T) {
	portal, unseen := startPortal(t), maps.Clone(accessRules)
	portal.register(t, "regular")
	for i, info := range portal.Router.Routes() {
		route := info.Method + " " + info.Path
		if strings.HasPrefix(info.Path, "/broker/") {
			continue // see brokerRules
		}
		rule, listed := accessRules[route]
		if !listed {
			t.Errorf("%s is not in accessRules: say there who may use it", route)
			continue
		}
		delete(unseen, route)
		t.Run(route, func(t *testing.T) {
			cast := newCast(t, portal, i)
			checkRefusals(t, cast, route, rule)
			checkAdmissions(t, cast, route, rule)
		})
	}
	for route := range unseen {
		t.Errorf("%s is in accessRules but not in the router", route)
	}
	t.Run("socket", func(t *testing.T) { checkSocket(t, newCast(t, portal, len(portal.Router.Routes()))) })
}

// takesAnID matches a route that has, beside its team, the ID of something that is the team's.
var takesAnID = regexp.MustCompile(`/:team/.*/:(id|token|invitation)\b`)

func takesTokens(route string) bool {
	return strings.Contains(route, " /api/") || route == "GET /metrics"
}

func checkRefusals(t *testing.T, c *cast, route string, rule accessRule) {
	t.Helper()
	api := takesTokens(route)
	stranger := http.StatusSeeOther
	if api {
		stranger = http.StatusUnauthorized
	}
	before := c.writes(t)
	refused := func(who string, level level, r *http.Request, want int) {
		t.Helper()
		got := c.portal.exchange(t, r)
		if got.status != want || want == http.StatusSeeOther && !got.asksToSignIn() {
			t.Errorf("%s got %d, want %d: %.300s", who, got.status, want, got.body)
		}
		c.checkLeaks(t, level, r.URL.String(), got.text())
		if c.writes(t) != before {
			t.Fatalf("%s changed the database", who)
		}
	}

	for level := range rule.least {
		want := http.StatusForbidden
		if level == anyone {
			want = stranger
		} else if level == outsider && rule.least != admin {
			want = http.StatusNotFound
		}
		refused(level.String(), level, c.request(t, route, rule, c.credentials(level, api)), want)
	}
	if rule.least > anyone {
		refused("an admin with the wrong sort of credential", anyone, c.request(t, route, rule, c.credentials(admin, !api)), stranger)
	}
	if !strings.HasPrefix(route, "GET ") {
		forged := c.request(t, route, rule, c.credentials(admin, api))
		forged.Header.Set("Sec-Fetch-Site", "cross-site")
		refused("another site, in an admin's browser", anyone, forged, http.StatusForbidden)
	}
	if takesAnID.MatchString(route) && rule.least < admin {
		through := strings.Replace(route, ":team", c.elsewhere.Name, 1)
		refused("an outsider, through their own team", outsider, c.request(t, through, rule, c.credentials(outsider, api)), http.StatusNotFound)
	}
}

// checkAdmissions proves that what the others sent was well-formed, and was refused for who sent it.
func checkAdmissions(t *testing.T, c *cast, route string, rule accessRule) {
	t.Helper()
	for level := rule.least; level <= admin; level++ {
		before := c.writes(t)
		r := c.request(t, route, rule, c.credentials(level, takesTokens(route)))
		got := c.portal.exchange(t, r)
		if got.status >= 400 && (!rule.early || got.status != http.StatusConflict) || got.asksToSignIn() {
			t.Fatalf("%s got %d, and should get through: %s", level, got.status, got.body)
		}
		if !rule.invited {
			c.checkLeaks(t, level, r.URL.String(), got.text())
		}
		if changed := c.writes(t) != before; !rule.stirs && changed == (r.Method == http.MethodGet && !rule.audited || rule.idle) {
			t.Errorf("for %s, changed the database: %v", level, changed)
		}
		if r.Method != http.MethodGet {
			return // it can be done only once
		}
	}
}

func checkSocket(t *testing.T, c *cast) {
	t.Helper()
	const last = "the last event"
	c.portal.MustWrite(t, func(tx *models.Tx) error {
		tx.Emit(models.Event{Type: models.EventCloudChanged, Message: last})
		return nil
	})
	for level := anyone; level <= admin; level++ {
		for _, query := range []string{"", "&team=" + c.team.Name} {
			for _, header := range []http.Header{c.credentials(level, true), c.credentials(level, false)} {
				want := http.StatusSwitchingProtocols
				if level == anyone {
					want = http.StatusUnauthorized
				} else if level == outsider && query != "" {
					want = http.StatusNotFound
				}
				status, heard := listenUntil(t, c.portal, "after=0&clouds=true"+query, header, last)
				if status != want || strings.Contains(heard, "secret-server") != (level >= viewer) {
					t.Errorf("%s with %q and %v got %d, want %d: %.300s", level, query, slices.Collect(maps.Keys(header)), status, want, heard)
				}
				c.checkLeaks(t, level, query, heard)
			}
		}
	}
	foreign := c.credentials(admin, false)
	foreign.Set("Origin", "https://other.test")
	if status, _ := listenUntil(t, c.portal, "after=0&clouds=true", foreign, last); status != http.StatusForbidden {
		t.Errorf("another site's page got %d", status)
	}
}

func listenUntil(t *testing.T, portal *testPortal, query string, header http.Header, last string) (status int, heard string) {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(portal.URL, "http")+"/api/v1/events?"+query, header)
	if response == nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err != nil {
		return response.StatusCode, ""
	}
	defer conn.Close()
	var all strings.Builder
	for message := []byte(nil); !strings.Contains(string(message), last); all.Write(message) {
		if _, message, err = conn.ReadMessage(); err != nil {
			t.Fatal(err)
		}
	}
	return response.StatusCode, all.String()
}
