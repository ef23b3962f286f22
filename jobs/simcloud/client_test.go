package simcloud_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const (
	networks = "/network/v2.0/networks"
	servers  = "/compute/v2.1/servers"
)

type clock struct{ elapsed atomic.Int64 }

func (c *clock) step(d time.Duration) { c.elapsed.Add(int64(d)) }

func (c *clock) now() time.Time {
	return time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC).Add(time.Duration(c.elapsed.Load()))
}

// A client is signed in to a cloud of its own.
type client struct {
	*simcloud.Cloud
	clock
	t              testing.TB
	server         *httptest.Server
	token, project string
}

type reply struct {
	status int
	header http.Header
	body   string
}

func start(tb testing.TB, opts simcloud.Options) *client {
	tb.Helper()
	c := &client{t: tb}
	opts.Now = c.now
	var err error
	if c.Cloud, err = simcloud.New(opts); err != nil {
		tb.Fatal(err)
	}
	c.server = httptest.NewServer(c.Cloud)
	tb.Cleanup(func() {
		if err := c.Close(); err != nil {
			tb.Error(err)
		}
		c.server.Close()
	})
	c.login(simcloud.Project)
	return c
}

func (c *client) login(project string) reply {
	c.t.Helper()
	return c.loginAs(simcloud.User, simcloud.Password, project)
}

func (c *client) loginAs(user, password, project string) reply {
	c.t.Helper()
	r := c.want(http.StatusCreated, "POST", "/identity/v3/auth/tokens", `{"auth": {
		"identity": {"methods": ["password"], "password": {"user": {"name": %q, "domain": {"id": "default"}, "password": %q}}},
		"scope": {"project": {"name": %q, "domain": {"id": "default"}}}}}`, user, password, project)
	c.token, c.project = r.header.Get("X-Subject-Token"), r.text("token", "project", "id")
	return r
}

func (c *client) try(ctx context.Context, method, path, body string) (reply, error) {
	req, err := http.NewRequestWithContext(ctx, method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		return reply{}, err
	}
	req.Header.Set("X-Auth-Token", c.token)
	req.Header.Set("X-OpenStack-Nova-API-Version", "2.60")
	resp, err := c.server.Client().Do(req)
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = resp.Body.Close() }()
	data, err := io.ReadAll(resp.Body)
	return reply{resp.StatusCode, resp.Header, string(data)}, err
}

func (c *client) want(status int, method, path, format string, args ...any) reply {
	c.t.Helper()
	r, err := c.try(c.t.Context(), method, path, fmt.Sprintf(format, args...))
	if err != nil || r.status != status {
		c.t.Fatalf("%s %s = %d %s, %v; want %d", method, path, r.status, r.body, err, status)
	}
	return r
}

func (c *client) get(path string) reply {
	c.t.Helper()
	return c.want(http.StatusOK, "GET", path, "")
}

func (c *client) createNetwork(status int) reply {
	c.t.Helper()
	return c.want(status, "POST", networks, `{"network": {}}`)
}

func (c *client) createPort() string {
	c.t.Helper()
	campus := c.get(networks+"?name=campus").text("networks", 0, "id")
	return c.want(http.StatusCreated, "POST", "/network/v2.0/ports", `{"port": {"network_id": %q}}`, campus).text("port", "id")
}

func (c *client) createServer(status int, port string) reply {
	c.t.Helper()
	image := c.get("/image/v2/images").text("images", 0, "id")
	return c.want(status, "POST", servers,
		`{"server": {"name": "web", "flavorRef": %q, "imageRef": %q, "networks": [{"port": %q}]}}`, c.flavor("m1.tiny"), image, port)
}

func (c *client) wantServer(id, status string) {
	c.t.Helper()
	if got := c.get(servers+"/"+id).text("server", "status"); got != status {
		c.t.Fatalf("the server is %s, want %s", got, status)
	}
}

func (c *client) wantCensus(want map[string]int) {
	c.t.Helper()
	if diff := cmp.Diff(want, c.Census(), cmpopts.EquateEmpty()); diff != "" {
		c.t.Fatalf("census (-want +got):\n%s", diff)
	}
}

// text follows a path of keys and indexes into the body.
func (r reply) text(path ...any) string {
	var v any
	if err := json.Unmarshal([]byte(r.body), &v); err != nil {
		return err.Error()
	}
	for _, step := range path {
		if i, ok := step.(int); ok {
			v = v.([]any)[i]
		} else {
			v = v.(map[string]any)[step.(string)]
		}
	}
	return fmt.Sprint(v)
}
