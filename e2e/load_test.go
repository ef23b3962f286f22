package e2e

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models/storetest"
)

var profiles = flag.String("profiles", "", "a folder for profiles of the portal under a benchmark's load")

// loaded is a portal with a network, on a simulator of no quotas that runs in the benchmark's own process.
type loaded struct {
	*portal
	sim    *simcloud.Cloud
	client *http.Client
	asked  atomic.Int64
}

func startLoaded(b *testing.B, options simcloud.Options, flags ...string) *loaded {
	b.Helper()
	c, sim := simulator(b, options)
	liftQuotas(sim)
	l := &loaded{sim: sim, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	l.portal = startPortal(b, c, append(flags, "--rate-limit", "0")...)
	l.succeed(l.apply("{name: net, kind: network, spec: {cidr: 10.0.0.0/16}}"))
	return l
}

// onBothDatabases gives a benchmark the URL of a PostgreSQL database, or none for SQLite.
func onBothDatabases(b *testing.B, benchmark func(b *testing.B, url func() string)) {
	b.Helper()
	b.Run("sqlite", func(b *testing.B) { benchmark(b, func() string { return "" }) })
	b.Run("postgres", func(b *testing.B) { benchmark(b, func() string { return storetest.PostgresURL(b) }) })
}

// ask asks for one more server, in a request of its own.
func (l *loaded) ask() {
	body := fmt.Sprintf(`{"resources": [{"name": "vm-%d", "kind": "server", "spec": {"flavor": "m1.tiny", "image": "debian-12", "network": "net"}}], "timeout": "2h"}`, l.asked.Add(1))
	l.send(l.client, http.MethodPost, "/api/v1/teams/default/requests", body, http.StatusAccepted)
}

// send may be called from any goroutine.
func (l *loaded) send(client *http.Client, method, route, body string, status int) []byte {
	sent, _ := http.NewRequestWithContext(context.Background(), method, l.url+route, strings.NewReader(body))
	sent.Header = http.Header{"Authorization": {"Bearer " + adminToken}, "Content-Type": {"application/json"}}
	answer, err := client.Do(sent)
	if err != nil {
		l.tb.Error(err)
		return nil
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	if err != nil || answer.StatusCode != status || answer.Request != sent {
		l.tb.Errorf("%s %s: %s from %s, %v: %.200s", method, route, answer.Status, answer.Request.URL, err, text)
	}
	return text
}

// flood asks for that many servers, as fast as 50 clients can.
func (l *loaded) flood(servers int64) {
	var begun atomic.Int64
	together(50, func(int) {
		for begun.Add(1) <= servers && !l.tb.Failed() {
			l.ask()
		}
	})
}

// drain waits until every request has succeeded.
func (l *loaded) drain() {
	l.tb.Helper()
	var page struct{ Items []request }
	for _, state := range []string{"queued", "running"} {
		for l.api(http.MethodGet, "/teams/default/requests?limit=1&state="+state, "", &page); len(page.Items) > 0; {
			l.finish(page.Items[0])
			l.api(http.MethodGet, "/teams/default/requests?limit=1&state="+state, "", &page)
		}
	}
	if l.api(http.MethodGet, "/teams/default/requests?limit=1&state=failed", "", &page); len(page.Items) > 0 {
		l.tb.Fatalf("a request has failed: %+v", page.Items[0])
	}
}

// profile keeps one of the portal's profiles, if -profiles is given. That of the CPU takes 5 seconds.
func (l *loaded) profile(sort, name string) {
	if *profiles != "" {
		name = strings.ReplaceAll(l.tb.Name(), "/", "-") + "-" + name + "." + sort
		route := "/api/v1/admin/profiles/" + sort + map[string]string{"cpu": "?seconds=5"}[sort]
		if err := os.WriteFile(filepath.Join(*profiles, name), l.send(l.client, http.MethodGet, route, "", http.StatusOK), 0o600); err != nil {
			l.tb.Error(err)
		}
	}
}

// peakMegabytes is the most memory that the process has had resident, as Linux tells.
func (p *process) peakMegabytes() float64 {
	p.tb.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	must(p.tb, err)
	kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(status)[1]), 64)
	must(p.tb, err)
	return kibibytes * 1024 / 1e6
}

func together(clients int, work func(client int)) {
	var all sync.WaitGroup
	for client := range clients {
		all.Go(func() { work(client) })
	}
	all.Wait()
}

// timings collects how long something took, from any goroutine.
type timings struct {
	mu   sync.Mutex
	took []time.Duration
}

func (t *timings) time(do func()) {
	began := time.Now()
	do()
	took := time.Since(began)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.took = append(t.took, took)
}

func percentile(samples []time.Duration, rank int) (milliseconds float64) {
	slices.Sort(samples)
	return samples[len(samples)*rank/100].Seconds() * 1000
}

// reportRatio reports a figure beside its baseline, each in that unit.
func reportRatio(b *testing.B, unit, name string, figure float64, baseName string, base float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(figure, name+"-"+unit)
	b.ReportMetric(base, baseName+"-"+unit)
	b.ReportMetric(figure/base, name+"/"+baseName)
}
