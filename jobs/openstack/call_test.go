package openstack

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

func TestRepliesAreClassified(t *testing.T) {
	const (
		page    = "<html><body><h1>Oops</h1></body></html>"
		webob   = `{"message": "Not here.<br /><br />\n\n", "code": "404 Not Found", "title": "Not Found"}`
		id, req = "X-Openstack-Request-Id", "req-1"
	)
	for name, tc := range map[string]struct {
		service infra.Service
		reply   http.HandlerFunc
		class   Class
		says    string
	}{
		"Neutron's quota":    {infra.Networking, answering(409, `{"NeutronError": {"type": "OverQuota", "message": "No more."}}`), Quota, "No more."},
		"Neutron's conflict": {infra.Networking, answering(409, `{"NeutronError": {"type": "NetworkInUse", "message": "In use."}}`), Conflict, "In use."},
		"Neutron's 404":      {infra.Networking, answering(404, `{"NeutronError": {"type": "PortNotFound", "message": "Gone."}}`), NotFound, "Gone."},
		"Nova's quota":       {infra.Compute, answering(403, `{"forbidden": {"code": 403, "message": "Quota exceeded for cores"}}`), Quota, "cores"},
		"Nova's policy":      {infra.Compute, answering(403, `{"forbidden": {"code": 403, "message": "Policy doesn't allow os-quota-sets"}}`), Refused, "Policy"},
		"Nova's 404":         {infra.Compute, answering(404, `{"itemNotFound": {"code": 404, "message": "Gone."}}`), NotFound, "Gone."},
		"Nova has no route":  {infra.Compute, answering(404, webob, id, req), Refused, "Not here."},
		"Nova's crash":       {infra.Compute, answering(500, `{"computeFault": {"code": 500, "message": "Bug.\n<class 'KeyError'>"}}`), Unknown, "Bug. <class 'KeyError'>"},
		"Nova quotes input":  {infra.Compute, answering(400, `{"badRequest": {"code": 400, "message": "Value: c2VjcmV0. Too long"}}`), Refused, "Value: [hidden]."},
		"Cinder's quota":     {infra.Storage, answering(413, `{"overLimit": {"code": 413, "message": "Too big."}}`, "Retry-After", "0"), Quota, "Too big."},
		"Glance's 404":       {infra.Images, answering(404, webob, id, req), NotFound, "Not here."},
		"another's 404":      {infra.Networking, answering(404, `{"itemNotFound": {"code": 404, "message": "Gone."}}`, id, req), Unknown, "Gone."},
		"a proxy's 404":      {infra.Networking, answering(404, page, id, req), Unknown, "Not Found"},
		"a gateway's 404":    {infra.Images, answering(404, `{"message": "no route"}`), Unknown, "no route"},
		"a proxy's 413":      {infra.Storage, answering(413, page), Unknown, "Cinder did not write"},
		"a proxy's 429":      {infra.Compute, answering(429, page), Unavailable, "Too Many"},
		"a proxy's 200":      {infra.Compute, answering(200, page), Unknown, "could not be read"},
		"an empty 202":       {infra.Compute, answering(202, ""), Unknown, "could not be read"},
		"a cut reply":        {infra.Compute, answering(200, "{}", "Content-Length", "9"), Unknown, "could not be read"},
		"a hang-up":          {infra.Compute, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, Unknown, "hung up"},
		"a redirect":         {infra.Compute, answering(307, "", "Location", "things"), Unknown, "Redirect"},
		"a flood of words":   {infra.Networking, answering(400, `{"NeutronError": "`+strings.Repeat("é", 9999)+`"}`), Refused, "é…"},
	} {
		t.Run(name, func(t *testing.T) {
			s, path := newScripted(t), scriptedRoots[tc.service]+"things"
			s.on(path, tc.reply)
			// The sign-in leaves a connection in the pool, where net/http is readiest to resend.
			err := s.region(t).call(t.Context(), tc.service, http.MethodPost, "things", map[string]string{"user_data": "c2VjcmV0"}, &struct{}{})
			wantClass(t, err, tc.class)
			e := Classify(err)
			if !strings.Contains(e.Message, tc.says) || strings.Contains(e.Message, "/>") || strings.Contains(e.Message, "</") || e.Service != tc.service {
				t.Errorf("got %#v; want it to say %q, without HTML", e, tc.says)
			}
			if n := s.calls(path); n != 1 {
				t.Errorf("sent %d times", n)
			}
		})
	}
}

func TestErrorCarriesTheCloudsDetails(t *testing.T) {
	s := newScripted(t)
	s.on("/network/v2.0/ports", answering(503, `{"NeutronError": {"type": "Busy", "message": "Later."}}`,
		"Retry-After", "7", "X-Openstack-Request-Id", "req-1"))
	got := Classify(s.region(t).call(t.Context(), infra.Networking, http.MethodGet, "ports", nil, nil))
	want := Error{Service: infra.Networking, Status: 503, Type: "Busy", Message: "Later.", RequestID: "req-1", RetryAfter: 7 * time.Second}
	if !reflect.DeepEqual(*got, want) {
		t.Errorf("got %#v; want %#v", *got, want)
	}
	wantClass(t, io.EOF, Unknown)
}

func overriding(service infra.Service, url string) func(*cloudconfig.Config) {
	return func(c *cloudconfig.Config) {
		c.Endpoints = map[string]map[infra.Service]cloudconfig.Endpoint{"": {service: {Override: url}}}
	}
}

func TestCallWithoutAnAnswer(t *testing.T) {
	t.Run("never connected", func(t *testing.T) {
		gone := httptest.NewServer(nil)
		s := newScripted(t, overriding(infra.Networking, gone.URL))
		gone.Close()
		wantClass(t, s.region(t).call(t.Context(), infra.Networking, http.MethodPost, "ports", struct{}{}, nil), Unavailable)
	})
	t.Run("given up after sending", func(t *testing.T) {
		s := newScripted(t)
		ctx, cancel := context.WithCancel(t.Context())
		s.on("/network/v2.0/ports", hanging(cancel))
		wantClass(t, s.region(t).call(ctx, infra.Networking, http.MethodPost, "ports", struct{}{}, nil), Unknown)
	})
	t.Run("not in the catalog", func(t *testing.T) {
		annex, err := newScripted(t).Region(t.Context(), "annex")
		if err != nil {
			t.Fatal(err)
		}
		wantClass(t, annex.call(t.Context(), infra.Storage, http.MethodGet, "volumes", nil, nil), Refused)
	})
}

func TestRedirectTakesTheTokenNowhereElse(t *testing.T) {
	s, other := newScripted(t), newScripted(t)
	s.on("/network/v2.0/ports", answering(302, "", "Location", other.url+"/ports"))
	wantClass(t, s.region(t).call(t.Context(), infra.Networking, http.MethodGet, "ports", nil, nil), Unknown)
	if other.calls("/ports") != 0 {
		t.Error("the redirect was followed")
	}
}

func TestMicroversionIsAgreedOnce(t *testing.T) {
	for _, tc := range []struct {
		service       infra.Service
		at, doc, want string
	}{
		{infra.Compute, "/compute/v2.1/", `{"version": {"id": "v2.1", "version": "2.100"}}`, "compute 2.60"},
		{infra.Compute, "/compute/", `{"versions": [{"id": "v2.0"}, {"id": "v2.1", "version": "2.53"}]}`, "compute 2.53"},
		{infra.Compute, "/compute/v2.1/", `{"version": {"id": "v2.1", "version": "2.38"}}`, ""},
		{infra.Storage, "/volume/v3/", `{"versions": [{"id": "v3.0", "version": "3.70"}]}`, "volume 3.42"},
		{infra.Storage, "/volume/v3/", `{"versions": [{"id": "v3.0", "version": "3.27"}]}`, "volume 3.27"},
	} {
		s := newScripted(t)
		s.on("/compute/v2.1/", http.NotFound)
		s.on(tc.at, answering(200, tc.doc))
		s.on(scriptedRoots[tc.service]+"echo", func(w http.ResponseWriter, r *http.Request) {
			_ = json.NewEncoder(w).Encode(r.Header.Get("Openstack-Api-Version"))
		})
		for range 2 {
			var got string
			err := s.region(t).call(t.Context(), tc.service, http.MethodGet, "echo", nil, &got)
			if tc.want == "" {
				wantClass(t, err, Refused)
			} else if got != tc.want || s.calls(tc.at) != 1 {
				t.Errorf("%s: asked for %q after %d discoveries (%v); want %q", tc.doc, got, s.calls(tc.at), err, tc.want)
			}
		}
	}
}

func TestHungDiscoveryHoldsUpNoOtherService(t *testing.T) {
	s := newScripted(t)
	r := s.region(t)
	ctx, cancel := context.WithCancel(t.Context())
	s.on("/volume/v3/", hanging(cancel))
	wantClass(t, r.call(ctx, infra.Storage, http.MethodPost, "volumes", struct{}{}, nil), Unavailable)

	s.on("/compute/v2.1/servers", answering(204, ""))
	if err := r.call(t.Context(), infra.Compute, http.MethodGet, "servers", nil, nil); err != nil {
		t.Error(err)
	}
}

func TestRootOfAnAddress(t *testing.T) {
	for _, tc := range []struct {
		service   infra.Service
		url, want string
	}{
		{infra.Networking, "https://v2:9696", "https://v2:9696/v2.0/"},
		{infra.Networking, "https://v2", "https://v2/v2.0/"},
		{infra.Networking, "https://h/dev2/v2.0/", "https://h/dev2/v2.0/"},
		{infra.Images, "https://h/v1/image/v2", "https://h/v1/image/v2/"},
		{infra.Compute, "https://h/compute", "https://h/compute/v2.1/"},
		{infra.Compute, "https://h/v2/p1", "https://h/v2.1/p1/"},
		{infra.Storage, "https://h/volume/", "https://h/volume/v3/p1/"},
		{infra.Storage, "https://h/v2/p1", "https://h/v3/p1/"},
	} {
		if got := parseAddress(tc.url).root(tc.service, "p1"); got != tc.want {
			t.Errorf("root of %s = %s; want %s", tc.url, got, tc.want)
		}
	}
}

func TestARefusalQuotesNoContainerKey(t *testing.T) {
	const key = "a-key-that-signs-urls"
	for _, header := range []string{keyHeader, secondKeyHeader} {
		s := newScripted(t)
		s.on(scriptedRoots[infra.Networking]+"things", answering(400, `{"message": "Bad header: `+key+`"}`))
		_, err := s.region(t).do(t.Context(), request{
			service: infra.Networking, method: http.MethodPost, url: "things", headers: map[string]string{header: key},
		}, nil)
		if err == nil || !strings.HasSuffix(err.Error(), "Bad header: [hidden]") {
			t.Errorf("with %s, the error is %v", header, err)
		}
	}
}
