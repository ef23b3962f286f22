package openstack

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

const scriptedPassword = "hunter2-x"

// scripted is a cloud that says what a test tells it to, for the answers that no sound cloud gives.
// Its services are under /compute, /network, /volume and /image, and its tokens last an hour.
type scripted struct {
	*Cloud
	url     string
	signIns atomic.Int32
	elapsed atomic.Int64

	mu      sync.Mutex
	project string
	routes  map[string]http.HandlerFunc
	hits    map[string]int
}

func newScripted(t *testing.T, changes ...func(*cloudconfig.Config)) *scripted {
	t.Helper()
	s := &scripted{project: "p1", hits: map[string]int{}}
	s.routes = map[string]http.HandlerFunc{
		"/identity/v3/auth/tokens": s.issue,
		"/compute/v2.1/":           answering(200, `{"version": {"id": "v2.1", "version": "2.93"}}`),
		"/volume/v3/":              answering(200, `{"versions": [{"id": "v3.0", "version": "3.70"}]}`),
	}
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	s.url = server.URL
	cfg := cloudconfig.Config{Name: "test", Auth: cloudconfig.Auth{
		URL: s.url + "/identity", Method: cloudconfig.Password, Secret: cloudconfig.NewSecret(scriptedPassword),
		User: cloudconfig.Ref{ID: "u1"}, Project: cloudconfig.Ref{ID: "p1"},
	}}
	for _, change := range changes {
		change(&cfg)
	}
	var err error
	if s.Cloud, err = NewCloud(cfg, time.Minute); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	start := time.Now()
	s.now = func() time.Time { return start.Add(time.Duration(s.elapsed.Load())) }
	return s
}

func (s *scripted) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	s.hits[r.URL.Path]++
	handler, ok := s.routes[r.URL.Path]
	s.mu.Unlock()
	if !ok {
		handler = http.NotFound
	}
	handler(w, r)
}

func (s *scripted) issue(w http.ResponseWriter, _ *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	w.Header().Set("X-Subject-Token", fmt.Sprint("token-", s.signIns.Add(1)))
	_, _ = fmt.Fprintf(w, `{"token": {"issued_at": "2001-01-01T00:00:00Z", "expires_at": "2001-01-01T01:00:00Z", "project": {"id": %q},
		"catalog": [
		{"type": "compute", "endpoints": [{"interface": "public", "region": "one", "url": "%[2]s/compute/v2.1"}]},
		{"type": "network", "endpoints": [{"interface": "public", "region": "one", "url": "%[2]s/network"}]},
		{"type": "block-storage", "endpoints": [{"interface": "public", "region": "one", "url": "%[2]s/volume/v3"}]},
		{"type": "image", "endpoints": [{"interface": "public", "region": "one", "url": "%[2]s/image"},
			{"interface": "public", "region": "annex", "url": "%[2]s/image"}]}]}}`, s.project, s.url)
}

func (s *scripted) on(path string, handler http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.routes[path] = handler
}

func (s *scripted) calls(path string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path]
}

func (s *scripted) advance(d time.Duration) { s.elapsed.Add(int64(d)) }

func (s *scripted) region(t *testing.T) *Region {
	t.Helper()
	r, err := s.Region(t.Context(), "")
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var scriptedRoots = map[infra.Service]string{
	infra.Compute: "/compute/v2.1/", infra.Networking: "/network/v2.0/", infra.Storage: "/volume/v3/p1/", infra.Images: "/image/v2/",
}

// answering replies with a status, a body, and headers as names and values in turn.
func answering(status int, body string, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(header); i += 2 {
			w.Header().Set(header[i], header[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// hanging calls arrived, and then holds the call until its client leaves.
func hanging(arrived func()) http.HandlerFunc {
	return func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		arrived()
		<-r.Context().Done()
	}
}

func wantClass(t *testing.T, err error, class Class) {
	t.Helper()
	if e := Classify(err); e == nil || e.Class != class {
		t.Fatalf("got %#v; want an error of class %v", e, class)
	}
}
