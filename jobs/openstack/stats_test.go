package openstack

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/openstack/cloudconfig"
	"github.com/slipway-portal/slipway/models/infra"
)

func meteredCloud(t *testing.T) (*Cloud, *time.Time) {
	t.Helper()
	cloud, err := NewCloud(cloudconfig.Config{}, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cloud.Close)
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	cloud.now = func() time.Time { return now }
	return cloud, &now
}

func TestOnlyAServicesOwnFailuresAreErrors(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, _ := strconv.Atoi(r.URL.Path[1:])
		w.Header().Set("X-Openstack-Request-Id", "req-1")
		w.WriteHeader(status)
		_, _ = w.Write([]byte(`{"NeutronError": {"type": "Any", "message": "No."}}`))
	}))
	defer server.Close()
	cloud, _ := meteredCloud(t)
	for _, status := range []string{"200", "400", "404", "409", "429", "503"} {
		_, _ = cloud.send(t.Context(), request{service: infra.Networking, method: http.MethodGet, url: server.URL + "/" + status}, nil)
	}
	got := cloud.Stats(infra.Networking)
	if got.Calls != 6 || got.Errors != 2 || got.Streak != 2 || got.LastError != "Neutron answered 503: No." || got.Open != 0 {
		t.Errorf("got %+v", got)
	}
	if other := cloud.Stats(infra.Compute); other != (infra.CallStats{}) {
		t.Errorf("Nova has %+v", other)
	}
}

func TestStatsCoverRecentCallsAndThoseThatHang(t *testing.T) {
	cloud, now := meteredCloud(t)
	nova := request{service: infra.Compute}
	hanging := cloud.measure(nova)
	for i := range 100 {
		ended := cloud.measure(nova)
		*now = now.Add(time.Duration(i) * time.Millisecond)
		ended(nil)
	}
	got := cloud.Stats(infra.Compute)
	if got.Calls != 100 || got.Median != 50*time.Millisecond || got.P95 != 95*time.Millisecond || got.Open != 1 || got.OldestOpen != 4950*time.Millisecond {
		t.Errorf("got %+v", got)
	}
	*now = now.Add(infra.CallWindow)
	hanging(context.Canceled)
	if got := cloud.Stats(infra.Compute); got != (infra.CallStats{}) {
		t.Errorf("after the window: %+v", got)
	}
}
