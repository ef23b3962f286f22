package simcloud_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

func TestEffects(t *testing.T) {
	for name, tt := range map[string]struct {
		effect          simcloud.Effect
		status          int // 0 is no answer at all
		now, eventually int // networks
	}{
		"fail before":   {simcloud.FailBefore, http.StatusServiceUnavailable, 0, 0},
		"fail after":    {simcloud.FailAfter, http.StatusServiceUnavailable, 1, 1},
		"drop reply":    {simcloud.DropReply, 0, 1, 1},
		"land late":     {simcloud.LandLate, http.StatusGatewayTimeout, 0, 1},
		"expire tokens": {simcloud.ExpireTokens, http.StatusUnauthorized, 0, 0},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, simcloud.Options{Instant: true})
			// The delay outlasts the token, which was good when the call arrived.
			c.Inject(simcloud.Fault{Effect: tt.effect, Times: 1, Delay: 2 * time.Hour})
			if r, err := c.try(t.Context(), "POST", networks, `{"network": {}}`); r.status != tt.status {
				t.Errorf("the answer is %d, %v; want %d", r.status, err, tt.status)
			}
			c.step(2*time.Hour - time.Second)
			if got := c.Census()["network"]; got != tt.now {
				t.Errorf("%d networks at first, want %d", got, tt.now)
			}
			c.step(time.Second)
			if got := c.Census()["network"]; got != tt.eventually {
				t.Errorf("%d networks in the end, want %d", got, tt.eventually)
			}
			c.login(simcloud.Project)
			c.createNetwork(http.StatusCreated)
		})
	}
}

func TestAFaultHitsOnlyWhatItMatches(t *testing.T) {
	c := start(t, simcloud.Options{})
	c.Inject(simcloud.Fault{Service: simcloud.Compute})
	c.Inject(simcloud.Fault{
		Service: simcloud.Network, Method: "POST", Path: "/networks$", Skip: 1, Times: 2,
		Status: http.StatusTooManyRequests, Body: `{"slow": "down"}`, Header: http.Header{"retry-after": {"7"}},
	})
	c.createPort()
	c.createNetwork(http.StatusCreated)
	c.createNetwork(http.StatusTooManyRequests)
	c.get(networks)
	if r := c.createNetwork(http.StatusTooManyRequests); r.header.Get("Retry-After") != "7" || r.text("slow") != "down" {
		t.Errorf("the answer is %v, want the fault's header and body", r)
	}
	c.createNetwork(http.StatusCreated)
}

func TestAFaultLastsUntilRemoved(t *testing.T) {
	c := start(t, simcloud.Options{})
	remove := c.Inject(simcloud.Fault{Status: http.StatusNotFound})
	for range 3 {
		if r := c.createNetwork(http.StatusNotFound); r.header.Get("Content-Type") != "text/html" {
			t.Errorf("the answer is %v, want a proxy's page", r)
		}
	}
	remove()
	remove()
	c.createNetwork(http.StatusCreated)
}

func TestHangs(t *testing.T) {
	for name, tt := range map[string]struct {
		effect        simcloud.Effect
		leave         bool
		during, after int // networks
	}{
		"goes on when the fault is removed":  {simcloud.Hang, false, 0, 1},
		"does nothing if the client leaves":  {simcloud.Hang, true, 0, 0},
		"after the work, answers in the end": {simcloud.HangAfter, false, 1, 1},
		"after the work, the client leaves":  {simcloud.HangAfter, true, 1, 1},
	} {
		t.Run(name, func(t *testing.T) {
			c := start(t, simcloud.Options{})
			synctest.Test(t, func(t *testing.T) {
				remove := c.Inject(simcloud.Fault{Effect: tt.effect, Times: 1})
				defer remove()
				ctx, leave := context.WithCancel(t.Context())
				defer leave()
				req := httptest.NewRequestWithContext(ctx, "POST", networks, strings.NewReader(`{"network": {}}`))
				req.Header.Set("X-Auth-Token", c.token)
				w, ended := httptest.NewRecorder(), make(chan any, 1)
				go func() {
					defer func() { ended <- recover() }()
					c.ServeHTTP(w, req)
				}()

				synctest.Wait()
				if got := c.Census()["network"]; got != tt.during || len(ended) > 0 {
					t.Errorf("%d networks and %d ended calls, want %d and a call that hangs", got, len(ended), tt.during)
				}
				if tt.leave {
					leave()
				} else {
					remove()
				}
				if aborted := <-ended != nil; aborted != tt.leave || !aborted && w.Code != http.StatusCreated {
					t.Errorf("aborted = %t, status %d", aborted, w.Code)
				}
				if got := c.Census()["network"]; got != tt.after {
					t.Errorf("%d networks in the end, want %d", got, tt.after)
				}
			})
		})
	}
}
