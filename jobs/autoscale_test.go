package jobs_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// elastic is the pool "fleet", of one to three servers with 100 connections each.
func elastic(edit func(*spec.Pool)) intake.Item {
	return pool(0, func(s *spec.Pool) {
		if s.Replicas, s.Autoscale = nil, (&spec.Autoscale{Min: 1, Max: 3, ConnectionsPerServer: 100}); edit != nil {
			edit(s)
		}
	})
}

func gateway(name string) intake.Item {
	return item(name, &spec.Endpoint{Targets: []string{"fleet"}, Port: 80})
}

// carry gives each balancer its connections for a while, after which the pool is to have `size` servers.
func (m meddled) carry(while time.Duration, size int, connections ...int) {
	m.t.Helper()
	for i, n := range connections {
		if err := m.Cloud.SetConnections(m.Cloud.Balancers()[i].ID, n); err != nil {
			m.t.Fatal(err)
		}
	}
	if m.RunFor(while); m.Resource("fleet").Scale != size {
		m.t.Fatalf("after %s of %v, fleet is to have %d servers, want %d", while, connections, m.Resource("fleet").Scale, size)
	}
}

func (m meddled) wantPoolEvents(want ...string) {
	m.t.Helper()
	events, _, err := m.Read(m.t.Context()).Events(models.EventFilter{AllTeams: true, Resource: "fleet", Coarse: true})
	events = slices.DeleteFunc(events, func(e models.Event) bool { return !strings.HasPrefix(e.Type, "pool.") })
	if err != nil || !slices.EqualFunc(events, want, func(e models.Event, words string) bool { return strings.Contains(e.Message, words) }) {
		m.t.Errorf("events = %+v, %v; want %q", events, err, want)
	}
}

func TestAutoscalingFollowsTheLoadOfAllEndpoints(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.Succeed(m.Apply(network(), elastic(nil), gateway("www"), gateway("api")))
		m.carry(time.Minute, 1, 900, simcloud.NoStatistics)
		m.carry(time.Minute, 1, 60, 50)
		m.Restart()
		m.carry(models.SampleInterval, 3, 150, 130)
		m.Settle()
		m.wantServing(3)

		m.carry(4*time.Minute, 3, 10, 0)
		mend := m.Cloud.Inject(simcloud.Fault{Service: simcloud.LoadBalancer, Path: "/stats$"})
		m.carry(time.Minute, 3)
		mend()
		m.carry(4*time.Minute, 3)
		m.carry(2*time.Minute, 1)
		m.wantServing(1)
		m.wantPoolEvents("has counted no connection", "follows its load", "from 1 to 3: it has 280 active connections, which is 280 for each server, against a target of 100",
			"answered 503", "follows its load", "from 3 to 1: it has 10 active connections")
		if fleet := m.Resource("fleet"); fleet.Generation != 1 || fleet.Revision != 1 {
			t.Errorf("scaling has edited %+v", fleet)
		}
		m.Succeed(m.Apply(elastic(nil)))

		m.Clock.Step(models.SampleLife + time.Second)
		if m.Drain(); strings.Count(m.Dump(t, "samples"), m.Resource("fleet").ID) != 1 {
			t.Errorf("old samples are kept:\n%s", m.Dump(t, "samples"))
		}
		if m.Succeed(m.Delete("www", "api", "fleet")); m.Dump(t, "samples") != "" {
			t.Errorf("samples have outlived their pool:\n%s", m.Dump(t, "samples"))
		}
	})
}

func (m meddled) wantServing(size int) {
	m.t.Helper()
	if fleet, members := m.Resource("fleet"), m.Cloud.Census()["member"]; fleet.State != models.ResourceReady || len(m.active()) != size || members != size*len(m.Cloud.Balancers()) {
		m.t.Fatalf("fleet is %s with %d servers and %d members, want %d", fleet.State, len(m.active()), members, size)
	}
}

func TestAutoscalingRunsOnlyForAnAutoscaledPoolWithAnEndpoint(t *testing.T) {
	t.Parallel()
	inProject := func(i intake.Item) intake.Item { i.Identity = "lab"; return i }
	m := tenanted(t, item("lab", &spec.Identity{Roles: []string{"member", "load-balancer_member"}}), inProject(network()), elastic(nil))
	wantChore := func(want bool) {
		t.Helper()
		if m.RunFor(2 * models.SampleInterval); strings.Contains(m.Dump(t, "chores"), string(models.TaskLoad)+" ") != want {
			t.Fatalf("want the chore: %v, in\n%s", want, m.Dump(t, "chores"))
		}
	}
	wantChore(false)
	m.Succeed(m.Apply(gateway("www")))
	m.carry(time.Minute, 2, 200)
	m.Succeed(m.Apply(pool(2, nil)))
	wantChore(false)
	m.Succeed(m.Apply(elastic(nil)))
	wantChore(true)
	m.carry(0, 2)
	m.Succeed(m.Delete("www"))
	wantChore(false)
}

func TestAutoscalingWaitsForARollButNotForItself(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), elastic(nil), gateway("www"))
	roll := m.Apply(elastic(unplaceable))
	m.carry(10*time.Minute, 1, 300)
	wantFailure(t, m.Reread(roll), models.FailureNoCapacity, "0 of 1 servers have been replaced")

	// Growth that waits for quota is called off when the load falls.
	m.Cloud.SetQuota(simcloud.Compute, "instances", 2)
	m.Apply(elastic(nil))
	m.carry(2*time.Minute, 3)
	m.carry(6*time.Minute, 1, 50)
	m.wantServing(1)

	// So is growth that has failed.
	m.Cloud.SetZoneFull("zone-a", true)
	m.Cloud.SetZoneFull("zone-b", true)
	if m.carry(3*time.Minute, 2, 200); m.Resource("fleet").State != models.ResourceFailed {
		t.Fatalf("fleet is %s", m.Resource("fleet").State)
	}
	m.carry(16*time.Minute, 1, 50)
	m.wantServing(1)
}
