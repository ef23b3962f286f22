package e2e

import (
	"net/http"
	"syscall"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// BenchmarkAHangingCloud compares the latency of accepts and pages while every cloud call hangs
// with that on a healthy cloud. The two take turns, each on a new portal, and all clients ask at once each second.
func BenchmarkAHangingCloud(b *testing.B) {
	const rounds = 3
	var healthy, hanging latencies
	for b.Loop() {
		for range rounds {
			healthy.measure(b, false)
			hanging.measure(b, true)
		}
	}
	reportRatio(b, "p99-ms", "accept-hanging", percentile(hanging.accepts.took, 99), "accept-healthy", percentile(healthy.accepts.took, 99))
	reportRatio(b, "p99-ms", "page-hanging", percentile(hanging.pages.took, 99), "page-healthy", percentile(healthy.pages.took, 99))
}

type latencies struct{ accepts, pages timings }

func (t *latencies) measure(b *testing.B, hang bool) {
	b.Helper()
	const clients, turns, pace = 50, 15, time.Second
	l := startLoaded(b, simcloud.Options{})
	defer l.signal(syscall.SIGKILL)
	person := signedIn(b, l.portal)
	if hang {
		l.sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
	}
	pages := []string{"", "/resources", "/new/server"}
	together(clients, func(client int) {
		next := time.Tick(pace)
		for turn := range turns {
			t.accepts.time(l.ask)
			t.pages.time(func() {
				l.send(person, http.MethodGet, "/teams/default"+pages[(client+turn)%len(pages)], "", http.StatusOK)
			})
			<-next
		}
	})
	if made := l.sim.Census()["server"]; hang != (made == 0) {
		b.Fatalf("hanging is %v, and the cloud made %d servers", hang, made)
	}
}
