package e2e

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

var stored = flag.Int("stored", 100_000, "how many resources a large store has")

// stocked is a portal whose store has been filled, and an admin who is signed in to it.
type stocked struct {
	*loaded
	person *http.Client
	// blanks fills in the routes.
	blanks *strings.Replacer
}

// BenchmarkALargeStore times each route of testdata/routes.txt, and an accept, on a portal with 1,000
// resources and on one with 100,000. The two take turns. It prints the medians and their ratios.
func BenchmarkALargeStore(b *testing.B) {
	routes, err := os.ReadFile("testdata/routes.txt")
	must(b, err)
	onBothDatabases(b, func(b *testing.B, database func() string) {
		for b.Loop() {
			small, large := stock(b, database(), 1000), stock(b, database(), *stored)
			var all, within float64
			compare := func(what string, do func(*stocked)) {
				before, after := inTurns(func() { do(small) }, func() { do(large) })
				fmt.Printf("%8.1f ms %8.1f ms %7.2f  %s\n", before, after, after/before, what)
				if all++; after <= 2*before {
					within++
				}
			}
			for route := range strings.Lines(string(routes)) {
				if route = strings.TrimSpace(route); strings.HasPrefix(route, "/") {
					compare(route, func(s *stocked) { s.send(s.person, http.MethodGet, s.blanks.Replace(route), "", http.StatusOK) })
				}
			}
			// So that no work competes with the accepts.
			small.sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
			large.sim.Inject(simcloud.Fault{Effect: simcloud.Hang})
			compare("an accept", func(s *stocked) { s.ask() })
			reportRatio(b, "routes", "within-2x", within, "all", all)
			small.signal(syscall.SIGKILL)
			large.signal(syscall.SIGKILL)
		}
	})
}

// inTurns returns the median times of two things, in milliseconds. Slow ones get fewer turns.
func inTurns(first, second func()) (float64, float64) {
	var one, other timings
	for began := time.Now(); len(one.took) < 3 || len(one.took) < 25 && time.Since(began) < 400*time.Millisecond; {
		one.time(first)
		other.time(second)
	}
	return percentile(one.took, 50), percentile(other.took, 50)
}

// stock has a portal make about 100 resources, and multiplies most of them. No sweep comes to miss the copies.
func stock(b *testing.B, url string, resources int) *stocked {
	b.Helper()
	l := startLoaded(b, simcloud.Options{Instant: true}, "--database-url", url, "--sweep-interval", "24h")
	blanks := l.furnish()
	l.signal(syscall.SIGTERM)
	began, db := time.Now(), openSeeder(b, l.portal, url)
	defer db.close()
	db.multiply(resources)
	l.start(b)
	// A portal sieves rows as they come, and these have come all at once.
	for db.count("chores WHERE task = 'sieve' AND (due_at IS NOT NULL OR job_id IS NOT NULL)") > 0 {
		<-time.After(100 * time.Millisecond)
	}
	if url != "" {
		db.exec("VACUUM ANALYZE") // as PostgreSQL soon would by itself
	}
	fmt.Printf("%d resources, %d objects, %d requests and %d events, in %.0f s\n",
		db.count("resources"), db.count("objects"), db.count("requests"), db.count("events"), time.Since(began).Seconds())
	return &stocked{l, signedIn(b, l.portal), blanks}
}

// furnish makes what is rare, under names that sort last, and then what is common: nine tenths of that in one team.
func (l *loaded) furnish() *strings.Replacer {
	l.api(http.MethodPost, "/teams", "{name: other}", nil)
	l.api(http.MethodPatch, "/teams/default", "{limits: {servers: 1000000, vcpus: 1000000}}", nil)
	const machine = "flavor: m1.tiny, image: debian-12"
	rare := l.apply(`
- {name: wall, kind: security_group, spec: {rules: [{ports: 22}]}}
- {name: z-files, kind: bucket, labels: {env: rare}, spec: {}}
- {name: z-fleet, kind: pool, spec: {replicas: 2, server: {` + machine + `, network: net}}}
- {name: z-vm, kind: server, labels: {env: rare}, spec: {` + machine + `, network: net}}`)
	l.succeed(rare)
	mend := l.sim.Inject(simcloud.Fault{
		Service: simcloud.Volume, Method: http.MethodPost, Effect: simcloud.FailBefore, Status: http.StatusBadRequest,
		Header: http.Header{"Content-Type": {"application/json"}}, Body: `{"badRequest": {"code": 400, "message": "Not today."}}`,
	})
	l.finish(l.apply("{resources: [{name: z-failed, kind: volume, spec: {size_gb: 1}}], timeout: 1m}"))
	mend()

	var accepted []request
	ask := func(team, yaml string, n int, more ...any) {
		var r request
		l.api(http.MethodPost, "/teams/"+team+"/requests", fmt.Sprintf(yaml, append([]any{fmt.Sprint(mould, "-", n)}, more...)...), &r)
		accepted = append(accepted, r)
	}
	const (
		alone = `{name: vm-%s, kind: server, labels: {env: prod}, spec: {` + machine + `, network: net, security_groups: [wall]}}`
		stack = `
- {name: net-%[1]s, kind: network, spec: {cidr: 10.1.0.0/24}}
- {name: wall-%[1]s, kind: security_group, spec: {rules: [{ports: 443}]}}
- {name: disk-%[1]s, kind: volume, labels: {env: dev}, spec: {size_gb: %[2]d}}
- {name: logs-%[1]s, kind: volume, labels: {env: dev}, spec: {size_gb: 1}}
- {name: app-%[1]s, kind: server, labels: {env: dev}, spec: {` + machine + `, network: net-%[1]s, security_groups: [wall-%[1]s], volumes: [disk-%[1]s, logs-%[1]s]}}`
	)
	for n := range 40 {
		if ask("default", alone, n); n%4 == 0 {
			ask("default", stack, n, n+1)
		} else if n%20 == 1 {
			ask("other", stack, n, n+1)
		}
	}
	for _, r := range accepted {
		l.succeed(r)
	}
	day := func(ago int) string { return time.Now().UTC().AddDate(0, 0, -ago).Format(time.DateOnly) }
	return strings.NewReplacer("$REQUEST", rare.ID, "$EARLY", day(15), "$LATE", day(2))
}
