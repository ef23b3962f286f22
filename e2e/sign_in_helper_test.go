package e2e

import (
	"fmt"
	"net/http"

	"github.com/chromedp/chromedp"
)

// linkProject gives the people of the cloud's project a role in the team, from their next sign-in.
func (p *portal) linkProject(team string, c *cloud, role string) {
	p.tb.Helper()
	p.api(http.MethodPost, "/teams/"+team+"/links", fmt.Sprintf("{project: %q, role: %s}", c.project, role), nil)
}

// signInWithKeystone signs in as the cloud's user, on a portal that was started with --keystone-sign-in.
func (b *browser) signInWithKeystone(p *portal, c *cloud) {
	b.tb.Helper()
	b.do(chromedp.Navigate(p.url + "/sign-in"))
	b.fill("name", c.user)
	b.fill("password", c.password)
	b.follow("main form button")
	b.await("#connection")
}
