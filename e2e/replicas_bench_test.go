package e2e

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/simcloud"
)

const replicaTeams = 4

// fleet is three replicas behind nginx, on one database and one simulator.
type fleet struct {
	*testing.B
	*scripts
	replicas []*portal
	database *cluster
	sim      *simcloud.Cloud
}

// BenchmarkReplicas keeps three replicas under load while one is killed, one is frozen past its takeover and
// woken, and PostgreSQL crashes. It fails if a request or an event is lost, or an object doubled or leaked.
func BenchmarkReplicas(b *testing.B) {
	for b.Loop() {
		f := startFleet(b)
		var followers [3]follower
		var following, asking sync.WaitGroup
		b.Cleanup(following.Wait)
		for i, p := range f.replicas {
			url := p.url
			following.Go(func() { followers[i].follow(b.Context(), url) })
		}
		load, stop := context.WithCancel(b.Context())
		b.Cleanup(asking.Wait)
		for n := range replicaTeams {
			team := fmt.Sprint("team-", n)
			f.replicas[n%3].api(http.MethodPost, "/teams", "{name: "+team+"}", nil)
			f.insist(team, team, "{name: net, kind: network, spec: {cidr: 10.0.0.0/16, routed: false}}")
			asking.Go(func() { f.keepAsking(load, team) })
		}
		for _, fault := range []func(){f.kill, f.freeze, f.crashDatabase} {
			f.awaitAccepts(20)
			fault()
		}
		f.awaitAccepts(20)
		stop()
		asking.Wait()

		requests := len(f.acceptedSince(time.Time{}))
		f.settle(requests, requests-replicaTeams)
		f.deleteAll()
		f.settle(len(f.acceptedSince(time.Time{})), 0)
		events := f.database.numbers("SELECT seq FROM events WHERE team_id <> '' ORDER BY seq")
		for i := range followers {
			eventually(b, "a socket has the last event", func() bool { return slices.Contains(followers[i].soFar(), events[len(events)-1]) })
			if heard := followers[i].soFar(); len(heard) < len(events) || !slices.Equal(heard[:len(events)], events) {
				b.Errorf("the socket on replica %d got %d events, which are not the %d in their order", i, len(heard), len(events))
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(float64(requests), "requests")
		b.ReportMetric(float64(len(events)), "events")
	}
}

// startFleet starts the replicas together, on an empty database.
func startFleet(b *testing.B) *fleet {
	b.Helper()
	on, sim := simulator(b, simcloud.Options{})
	liftQuotas(sim)
	f, ring := &fleet{B: b, database: startCluster(b), sim: sim}, b.TempDir()
	f.scripts = newScripts(b, startNginx(b, func(flags ...string) []*portal {
		for i := range 3 {
			p := &portal{dir: b.TempDir(), env: []string{"OS_CLIENT_CONFIG_FILE=" + on.configFile}, args: append([]string{
				"--listen", "127.0.0.1:0", "--admin-token", adminToken, "--cloud", on.name, "--key-ring", ring, "--rate-limit", "0",
				"--sweep-interval", "20s", "--database-url", fmt.Sprintf("%s&application_name=replica-%d", f.database.url, i),
			}, flags...)}
			p.process, f.replicas = run(b, p.dir, p.env, p.args...), append(f.replicas, p)
		}
		for _, p := range f.replicas {
			p.args[1] = p.printed(`listening\W+address\W+([\d.:]+)`) // for its next start
			p.url = "http://" + p.args[1]
		}
		return f.replicas
	}))
	if f.database.count("installations") != 1 || f.database.count("ring_keys") != 2 ||
		f.database.count("(SELECT 1 FROM goose_db_version GROUP BY version_id HAVING count(*) > 1) AS twice") > 0 {
		b.Fatal("the database was set up more than once")
	}
	return f
}

func (f *fleet) awaitAccepts(count int) {
	began := time.Now()
	eventually(f.B, "requests are accepted", func() bool { return len(f.acceptedSince(began)) >= count })
}

// settle waits for all work to end, and checks that each request has succeeded and what the cloud holds.
func (f *fleet) settle(requests, servers int) {
	eventually(f.B, "all requests end", func() bool { return f.database.count("requests WHERE finished_at IS NULL") == 0 })
	if stored, succeeded := f.database.count("requests"), f.database.count("requests WHERE state = 'succeeded'"); stored != requests || succeeded != requests {
		f.Errorf("%d requests were accepted, %d are stored, and %d have succeeded", requests, stored, succeeded)
	}
	networks, census := min(servers, replicaTeams), f.sim.Census()
	for noun, want := range map[string]int{"server": servers, "port": servers, "volume": servers, "attachment": servers, "network": networks, "subnet": networks} {
		if census[noun] != want {
			f.Errorf("the cloud has %d of %s, want %d", census[noun], noun, want)
		}
	}
	for i, p := range f.replicas {
		if strings.Contains(p.output(), "deleting the twin") {
			f.Errorf("replica %d has found an object doubled", i)
		}
	}
}

func (f *fleet) deleteAll() {
	for n := range replicaTeams {
		team, names := fmt.Sprint("team-", n), "{name: net}"
		for i := range f.database.count("resources JOIN teams ON teams.id = team_id WHERE teams.name = $1 AND kind = 'server'", team) {
			names += fmt.Sprintf(", {name: vm-%[1]d}, {name: disk-%[1]d}", i)
		}
		f.client.Timeout = patience
		f.insist(team, team+"-gone", "{action: delete, resources: ["+names+"]}")
	}
}
