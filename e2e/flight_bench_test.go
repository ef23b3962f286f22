package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

var inFlight = flag.Int64("in-flight", 10_000, "how many requests are to be in flight at once")

// BenchmarkManyRequestsInFlight stops the cloud's clock until it is building a server for each request,
// so that all are in flight at once. It counts the polls for one server and for them all.
func BenchmarkManyRequestsInFlight(b *testing.B) {
	for b.Loop() {
		var clock haltingClock
		l := startLoaded(b, simcloud.Options{Now: clock.now})
		building := func() {
			for int64(l.sim.Census()["server"]) < l.asked.Load() {
				<-time.After(time.Second)
			}
		}
		clock.halt()
		l.ask()
		building()
		forOne := l.pollsPerMinute()

		began := time.Now()
		l.flood(*inFlight - 1)
		l.profile("cpu", "sending")
		building()
		b.ReportMetric(time.Since(began).Seconds(), "sent-s")
		go l.profile("cpu", "polling")
		reportRatio(b, "polls/min", "all", l.pollsPerMinute(), "one", forOne)
		l.profile("heap", "polling")

		began = time.Now()
		clock.resume()
		go l.profile("cpu", "finishing")
		l.drain()
		b.ReportMetric(time.Since(began).Seconds(), "finished-s")
		b.ReportMetric(l.peakMegabytes(), "peak-MB")
		if made := l.sim.Census(); int64(made["server"]) != *inFlight || int64(made["port"]) != *inFlight {
			b.Fatalf("the cloud has %v", made)
		}
	}
}

// pollsPerMinute counts the calls that read servers, each page of a list as one.
func (l *loaded) pollsPerMinute() (polls float64) {
	const span = 20 * time.Second
	_, before := l.sim.CallsSince(0)
	<-time.After(span)
	calls, _ := l.sim.CallsSince(before)
	for _, call := range calls {
		if call.Method == http.MethodGet && strings.Contains(call.Path, "/servers") {
			polls++
		}
	}
	return polls / span.Minutes()
}

type haltingClock struct{ haltedAt atomic.Pointer[time.Time] }

func (c *haltingClock) halt()   { c.haltedAt.Store(new(time.Now())) }
func (c *haltingClock) resume() { c.haltedAt.Store(nil) }

func (c *haltingClock) now() time.Time {
	if at := c.haltedAt.Load(); at != nil {
		return *at
	}
	return time.Now()
}

// BenchmarkAStartAfterAKill times a start until the cloud gets its next create, when many requests
// wait to make theirs. The baseline is a start with no work, until it answers that it is ready.
func BenchmarkAStartAfterAKill(b *testing.B) {
	const starts = 5
	for b.Loop() {
		var empty, full timings
		l := startLoaded(b, simcloud.Options{})
		for range starts {
			l.signal(syscall.SIGKILL)
			empty.time(func() {
				l.start(b)
				l.send(l.client, http.MethodGet, "/readyz", "", http.StatusOK)
			})
		}
		mend := l.sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
		l.flood(*inFlight)
		l.signal(syscall.SIGKILL)
		mend()
		for range starts {
			_, seen := l.sim.CallsSince(0)
			full.time(func() {
				l.start(b)
				for made := false; !made; <-time.After(5 * time.Millisecond) {
					var calls []simcloud.Call
					calls, seen = l.sim.CallsSince(seen)
					for _, call := range calls {
						made = made || call.Method == http.MethodPost && call.Service != simcloud.Identity
					}
				}
			})
			l.signal(syscall.SIGKILL)
			<-time.After(200 * time.Millisecond) // for the cloud to log the calls that were under way
		}
		reportRatio(b, "ms", "resumed", percentile(full.took, 50), "empty", percentile(empty.took, 50))
	}
}

// BenchmarkAFloodByAnotherTeam times one team's request for a network and a server with a volume, on
// a quiet portal and while another team's 5,000 requests are being accepted and worked on.
func BenchmarkAFloodByAnotherTeam(b *testing.B) {
	const rounds = 3
	for b.Loop() {
		var quiet, flooded timings
		for range rounds {
			l := startLoaded(b, simcloud.Options{})
			l.api(http.MethodPost, "/teams", "{name: other}", nil)
			ask := func(n int) func() {
				return func() {
					var accepted request
					l.api(http.MethodPost, "/teams/other/requests", fmt.Sprintf(`
- {name: net-%[1]d, kind: network, spec: {cidr: 10.%[1]d.0.0/24}}
- {name: disk-%[1]d, kind: volume, spec: {size_gb: 1}}
- {name: vm-%[1]d, kind: server, spec: {flavor: m1.tiny, image: debian-12, network: net-%[1]d, volumes: [disk-%[1]d]}}`, n), &accepted)
					l.succeed(accepted)
				}
			}
			quiet.time(ask(1))
			sent := make(chan struct{})
			go func() {
				defer close(sent)
				l.flood(5000)
			}()
			eventually(b, "the flood has begun", func() bool { return l.asked.Load() > 500 })
			flooded.time(ask(2))
			<-sent
			flooded.time(ask(3))
			l.signal(syscall.SIGKILL)
		}
		reportRatio(b, "ms", "flooded", percentile(flooded.took, 50), "quiet", percentile(quiet.took, 50))
		reportRatio(b, "ms", "slowest-flooded", percentile(flooded.took, 99), "quiet", percentile(quiet.took, 50))
	}
}
