// The tests follow version 2.17 of the specification. TestSpec<Section> has a subtest for each MUST
// that the section lays on a broker; those that hold for every answer are in checkEveryAnswer. Left
// out are those for what the catalog does not declare: log drains, route and volume services,
// binding rotation and expiry, endpoints, context updates and RequiresApp.
package broker_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/auth"
	"github.com/slipway-portal/slipway/server/broker"
	"github.com/slipway-portal/slipway/web/address"
)

const (
	portalURL = "https://portal.test/cloud"
	async     = "?accepts_incomplete=true"
)

type object = map[string]any

func init() { gin.SetMode(gin.ReleaseMode) }

// platform calls the broker of a portal whose loop runs only while an answer is held, or when the test says.
type platform struct {
	*jobstest.Portal
	t           *testing.T
	handler     http.Handler
	team, token string
	// stalled keeps the loop from running while an answer is held.
	stalled bool
	// ids has those of the catalog, by "service" and by "service/plan".
	ids map[string]string
}

func newPlatform(t *testing.T) *platform {
	t.Helper()
	t.Parallel()
	return platformOn(t, jobstest.New(t))
}

func platformOn(t *testing.T, portal *jobstest.Portal) *platform {
	t.Helper()
	p := &platform{Portal: portal, t: t, team: models.DefaultTeam, ids: map[string]string{}}
	_, p.token = p.Token(t, p.Default, models.Member)
	p.mount()
	return p
}

// mount starts the broker afresh, and reads its catalog.
func (p *platform) mount() {
	router := gin.New()
	broker.Mount(router, broker.Deps{
		Store: p.Store.Store, Intake: p.Intake, Log: slog.New(slog.NewTextHandler(p.t.Output(), nil)),
		WithTimeout: func(ctx context.Context, hold time.Duration) (context.Context, context.CancelFunc) {
			if !p.stalled {
				p.RunFor(hold)
			}
			return context.WithTimeout(ctx, 0)
		},
	})
	public, _ := url.Parse(portalURL)
	p.handler = address.Serve(public, auth.New(p.Store.Store, auth.Options{}).Protect(broker.KeepEscapes(router)))
	for _, s := range p.catalog() {
		p.ids[s.Name] = s.ID
		for _, plan := range s.Plans {
			p.ids[s.Name+"/"+plan.Name] = plan.ID
		}
	}
}

// step is a subtest that goes on from where the last one left the portal.
func (p *platform) step(name string, test func(t *testing.T)) {
	parent := p.t
	defer func() { p.t = parent }()
	if !parent.Run(name, func(t *testing.T) { p.t = t; test(t) }) {
		parent.FailNow()
	}
}

func (p *platform) request(call, body string) *http.Request {
	method, route, _ := strings.Cut(call, " ")
	if route != "/catalog" {
		route = "/service_instances/" + route
	}
	r := httptest.NewRequestWithContext(context.Background(), method, portalURL+"/broker/v2"+route, strings.NewReader(body))
	r.SetBasicAuth(p.team, p.token)
	r.Header.Set("X-Broker-API-Version", "2.17")
	return r
}

// send makes a call such as "GET one/last_operation". A header with no value is left out.
func (p *platform) send(call, body string, headers ...string) reply {
	p.t.Helper()
	r := p.request(call, body)
	for _, line := range headers {
		name, value, _ := strings.Cut(line, ": ")
		if r.Header.Del(name); value != "" {
			r.Header.Set(name, value)
		}
	}
	before, w := p.lastEvent(), httptest.NewRecorder()
	p.handler.ServeHTTP(w, r)
	got := reply{t: p.t, call: call, ResponseRecorder: w}
	if err := json.Unmarshal(w.Body.Bytes(), &got.fields); err != nil || got.fields == nil || w.Header().Get("Content-Type") != "application/json" {
		p.t.Fatalf("%s: %d, and no JSON object: %s", call, w.Code, w.Body)
	}
	got.checkEveryAnswer(r, p.lastEvent() != before)
	return got
}

func (p *platform) lastEvent() int64 {
	seq, err := p.Read(p.t.Context()).LastSeq()
	if err != nil {
		p.t.Fatal(err)
	}
	return seq
}

// body names a service, or a "service/plan", and has any more members.
func (p *platform) body(plan string, more ...string) string {
	service, _, hasPlan := strings.Cut(plan, "/")
	members := []string{fmt.Sprintf(`"service_id": %q, "organization_guid": "org", "space_guid": "space"`, p.ids[service])}
	if hasPlan {
		members = append(members, fmt.Sprintf(`"plan_id": %q`, p.ids[plan]))
	}
	return "{" + strings.Join(append(members, more...), ", ") + "}"
}

// of is the query of a delete, which can poll.
func (p *platform) of(plan string) string { return p.syncOf(plan) + "&accepts_incomplete=true" }

func (p *platform) syncOf(plan string) string {
	service, _, _ := strings.Cut(plan, "/")
	return "?service_id=" + p.ids[service] + "&plan_id=" + p.ids[plan]
}

func (p *platform) poll(path string, begun reply) reply {
	p.t.Helper()
	return p.send("GET "+path+"/last_operation?operation="+begun.text("operation"), "").want(http.StatusOK)
}

// finish does the work of a 202, and polls for it.
func (p *platform) finish(path string, begun reply) reply {
	p.t.Helper()
	begun.want(http.StatusAccepted)
	p.Settle()
	return p.poll(path, begun)
}

// provide makes an instance that takes work, and returns the name of its environment.
func (p *platform) provide(id, plan string, more ...string) string {
	p.t.Helper()
	begun := p.send("PUT "+id+async, p.body(plan, more...))
	p.finish(id, begun).has("state", "succeeded")
	return begun.environment()
}

func (p *platform) wantNothingLeft() {
	p.t.Helper()
	page, err := p.Read(p.t.Context()).Resources(p.Default.ID, models.ResourceFilter{})
	if census := p.Cloud.Census(); err != nil || len(page.Items) > 0 || len(census) > 0 {
		p.t.Errorf("%d resources are left, and in the cloud %v: %v", len(page.Items), census, err)
	}
}
