package jobs_test

import (
	"fmt"
	"net/http"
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

func pool(replicas int, edit func(*spec.Pool)) intake.Item {
	s := &spec.Pool{Replicas: &replicas, Server: spec.Server{Flavor: "m1.tiny", Image: "debian-12", Network: "net"}}
	if edit != nil {
		edit(s)
	}
	return item("fleet", s)
}

func onUbuntu(s *spec.Pool)    { s.Server.Image = "ubuntu-24.04" }
func unplaceable(s *spec.Pool) { s.Server.Flavor = "unplaceable" }

type novaView struct {
	ID, Status string
	Zone       string `json:"OS-EXT-AZ:availability_zone"`
	Task       string `json:"OS-EXT-STS:task_state"`
	Metadata   map[string]string
}

// active returns the servers that Nova has running, by ID.
func (m meddled) active() []novaView {
	var reply struct{ Servers []novaView }
	m.OutsideInto("/compute/v2.1/servers/detail", &reply)
	slices.SortFunc(reply.Servers, func(a, b novaView) int { return strings.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(reply.Servers, func(s novaView) bool { return s.Status != "ACTIVE" || s.Task != "" })
}

// wantFleet wants this many servers, all of the pool's spec and spread over the zones.
func (m meddled) wantFleet(size int) {
	m.t.Helper()
	fleet, zones := m.Resource("fleet"), map[string]int{}
	for _, server := range m.active() {
		if zones[server.Zone]++; server.Metadata["config_hash"] != fleet.Outputs["config_hash"] {
			m.t.Errorf("%+v does not have the hash of %v", server, fleet.Outputs)
		}
	}
	held := m.Cloud.Census()
	if a, b := zones["zone-a"], zones["zone-b"]; a+b != size || max(a-b, b-a) > 1 || held["server"] != size || held["port"] != size ||
		len(strings.Fields(fleet.Outputs["servers"])) != size || fleet.State != models.ResourceReady {
		m.t.Fatalf("fleet is %s with %v, in %v, and the cloud holds %v; want %d", fleet.State, fleet.Outputs, zones, held, size)
	}
}

// watch works a request to its end, and returns the fewest servers that ran and the most that existed.
func (m meddled) watch(request *models.Request) (fewest, most int) {
	for fewest = len(m.active()); !m.Reread(request).Ended(); m.WorkSome(1) {
		fewest, most = min(fewest, len(m.active())), max(most, m.Cloud.Census()["server"])
	}
	return fewest, most
}

func TestAPoolRollsAndScalesWithNoNeedlessReplacement(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		if request := m.Succeed(m.Apply(pool(3, nil), network())); request.Title() != "Create fleet and net" || request.Progress.Done != 10 {
			t.Errorf("%s: %+v", request.Title(), request.Progress)
		}
		m.wantFleet(3)
		first := fmt.Sprint(m.active())
		m.Restart()
		m.Succeed(m.Apply(pool(3, nil)))
		m.Succeed(m.Apply(pool(5, nil)))
		m.wantFleet(5)
		m.Succeed(m.Apply(pool(3, nil)))
		if m.sweep(); fmt.Sprint(m.active()) != first {
			t.Errorf("servers = %v, want still %s", m.active(), first)
		}
		request := m.Apply(pool(3, onUbuntu))
		if fewest, most := m.watch(request); fewest != 3 || most != 4 {
			t.Errorf("the roll went between %d and %d servers, want 3 and 4", fewest, most)
		}
		m.Succeed(request)
		m.wantFleet(3)
		m.Succeed(m.Delete(strings.Split(m.Resource("fleet").Outputs["servers"], ", ")[0], "fleet", "net"))
		wantCloud(t, m.Portal, nil)
		wantResources(t, m.Portal, "")
	})
}

func TestARollStopsAtItsFirstFailureAndGoesBack(t *testing.T) {
	for _, byItself := range []bool{false, true} {
		m := tenanted(t, network(), pool(3, nil))
		before := fmt.Sprint(m.active())
		request := m.Submit(intake.Order{Items: []intake.Item{pool(3, unplaceable)}, RollBack: byItself})
		m.Settle()
		wantFailure(t, m.Reread(request), models.FailureNoCapacity, "0 of 3 servers have been replaced")
		if calls := len(m.sweep()) + len(m.sweep()); !byItself {
			if calls > 0 {
				t.Errorf("a roll that had stopped made %d calls", calls)
			}
			m.Succeed(m.Apply(pool(3, nil)))
		}
		if m.wantFleet(3); fmt.Sprint(m.active()) != before {
			t.Errorf("servers = %v, want still %s", m.active(), before)
		}
	}
}

func TestWithNoQuotaToSpareARollUsesMaxUnavailable(t *testing.T) {
	m := tenanted(t, network(), pool(3, nil))
	m.Cloud.SetQuota(simcloud.Compute, "instances", 3)
	request := m.Apply(pool(3, func(s *spec.Pool) { onUbuntu(s); s.MaxUnavailable = new(0) }))
	m.RunFor(2 * time.Minute)
	if wantWait(t, m.Reread(request), models.ReasonQuota, "Quota exceeded"); len(m.active()) != 3 {
		t.Fatalf("%d servers are running", len(m.active()))
	}
	request = m.Apply(pool(3, onUbuntu))
	if fewest, _ := m.watch(request); fewest != 2 {
		t.Errorf("the roll went down to %d servers, want 2", fewest)
	}
	m.Succeed(request)
	m.wantFleet(3)
}

func TestALostServerIsReplacedEvenInAnotherZone(t *testing.T) {
	m := tenanted(t, network(), pool(2, nil))
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.active()[0].ID, "")
	m.sweep()
	m.wantFleet(2)
	lost := m.active()[0]
	m.Cloud.SetZoneFull(lost.Zone, true)
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+lost.ID, "")
	if m.sweep(); len(m.active()) != 2 || m.Resource("fleet").State != models.ResourceReady {
		t.Errorf("fleet is %s with %+v", m.Resource("fleet").State, m.active())
	}
}

func TestAPoolsServersAreRebuiltWithTheirNetwork(t *testing.T) {
	m := tenanted(t, network(), pool(2, nil))
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{item("net", &spec.Network{CIDR: "10.7.0.0/24"})}, AllowReplace: true}))
	m.wantFleet(2)
}

func TestAConfigHashTellsNothingOfUserData(t *testing.T) {
	secretive := pool(0, func(s *spec.Pool) { s.Server.UserData = "password: 1234" })
	m := tenanted(t, network(), secretive, item("guess", secretive.Spec))
	if hash := m.Resource("fleet").Outputs["config_hash"]; hash == m.Resource("guess").Outputs["config_hash"] {
		t.Errorf("a right guess has the same hash, %s", hash)
	}
}

func TestARollDoesNotWaitForItsEndpointsOwnTrouble(t *testing.T) {
	m := tenanted(t, network(), pool(2, nil), targeting("fleet"))
	m.Cloud.Inject(simcloud.Fault{Service: simcloud.DNS, Method: http.MethodPost, Status: http.StatusTooManyRequests})
	m.Submit(intake.Order{Timeout: time.Minute, Items: []intake.Item{endpoint(func(s *spec.Endpoint) {
		s.Targets, s.Hosts = []string{"fleet"}, []string{"www.sim.test"}
	})}})
	m.Settle()
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{pool(2, onUbuntu)}, RollBack: true, Timeout: 5 * time.Minute}))
	if m.wantFleet(2); m.serving() != 2 || m.Resource("www").State != models.ResourceFailed {
		t.Errorf("www is %s, with %d members", m.Resource("www").State, m.serving())
	}
}

func TestAPoolsServersAreItsOwn(t *testing.T) {
	m := tenanted(t, network(), pool(1, nil))
	child := m.Resource("fleet").Outputs["servers"]
	m.refusal(models.System, applying(server(child, nil)), models.CodeConflict, "belongs to fleet")
	m.refusal(models.System, intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: child}}}, models.CodeConflict, "belongs to fleet")
	m.refusal(models.System, intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "net"}}}, models.CodeInUse, "fleet")
	m.refusal(models.System, applying(pool(1, func(s *spec.Pool) { s.Server.Image = "plan9" })), models.CodeInvalid, "spec.server.image: the cloud has no image")
	m.refusal(models.System, applying(pool(1, func(s *spec.Pool) { s.Server.Volumes = []string{"data"} })), models.CodeInvalid, "spec.server.volumes: cannot be set")
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "net"}}, Cascade: true}))
	wantCloud(t, m.Portal, nil)
}

// Whatever befalls a roll, at whichever job, the pool ends as the last request has it.
func TestARollCanBeInterruptedAnywhere(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(meddled, *models.Request) (size int){
		"cancelled and retried": func(m meddled, r *models.Request) int {
			cancel(m.t, m.Portal, r)
			m.RunFor(time.Minute)
			m.Succeed(retry(m.t, m.Portal, r))
			return 2
		},
		"taken back": func(m meddled, _ *models.Request) int { m.Succeed(m.Apply(pool(2, nil))); return 2 },
		"asked twice": func(m meddled, r *models.Request) int {
			m.Succeed(m.Apply(pool(2, onUbuntu)))
			m.Succeed(r)
			return 2
		},
		"deleted": func(m meddled, _ *models.Request) int {
			m.Succeed(m.Delete("fleet"))
			m.Succeed(m.Apply(pool(0, nil)))
			return 0
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := tenanted(t, network())
			for jobs := 0; jobs < 4 || !sampling(); jobs += 3 {
				m.Succeed(m.Apply(pool(2, nil)))
				request := m.Apply(pool(2, onUbuntu))
				if m.WorkSome(jobs); m.Reread(request).Ended() {
					return
				}
				m.wantFleet(interrupt(m, request))
			}
		})
	}
}

func TestAPoolThatFailsIsRolledBackOrAbandonedWhole(t *testing.T) {
	m := tenanted(t, volume("data", 1))
	request := m.Submit(intake.Order{Items: []intake.Item{network(), pool(2, unplaceable)}, RollBack: true})
	m.Settle()
	wantFailure(t, m.Reread(request), models.FailureNoCapacity, "No valid host")
	wantCloud(t, m.Portal, census{"volume": 1})

	m.Cloud.SetQuota(simcloud.Compute, "instances", 1)
	request = m.Apply(network(), pool(2, nil))
	m.RunFor(time.Minute)
	if _, err := m.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.RunFor(time.Minute)
	wantResources(t, m.Portal, "data ready, net ready")
}
