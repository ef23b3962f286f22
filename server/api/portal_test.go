package api_test

import (
	"bytes"
	"encoding/json"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/server/api"
	"github.com/slipway-portal/slipway/web/address"
)

const (
	publicURL = "https://portal.example/slipway"
	requests  = "/teams/default/requests"
	resources = "/teams/default/resources"

	volume      = `{"kind": "volume", "spec": {"size_gb": 1}}`
	environment = `resources:
  - {kind: network, name: net, spec: {cidr: 10.42.0.0/24}}
  - {kind: volume, name: data, labels: {tier: db}, spec: {size_gb: 1}}
  - kind: server
    name: web
    description: The shop front
    labels: {tier: front}
    spec:
      flavor: m1.small
      image: debian-12
      network: net
      volumes: [data]
      user_data: "password: hunter2"
`
)

type object = map[string]any

func init() { gin.SetMode(gin.TestMode) }

// portal is the API over a real store, intake and simulator. Its calls are an admin's.
type portal struct {
	*jobstest.Portal
	t        *testing.T
	router   *gin.Engine
	actor    *models.Actor
	stopping chan struct{}
	log      *bytes.Buffer
}

func newPortal(t *testing.T) portal {
	t.Helper()
	return serve(t, jobstest.New(t))
}

func serve(t *testing.T, jobs *jobstest.Portal) portal {
	t.Helper()
	p := portal{jobs, t, gin.New(), &models.Actor{ID: "admin", Name: "admin", Admin: true}, make(chan struct{}), new(bytes.Buffer)}
	p.router.NoRoute(api.NotFound)
	api.Mount(p.router, api.Deps{
		Store: jobs.Store.Store, Intake: jobs.Intake, Stopping: p.stopping, Log: slog.New(slog.NewTextHandler(p.log, nil)),
		Stream: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusSwitchingProtocols) }),
	})
	return p
}

// as returns the portal as someone with a role in the default team sees it.
func (p portal) as(role models.Role) portal {
	p.actor = &models.Actor{ID: string(role), Name: string(role), Roles: map[string]models.Role{p.Default.ID: role}}
	return p
}

func (p portal) anonymous() portal {
	p.actor = nil
	return p
}

// outsider returns the portal as someone with no team sees it.
func (p portal) outsider() portal {
	p.actor = &models.Actor{ID: "outsider", Name: "outsider"}
	return p
}

// call sends a request to a path under /api/v1. Each header is "Name: value".
func (p portal) call(method, path, body string, headers ...string) reply {
	ctx := p.t.Context()
	if p.actor != nil {
		ctx = models.WithActor(ctx, *p.actor)
	}
	request := httptest.NewRequestWithContext(ctx, method, publicURL+"/api/v1"+path, strings.NewReader(body))
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Add(name, value)
	}
	public, _ := url.Parse(publicURL)
	recorder := httptest.NewRecorder()
	address.Serve(public, p.router).ServeHTTP(recorder, request)
	return reply{recorder, p.t, method + " " + path}
}

// get returns the answer to a GET that must succeed.
func (p portal) get(path string, headers ...string) reply {
	p.t.Helper()
	return p.call("GET", path, "", headers...).is(200)
}

// build makes the environment, and returns the path of its request.
func (p portal) build() string {
	p.t.Helper()
	path := p.call("POST", requests, environment).is(202).request()
	p.Settle()
	p.get(path).has("state", "succeeded")
	return path
}

type reply struct {
	*httptest.ResponseRecorder
	t    *testing.T
	call string
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.Code != status {
		r.t.Fatalf("%s: want %d, got %d: %s", r.call, status, r.Code, r.Body)
	}
	return r
}

// refused checks for a problem with faults at exactly these locations.
func (r reply) refused(status int, code string, locations ...any) reply {
	r.t.Helper()
	return r.is(status).hasHeader("Content-Type", "application/problem+json").
		has("status", float64(status)).has("code", code).has("errors.*.location", append([]any{}, locations...))
}

func (r reply) has(path string, want any) reply {
	r.t.Helper()
	if diff := cmp.Diff(want, r.at(path)); diff != "" {
		r.t.Errorf("%s: %s (-want +got):\n%s", r.call, path, diff)
	}
	return r
}

func (r reply) hasHeader(name, want string) reply {
	r.t.Helper()
	if got := r.Header().Get(name); got != want {
		r.t.Errorf("%s: want %s %q, got %q", r.call, name, want, got)
	}
	return r
}

func (r reply) lacks(text string) reply {
	r.t.Helper()
	if strings.Contains(r.Body.String(), text) {
		r.t.Errorf("%s: the answer holds %q: %s", r.call, text, r.Body)
	}
	return r
}

// at returns a part of the body by a path such as "items.0.name". A * takes every item.
func (r reply) at(path string) any {
	r.t.Helper()
	var body any
	if err := json.Unmarshal(r.Body.Bytes(), &body); err != nil {
		r.t.Fatalf("%s: %v: %s", r.call, err, r.Body)
	}
	return descend(body, slices.DeleteFunc(strings.Split(path, "."), func(step string) bool { return step == "" }))
}

func (r reply) text(path string) string {
	r.t.Helper()
	text, ok := r.at(path).(string)
	if !ok || text == "" {
		r.t.Fatalf("%s: %s is not text: %s", r.call, path, r.Body)
	}
	return text
}

// request returns the path of the request that the body is.
func (r reply) request() string {
	r.t.Helper()
	return "/requests/" + r.text("id")
}

// missing tells a field that is left out from one that is null.
const missing = "(missing)"

func descend(value any, steps []string) any {
	if len(steps) == 0 {
		return value
	}
	switch value := value.(type) {
	case object:
		if field, ok := value[steps[0]]; ok {
			return descend(field, steps[1:])
		}
	case []any:
		each := make([]any, len(value))
		for i, item := range value {
			each[i] = descend(item, steps[1:])
		}
		if steps[0] == "*" {
			return each
		}
		if i, err := strconv.Atoi(steps[0]); err == nil && i < len(each) {
			return each[i]
		}
	}
	return missing
}
