package openstack

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

const signInPath = "/identity/v3/auth/tokens"

func TestCallersShareOneSignIn(t *testing.T) {
	s := newScripted(t)
	var wg sync.WaitGroup
	for range 20 {
		wg.Go(func() {
			if _, err := s.Login(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if n := s.signIns.Load(); n != 1 {
		t.Errorf("signed in %d times", n)
	}
}

func TestHungKeystoneHoldsNoCaller(t *testing.T) {
	s := newScripted(t)
	ctx, cancel := context.WithCancel(t.Context())
	s.on(signInPath, hanging(cancel))
	_, err := s.Login(ctx)
	wantClass(t, err, Unavailable)
}

func TestTokenIsRenewedAheadWithoutWaiting(t *testing.T) {
	s := newScripted(t)
	s.region(t)
	asked := make(chan struct{})
	s.on(signInPath, hanging(func() { close(asked) }))
	s.advance(55 * time.Minute)
	s.region(t)
	<-asked
}

func TestExpiredTokenIsNotUsed(t *testing.T) {
	s := newScripted(t)
	s.region(t)
	s.advance(time.Hour)
	s.region(t)
	if n := s.signIns.Load(); n != 2 {
		t.Errorf("signed in %d times; want 2", n)
	}
}

func TestUnauthorizedCallIsSentOnceMore(t *testing.T) {
	s := newScripted(t)
	r := s.region(t)
	s.on("/network/v2.0/ports", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(tokenHeader) != "token-2" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	if err := r.call(t.Context(), infra.Networking, http.MethodPost, "ports", struct{}{}, nil); err != nil {
		t.Fatal(err)
	}

	s.on("/network/v2.0/subnets", answering(401, ""))
	wantClass(t, r.call(t.Context(), infra.Networking, http.MethodPost, "subnets", struct{}{}, nil), Credentials)
	if n := s.calls("/network/v2.0/subnets"); n != 2 {
		t.Errorf("sent %d times; want 2", n)
	}
}

func TestNothingIsSentForAnotherProject(t *testing.T) {
	s := newScripted(t)
	r := s.region(t)
	s.project = "p2"
	s.advance(time.Hour)
	wantClass(t, r.call(t.Context(), infra.Networking, http.MethodGet, "ports", nil, nil), Credentials)
	if n := s.calls("/network/v2.0/ports"); n != 0 {
		t.Errorf("sent %d calls", n)
	}
}

func TestRefusedPasswordIsNotHammered(t *testing.T) {
	s := newScripted(t)
	s.on(signInPath, answering(404, `{"error": {"code": 404, "message": "No user has `+scriptedPassword+`."}}`))
	for range 60 {
		_, err := s.Login(t.Context())
		wantClass(t, err, Credentials)
		if strings.Contains(err.Error(), scriptedPassword) {
			t.Fatalf("the password shows in %q", err)
		}
		s.advance(time.Second)
	}
	if n := s.calls(signInPath); n != 3 {
		t.Errorf("tried %d times in a minute; want 3", n)
	}
	s.on(signInPath, s.issue)
	s.advance(longestHold)
	s.region(t)
}

func TestFailingKeystoneIsTriedAgainAtOnce(t *testing.T) {
	for _, status := range []int{200, 404, 503} {
		s := newScripted(t)
		s.on(signInPath, answering(status, "<html>"))
		_, err := s.Login(t.Context())
		wantClass(t, err, Unavailable)
		s.on(signInPath, s.issue)
		s.region(t)
	}
}

func TestKeystoneIsFoundThroughItsVersions(t *testing.T) {
	s := newScripted(t, func(c *cloudconfig.Config) { c.Auth.URL = strings.TrimSuffix(c.Auth.URL, "identity") })
	s.on("/", answering(302, "", "Location", "/identity"))
	s.on("/identity", answering(300, `{"versions": {"values": [{"id": "v3.14", "links": [{"rel": "self", "href": "http://inner.test/identity/v3/"}]}]}}`))
	if r := s.region(t); r.ProjectID != "p1" {
		t.Errorf("project = %q", r.ProjectID)
	}
}

func TestRegionsComeDefaultFirst(t *testing.T) {
	for name, tc := range map[string]struct {
		first        string
		listed, want []string
	}{
		"the one with the most services": {want: []string{"one", "annex"}},
		"the one named":                  {first: "annex", want: []string{"annex", "one"}},
		"only those listed":              {first: "one", listed: []string{"one"}, want: []string{"one"}},
		"none, if the name is wrong":     {first: "One"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScripted(t, func(c *cloudconfig.Config) { c.Region, c.Regions = tc.first, tc.listed })
			login, err := s.Login(t.Context())
			if !cmp.Equal(login.Regions, tc.want) || (err != nil) != (tc.want == nil) {
				t.Errorf("regions = %v, %v; want %v", login.Regions, err, tc.want)
			}
		})
	}
}
