package e2e

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

var tourCrowd = flag.Int("tour-crowd", 0, "hundreds of resources more, for the pages that are checked to show")

// tour leads a browser through one page of each sort, on a portal that has something to show on all.
type tour struct {
	*browser
	p *portal
	// sorts names each resource and request by what decides the look of its pages.
	sorts map[string]string
	look  func(sort string)
}

func newTour(t *testing.T) *tour {
	t.Helper()
	b := openBrowser(t)
	c, sim := simulator(t, simcloud.Options{Instant: true})
	p := startPortal(t, c, "--dns-zones", "sim.test", "--vlan-range", "physnet1:100-199", "--stuck-after", "1s", "--webhook-allow", "127.0.0.1",
		"--keystone-sign-in")
	p.linkProject("default", c, "member")
	receiver := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(receiver.Close)
	p.api(http.MethodPost, "/teams/default/webhooks", "{events: [request.failed], url: '"+receiver.URL+"'}", nil)
	file, err := os.ReadFile("testdata/tour.yaml")
	must(t, err)
	p.succeed(p.apply(string(file)))
	crowd(p, sim, *tourCrowd)
	p.finish(p.apply("{name: too-big, kind: server, spec: {flavor: unplaceable, image: debian-12, network: net}}"))
	sim.SetQuota(simcloud.Volume, "gigabytes", 1)
	waiting := p.apply("{name: one-too-many, kind: volume, spec: {size_gb: 500}}")
	eventually(t, "a request waits for quota", func() bool { return p.reread(waiting).Waiting.Reason == "quota" })
	p.api(http.MethodPatch, "/teams/default", "approval: {mode: above, thresholds: {servers: 4}}", nil)
	p.apply("{name: awaited, kind: server, count: 5, spec: {flavor: m1.tiny, image: debian-12, network: net}}")
	return &tour{browser: b, p: p, sorts: map[string]string{}}
}

// crowd adds networks, each with 66 servers and 33 volumes.
func crowd(p *portal, sim *simcloud.Cloud, networks int) {
	for n := range networks {
		liftQuotas(sim)
		var file strings.Builder
		fmt.Fprintf(&file, "- {name: site-%d, kind: network, spec: {cidr: 10.%d.0.0/24}}\n", n, 100+n)
		for i := range 33 {
			fmt.Fprintf(&file, `- {name: s%[1]d-web-%[2]d, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: site-%[1]d}}
- {name: s%[1]d-db-%[2]d, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: site-%[1]d, volumes: [s%[1]d-disk-%[2]d]}}
- {name: s%[1]d-disk-%[2]d, kind: volume, spec: {size_gb: 1}}
`, n, i)
		}
		p.succeed(p.apply(file.String()))
	}
}

// take calls look on each page: those that links lead to, and those that only a form does.
func (t *tour) take(look func(sort string)) {
	t.look = look
	t.show("/sign-in", "sign-in-keystone")
	t.submit("main form button", "sign-in-keystone-refused")
	t.show("/sign-in?with=password", "sign-in")
	t.submit("main form button", "sign-in-refused")
	t.do(chromedp.Navigate(t.p.signInLink()))
	look("sign-in-link")
	t.signIn(t.p)
	t.show("/teams/default/resources/nothing", "not-found")

	server := "/teams/default/resources/a-server-with-the-longest-name-that-a-label-of-the-dns-can-have"
	t.open(server)
	t.follow("#controls [value=console_log]")
	t.await("#lines")
	look("resource-log")
	t.open(server)
	t.submit(`form[action$="/diagnosis"] button`, "resource-diagnosis")
	t.open("/teams/default/new/server")
	t.fill("name", "Not a name")
	t.submit("#confirm", "form-refused")
	t.show("/search?q=e", "search-results")
	t.open("/teams/default/resources")
	t.click("#select-all")
	look("resources-selected")
	t.submit("#bulk button[value=delete]", "selection-delete")
	t.open("/teams/default/settings")
	t.submit(`form[action$="#invitations"] button.primary`, "settings-secret")
	t.show(strings.TrimPrefix(t.text(".copyable code"), t.p.url), "invitation")

	t.followLinks(server, "/teams/default")
}

func (t *tour) open(route string) { t.do(chromedp.Navigate(t.p.url + route)) }

func (t *tour) show(route, sort string) {
	t.open(route)
	t.look(sort)
}

// submit presses a button, whatever the browser thinks of its form, and looks at the page that comes.
func (t *tour) submit(button, sort string) {
	t.eval("[...document.forms].map(form => form.noValidate = true)")
	t.follow(button)
	t.look(sort)
}

func (t *tour) followLinks(routes ...string) {
	t.readSorts()
	seen := map[string]bool{"resource-log": true}
	for ; len(routes) > 0; routes = routes[1:] {
		sort := t.sortOf(routes[0])
		if seen[sort] || strings.HasPrefix(sort, "api-") || sort == "inventory" {
			continue
		}
		seen[sort] = true
		t.open(routes[0])
		var links []string
		must(t.tb, json.Unmarshal([]byte(t.eval(`JSON.stringify([...document.querySelectorAll("a[href^='/']")].map(a => a.getAttribute("href")))`)), &links))
		routes = append(routes, links...)
		if status := t.eval("performance.getEntriesByType('navigation')[0].responseStatus"); status != "200" {
			t.tb.Errorf("a link leads to %s, which answers %s", routes[0], status)
		}
		t.look(sort)
	}
	for _, sort := range []string{"overview", "new-server", "server-failed", "request-running", "request-queued", "admin-stuck", "account"} {
		if !seen[sort] {
			t.tb.Errorf("no link led to %s, only to %v", sort, slices.Sorted(maps.Keys(seen)))
		}
	}
}

func (t *tour) readSorts() {
	var resources, requests struct {
		Items []struct{ ID, Name, Kind, State string }
		Next  string
	}
	for more := true; more; more = resources.Next != "" {
		cursor := resources.Next
		resources.Next = ""
		t.p.api(http.MethodGet, "/teams/default/resources?limit=100&cursor="+cursor, "", &resources)
		for _, r := range resources.Items {
			t.sorts[r.Name] = strings.TrimSuffix(r.Kind+"-"+r.State, "-ready")
		}
	}
	t.p.api(http.MethodGet, "/teams/default/requests", "", &requests)
	for _, r := range requests.Items {
		t.sorts[r.ID] = "request-" + r.State
	}
}

func (t *tour) sortOf(route string) string {
	link, err := url.Parse(route)
	must(t.tb, err)
	switch path := strings.Split(strings.Trim(strings.TrimPrefix(link.Path, "/teams/default"), "/"), "/"); {
	case path[0] == "":
		return "overview"
	case len(path) == 2 && (path[0] == "resources" || path[0] == "requests"):
		return t.sorts[path[1]]
	case len(path) > 2 && path[0] == "resources":
		return "resource-" + path[2] // alike for all kinds
	default:
		return strings.Trim(strings.Join(path, "-")+"-"+link.Query().Get("blueprint"), "-")
	}
}
