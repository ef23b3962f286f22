package e2e

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

// BenchmarkAHangingCloud compares the latency of accepts and pages while every cloud call hangs
// with that on a healthy cloud. The two take turns, each on a new portal, under the same paced load.
func BenchmarkAHangingCloud(b *testing.B) {
	const rounds = 3
	var healthy, hanging latencies
	for b.Loop() {
		for range rounds {
			healthy.measure(b, false)
			hanging.measure(b, true)
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, pair := range map[string][2][]time.Duration{"accept": {healthy.accepts, hanging.accepts}, "page": {healthy.pages, hanging.pages}} {
		well, hung := percentile(pair[0], 99), percentile(pair[1], 99)
		b.ReportMetric(well, name+"-healthy-p99-ms")
		b.ReportMetric(hung, name+"-hanging-p99-ms")
		b.ReportMetric(hung/well, name+"-hanging/healthy")
	}
}

type latencies struct {
	mu             sync.Mutex
	accepts, pages []time.Duration
}

func percentile(samples []time.Duration, rank int) (milliseconds float64) {
	slices.Sort(samples)
	return samples[len(samples)*rank/100].Seconds() * 1000
}

func (l *latencies) measure(b *testing.B, hang bool) {
	b.Helper()
	const clients, turns, pace = 5, 40, 500 * time.Millisecond
	c, sim := simulator(b, simcloud.Options{})
	liftQuotas(sim)
	p := startPortal(b, c, "--rate-limit", "0")
	defer p.signal(syscall.SIGKILL)
	p.succeed(p.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/16}}"))
	person := signedIn(b, p)
	if hang {
		sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
	}

	var load sync.WaitGroup
	for client := range clients {
		load.Go(func() {
			<-time.After(pace * time.Duration(client) / clients)
			next := time.Tick(pace)
			for turn := range turns {
				body := fmt.Sprintf(`{"resources": [{"name": "vm-%d-%d", "kind": "server", "spec": {"flavor": "m1.tiny", "image": "debian-12", "network": "net"}}]}`, client, turn)
				l.time(b, &l.accepts, person, http.MethodPost, p.url+"/api/v1/teams/default/requests", body, http.StatusAccepted)
				for _, page := range []string{"", "/resources", "/new/server"} {
					l.time(b, &l.pages, person, http.MethodGet, p.url+"/teams/default"+page, "", http.StatusOK)
				}
				<-next
			}
		})
	}
	load.Wait()
	if made := sim.Census()["server"]; hang != (made == 0) {
		b.Fatalf("hanging is %v, and the cloud made %d servers", hang, made)
	}
}

func (l *latencies) time(b *testing.B, samples *[]time.Duration, client *http.Client, method, address, body string, status int) {
	b.Helper()
	sent, _ := http.NewRequestWithContext(context.Background(), method, address, strings.NewReader(body))
	sent.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/json"}}
	began := time.Now()
	answer, err := client.Do(sent)
	if err != nil {
		b.Error(err)
		return
	}
	defer answer.Body.Close()
	if _, err := io.Copy(io.Discard, answer.Body); err != nil || answer.StatusCode != status || answer.Request != sent {
		b.Errorf("%s %s: %s from %s, %v", method, address, answer.Status, answer.Request.URL, err)
	}
	took := time.Since(began)
	l.mu.Lock()
	defer l.mu.Unlock()
	*samples = append(*samples, took)
}

// signedIn returns a client that holds admin's cookie.
func signedIn(tb testing.TB, p *portal) *http.Client {
	tb.Helper()
	link, err := url.Parse(p.signInLink())
	must(tb, err)
	jar, err := cookiejar.New(nil)
	must(tb, err)
	client := &http.Client{Jar: jar, Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	sent, err := http.NewRequestWithContext(context.Background(), http.MethodPost, p.url+link.Path, strings.NewReader(link.RawQuery))
	must(tb, err)
	sent.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	answer, err := client.Do(sent)
	must(tb, err)
	must(tb, answer.Body.Close())
	return client
}
