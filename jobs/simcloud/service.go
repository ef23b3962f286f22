package simcloud

import (
	"errors"
	"maps"
	"net/http"
	"strings"

	"github.com/google/uuid"
)

// A service declares one OpenStack API. To add one, write its declaration and list it in [newState].
type service struct {
	name     string // its path prefix
	project  string // its name in the catalog, such as nova
	kind     string // its type in the catalog
	endpoint string // its catalog URL below the prefix; may hold {project} and {reseller}
	regions  []string
	versions *microversions

	public  []route // need no token
	routes  []route
	steps   steps
	explain func(*refusal) any // words an error body
	raw     http.HandlerFunc   // serves all its calls, in place of routes
}

// A route's pattern is that of [http.ServeMux], below the service's prefix.
type route struct {
	pattern string
	status  int // of success
	handle  handler
}

// A handler returns the body of its answer, or nil for none. Its errors are refusals.
type handler func(*call) (any, error)

// object is a JSON object in an answer.
type object = map[string]any

func (s *state) add(svc *service) {
	// A service that is left out still finishes the work that an earlier run began.
	maps.Copy(s.steps, svc.steps)
	if !s.has(svc.name) {
		return
	}
	s.services = append(s.services, svc)
	if svc.raw != nil {
		s.mux.Handle("/"+svc.name+"/", svc.raw)
		return
	}
	for _, rt := range svc.public {
		s.mount(svc, rt, false)
	}
	for _, rt := range svc.routes {
		s.mount(svc, rt, true)
	}
	s.mux.HandleFunc("/"+svc.name+"/", func(w http.ResponseWriter, r *http.Request) {
		s.serve(w, r, svc, route{handle: noSuchRoute}, true)
	})
}

func (s *state) mount(svc *service, rt route, needsToken bool) {
	method, path, _ := strings.Cut(rt.pattern, " ")
	pattern := method + " /" + svc.name + strings.TrimSuffix(path, "/")
	serve := func(w http.ResponseWriter, r *http.Request) { s.serve(w, r, svc, rt, needsToken) }
	s.mux.HandleFunc(pattern, serve)
	s.mux.HandleFunc(pattern+"/{$}", serve)
}

func (s *state) serve(w http.ResponseWriter, r *http.Request, svc *service, rt route, needsToken bool) {
	c := &call{Request: r, origin: originOf(r), query: r.URL.Query(), header: w.Header(), status: rt.status}
	c.base = c.origin + "/" + svc.name
	requestID := "req-" + uuid.NewString()
	c.header.Set("X-Openstack-Request-Id", requestID)
	if svc.versions != nil {
		c.header.Set("X-Compute-Request-Id", requestID) // Cinder inherited it from Nova
	}

	var err error
	if needsToken {
		if !s.authenticate(c) {
			// Keystone's middleware answers for every service but Glance.
			explain := keystoneError
			if svc.name == Image {
				explain = svc.explain
			}
			c.header.Set("WWW-Authenticate", `Keystone uri="`+c.origin+`/identity/v3"`)
			writeJSON(w, http.StatusUnauthorized, explain(errUnauthorized))
			return
		}
		err = svc.versions.negotiate(c)
	}
	var body any
	if err == nil {
		body, err = rt.handle(c)
	}
	if err != nil {
		ref, ok := errors.AsType[*refusal](err)
		if !ok {
			ref = &refusal{status: http.StatusInternalServerError, message: err.Error()}
		}
		if ref.status == http.StatusRequestEntityTooLarge {
			c.header.Set("Retry-After", "0")
		}
		c.status, body = ref.status, svc.explain(ref)
	}
	writeJSON(w, c.status, body)
}

func noSuchRoute(*call) (any, error) { return nil, notFound("The resource could not be found.") }

func originOf(r *http.Request) string {
	if r.TLS != nil {
		return "https://" + r.Host
	}
	return "http://" + r.Host
}
