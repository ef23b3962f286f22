package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
)

// plant has a stranger make an object, and returns its path.
func plant(p *jobstest.Portal, of infra.Type, body string, args ...any) string {
	at := whereabouts[of].path
	made := p.Outside(http.MethodPost, strings.TrimSuffix(at, "/"), fmt.Sprintf(`{%q: {%s}}`, of, fmt.Sprintf(body, args...)))
	return fmt.Sprint(at, made["id"])
}

// plantLookalikes makes objects with the names that the tests give theirs, and with another
// installation's marker. It returns how each looks, by its path.
func plantLookalikes(p *jobstest.Portal) map[string]map[string]any {
	marker := infra.Marker("someoneelses", models.NewID())
	return looksOf(p,
		plant(p, "network", `"name": "net"`),
		plant(p, "router", `"name": "net", "description": %q`, marker),
		plant(p, "security_group", `"name": "web"`),
		plant(p, "volume", `"name": "data", "size": 1, "metadata": {"slipway": %q}`, marker),
	)
}

func looksOf(p *jobstest.Portal, paths ...string) map[string]map[string]any {
	p.RunFor(10 * time.Second) // for a volume to be made
	looks := map[string]map[string]any{}
	for _, at := range paths {
		looks[at] = p.Outside(http.MethodGet, at, "")
	}
	return looks
}

func TestAStrangerWithOurNameOrMarkerPlusASuffixIsLeftAlone(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	strangers := plantLookalikes(p)
	request := p.Apply(network(), group("web"), volume("data", 1))
	_, rows := standing(t, p)
	for _, row := range rows {
		body, ok := map[infra.Type]string{
			"network":        `"name": "net-2", "description": "%s-2"`,
			"security_group": `"name": "web-2", "description": "%s-2"`,
			"volume":         `"name": "data-2", "size": 1, "metadata": {"slipway": "%s-2"}`,
		}[row.Type]
		if ok {
			strangers[plant(p, row.Type, body, row.Marker)] = nil
		}
	}
	p.Clock.Step(10 * time.Second)
	for at := range strangers {
		strangers[at] = p.Outside(http.MethodGet, at, "")
	}
	foreign := p.Cloud.Census()

	// Each create fails once, so that it is searched for, on a cloud that ignores filters.
	for _, path := range []string{"/networks$", "/routers$", "/security-groups$", "/volumes$"} {
		p.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: path, Times: 1})
	}
	p.Proxy = func(w http.ResponseWriter, r *http.Request) {
		r.URL.RawQuery = ""
		p.Cloud.ServeHTTP(w, r)
	}
	p.Succeed(request)
	p.RunFor(jobstest.SweepInterval)
	if findings := audit(t, p, foreign); findings != nil {
		t.Error(findings)
	}
	if orphans, err := p.Read(t.Context()).Orphans(models.System, models.Paging{}); err != nil || len(orphans.Items) > 0 {
		t.Errorf("orphans = %v, %v", orphans.Items, err)
	}
	p.Succeed(p.Delete("net", "web", "data"))
	p.RunFor(time.Minute)
	wantCloud(t, p, foreign)
	for at, was := range strangers {
		if diff := cmp.Diff(was, p.Outside(http.MethodGet, at, "")); diff != "" {
			t.Errorf("%s has changed:\n%s", at, diff)
		}
	}
}

func TestAStrangersPortBlocksADeleteUntilItIsGone(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"net", "web"} {
		t.Run(name, func(t *testing.T) {
			p := jobstest.New(t)
			p.Succeed(p.Apply(network(), group("web")))
			port := plant(p, "port", `"name": "squatter", "network_id": %q, "security_groups": [%q]`,
				p.Resource("net").Outputs["network_id"], p.Resource("web").Outputs["security_group_id"])
			request := p.Delete(name)
			p.RunFor(2 * time.Minute)
			wantWait(t, p.Reread(request), models.ReasonBlocked, strings.TrimPrefix(port, whereabouts["port"].path)+" (squatter)")
			if p.Outside(http.MethodDelete, port, "") == nil {
				t.Fatal("the stranger's port was deleted")
			}
			p.Succeed(request)
		})
	}
}

func TestEveryPageOfPortsIsSeen(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Succeed(p.Apply(network()))
	for range 250 { // Neutron's pages hold 100
		plant(p, "port", `"network_id": %q, "description": %q`, p.Resource("net").Outputs["network_id"], infra.Marker(p.Installation(), models.NewID()))
	}
	p.RunFor(jobstest.SweepInterval + time.Second)
	if orphans := strings.Count(p.Dump(t, "orphans"), "\n"); orphans != 250 {
		t.Errorf("the sweep found %d of 250 ports", orphans)
	}
	request := p.Delete("net")
	p.RunFor(time.Second)
	wantWait(t, p.Reread(request), models.ReasonBlocked, "and 245 more")
}
