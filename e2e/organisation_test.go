package e2e

import (
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
)

func TestAStrangerSignsInIsApprovedAndRunsOutOfLease(t *testing.T) {
	t.Parallel()
	c, mail := lab(t), startMailServer(t)
	demos := signIn(t, os.Getenv("SLIPWAY_TEST_LAB"), "lab-demo")
	demo, admin := openBrowser(t), openBrowser(t)
	p := startPortal(t, c, append(mail.flags(), "--keystone-sign-in")...)
	p.api(http.MethodPost, "/teams", "{name: research}", nil)
	p.api(http.MethodPatch, "/teams/research", "{approval: {mode: above, thresholds: {vcpus: 1}}, max_lease: 7d}", nil)
	p.api(http.MethodPost, "/teams/research/requests", "{name: campus, kind: network, spec: {existing: campus}}", nil, "Prefer: wait=120")
	p.linkProject("research", demos, "member")
	p.setEmail("admin", "operator@example.org")
	admin.signIn(p)

	demo.signInWithKeystone(p, demos)
	p.setEmail("demo", "demo@example.org")
	demo.follow(`main a[href$="/research/new/server"]`)
	demo.fill("name", "trial")
	demo.click(`label:has([name=flavor][value="m1.medium"])`)
	demo.follow("#confirm")
	demo.await("#wait[data-reason=approval]")
	if demo.text("button[value=approve]") != "" {
		t.Error("who asks is offered to approve")
	}

	link := mail.await("operator@example.org", "Approval wanted")
	admin.do(chromedp.Navigate(link))
	admin.awaitText("#held-plan", "trial")
	c.wantCensus(census{})
	demo.withoutReload(func() {
		admin.follow("button[value=approve]")
		demo.await("#request:not([data-state=queued], [data-state=running])")
	})
	servers := func(status string) bool {
		return len(c.list("compute", "/servers/detail", "servers", "status:"+status+" ")) == 1
	}
	if !strings.Contains(demo.text("#approval"), "admin") || !servers("ACTIVE") {
		t.Fatal("the server is not up, with the admin's approval")
	}

	endLease := func() {
		demo.do(chromedp.Navigate(p.url + "/teams/research/resources/trial"))
		demo.click("#lease-end summary")
		demo.fill("expires_at", "1s")
		demo.follow("#lease-end button")
	}
	endLease()
	demo.withoutReload(func() {
		demo.await("#lease-notice[data-expired]")
		demo.awaitText("#power-trial", "Shelved")
	})
	if mail.await("demo@example.org", "lease"); !servers("SHELVED") && !servers("SHELVED_OFFLOADED") {
		t.Fatal("the server is not shelved")
	}

	// Only now is the grace made short, so that the delete cannot overtake the shelving.
	p.signal(syscall.SIGTERM)
	p.args = append(p.args, "--lease-grace", "1s")
	p.start(t)
	endLease()
	eventually(t, "the server is deleted", func() bool {
		var page struct{ Items []resource }
		p.api(http.MethodGet, "/teams/research/resources?kind=server", "", &page)
		return len(page.Items) == 0
	})
	var rest request
	p.api(http.MethodPost, "/teams/research/requests", "{action: delete, resources: [{name: allow-ssh}]}", &rest)
	p.succeed(rest)
	c.wantCensus(census{})
}
