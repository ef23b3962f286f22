package web_test

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"golang.org/x/net/html"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web"
	"github.com/slipway-portal/slipway/web/address"
)

// The tests reach the portal under a sub-path, and fail on any link that leaves it.
const (
	subPath     = "/portal"
	defaultTeam = "/teams/default"
	adasKey     = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKAcCyTSo46g4LHCE5X8IF2A1yDTYloUDwDcLiVCNdOP ada@laptop"
)

// tab is a browser without scripts.
type tab struct {
	*jobstest.Portal
	t       *testing.T
	handler http.Handler
	// actor is nil for a stranger.
	actor *models.Actor
}

// shown is a page in a tab.
type shown struct {
	tab         *tab
	status      int
	route, html string
	root        *html.Node
}

// openTab has a member of the default team look at the portal.
func openTab(t *testing.T, portal *jobstest.Portal) *tab {
	gin.SetMode(gin.TestMode)
	var user *models.User
	portal.MustWrite(t, func(tx *models.Tx) (err error) {
		user, err = tx.CreateUser("ada", false)
		return err
	})
	actor := &models.Actor{ID: user.ID, Name: user.Name, Roles: map[string]models.Role{portal.Default.ID: models.Member}}
	b := &tab{Portal: portal, t: t, actor: actor}
	b.mount()
	return b
}

func (b *tab) mount() {
	router := gin.New()
	web.Mount(router, web.Deps{Store: b.Store.Store, Intake: b.Intake, Log: slog.New(slog.NewTextHandler(b.t.Output(), nil))})
	router.NoRoute(web.NotFound)
	b.handler = address.Serve(&url.URL{Scheme: "http", Host: "example.com", Path: subPath}, router)
}

func (b *tab) get(route string) *shown {
	b.t.Helper()
	return b.send(http.MethodGet, route, nil)
}

// send follows redirects.
func (b *tab) send(method, route string, values url.Values) *shown {
	b.t.Helper()
	ctx := b.t.Context()
	if b.actor != nil {
		ctx = models.WithActor(ctx, *b.actor)
	}
	request := httptest.NewRequestWithContext(ctx, method, subPath+route, strings.NewReader(values.Encode()))
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response := httptest.NewRecorder()
	b.handler.ServeHTTP(response, request)
	if response.Code == http.StatusSeeOther {
		return b.get(b.routeOf(response.Header().Get("Location")))
	}
	page := &shown{tab: b, status: response.Code, route: route, html: response.Body.String()}
	var err error
	if page.root, err = html.Parse(response.Body); err != nil {
		b.t.Fatal(err)
	}
	for node := range page.root.Descendants() {
		_, outward := attribute(node, "target")
		for _, a := range node.Attr {
			if slices.Contains([]string{"href", "src", "action"}, a.Key) && !outward && !strings.HasPrefix(a.Val, "#") {
				b.routeOf(a.Val)
			}
			if a.Key == "style" || strings.HasPrefix(a.Key, "on") {
				b.t.Errorf("%s has the attribute %s, which its content security policy blocks", route, a.Key)
			}
		}
	}
	if method == http.MethodPost {
		page.canBeFetchedAgain()
	}
	return page
}

// canBeFetchedAgain does as refresh.js does on an event. That leaves a page whose source lacks one of its live regions.
func (p *shown) canBeFetchedAgain() {
	p.tab.t.Helper()
	if !strings.Contains(p.html, " data-live") || strings.Contains(p.html, " data-preview") {
		return
	}
	source, _ := attribute(p.find("class", "shell"), "data-source")
	again := p.tab.get(p.tab.routeOf(source))
	for node := range p.root.Descendants() {
		if _, live := attribute(node, "data-live"); live {
			id, _ := attribute(node, "id")
			again.find("id", id)
		}
	}
}

func (b *tab) routeOf(link string) string {
	b.t.Helper()
	route, ok := strings.CutPrefix(link, subPath)
	if !ok {
		b.t.Fatalf("the link %q leaves the portal's sub-path", link)
	}
	return route
}

// standUp makes the network net and a server on it, with any other items.
func (b *tab) standUp(name string, server spec.Server, others ...intake.Item) {
	b.t.Helper()
	server.Flavor, server.Image, server.Network = "m1.small", "debian-12", "net"
	b.Succeed(b.Apply(append(others, intake.Item{Name: name, Spec: &server}, intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}})...))
}
