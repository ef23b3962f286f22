package jobs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

// cramped is a portal whose project may have so many gigabytes of volumes.
func cramped(t *testing.T, gb int) meddled {
	t.Helper()
	p := jobstest.New(t)
	p.SetKnownQuota(simcloud.Volume, "gigabytes", gb)
	return meddled{p, t}
}

func (m meddled) wantHeld(request *models.Request, reason models.Reason, words string) {
	m.t.Helper()
	if wantWait(m.t, m.Reread(request), reason, words); !m.Reread(request).Awaiting() {
		m.t.Fatalf("%s has been admitted", request.Title())
	}
}

func (m meddled) wantStates(want string, requests ...*models.Request) {
	m.t.Helper()
	var states []models.RequestState
	for _, request := range requests {
		states = append(states, m.Reread(request).State)
	}
	wantEqual(m.t, want, fmt.Sprint(states))
}

func (m meddled) submitAs(actor models.Actor, team string, items ...intake.Item) *models.Request {
	m.t.Helper()
	request, err := m.Intake.Submit(m.t.Context(), actor, team, applying(items...))
	if err != nil {
		m.t.Fatal(err)
	}
	return request
}

// wantCreates counts those that the cloud refused too.
func (m meddled) wantCreates(collection string, want int) {
	m.t.Helper()
	creates := slices.DeleteFunc(m.Cloud.Calls(), func(c simcloud.Call) bool {
		return c.Method != http.MethodPost || !strings.HasSuffix(c.Path, collection)
	})
	wantEqual(m.t, want, len(creates))
}

func race(count int, run func(i int)) {
	var racers sync.WaitGroup
	for i := range count {
		racers.Go(func() { run(i) })
	}
	racers.Wait()
}

func TestQuotaIsReadOnceARequestIsOverAndNotInItsMidst(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	readings := func() int {
		return len(slices.DeleteFunc(p.Cloud.Calls(), func(c simcloud.Call) bool { return !strings.HasSuffix(c.Path, "/details") }))
	}
	before := readings()
	mend := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume, Method: http.MethodPost, Effect: simcloud.FailBefore, Status: http.StatusTooManyRequests})
	request := p.Apply(intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}, intake.Item{Name: "disk", Spec: &spec.Volume{SizeGB: 1}})
	p.RunFor(10 * time.Second)
	wantEqual(t, models.ResourceReady, p.Resource("net").State)
	wantEqual(t, before, readings())
	mend()
	p.Succeed(request)
	p.RunFor(5 * time.Second)
	wantEqual(t, before+1, readings())
}

func TestFiftyRacingRequestsAgainstALimitOfTenLeaveTen(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.Succeed(m.Apply(network()))
		m.changeTeam(models.TeamChange{Limits: map[string]*int{"servers": new(10)}})
		m.SetKnownQuota(simcloud.Compute, "instances", 6) // so that some of the ten wait, and count even so
		codes := make([]models.Code, 50)
		race(len(codes), func(i int) {
			_, err := m.Intake.Submit(t.Context(), models.System, models.DefaultTeam, applying(server(fmt.Sprint("vm-", i), nil)))
			if codes[i] = models.CodeOf(err); err != nil && codes[i] == "" {
				t.Error(err)
			}
		})
		counts := map[models.Code]int{}
		for _, code := range codes {
			counts[code]++
		}
		wantEqual(t, map[models.Code]int{"": 10, models.CodeLimitExceeded: 40}, counts)
		m.refusal(models.System, applying(server("late", nil)), models.CodeLimitExceeded, "10 used (4 by requests that wait), 1 more asked for, 10 allowed")
		m.Cloud.SetQuota(simcloud.Compute, "instances", 50)
		m.Settle()
		wantEqual(t, 10, m.Cloud.Census()["server"])
	})
}

func TestTeamsThatRaceForQuotaGetNoMoreThanThereIs(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.SetKnownQuota(simcloud.Volume, "gigabytes", 7)
		for i := range 12 {
			store.Team(t, fmt.Sprint("team-", i))
		}
		race(12, func(i int) {
			if _, err := m.Intake.Submit(t.Context(), models.System, fmt.Sprint("team-", i), applying(volume("a", 1), volume("b", 1))); err != nil {
				t.Error(err)
			}
		})
		m.RunFor(20 * time.Second)
		wantCloud(t, m.Portal, census{"volume": 6})
		m.wantCreates("/volumes", 6)
	})
}

func TestARequestBiggerThanTheQuotaMakesNothingUntilItIsRaised(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.SetKnownQuota(simcloud.Compute, "instances", 2)
		request := m.Apply(network(), volume("data", 1), server("vm", func(s *spec.Server) { s.UserData = "#!hush" }), pool(2, nil))
		m.RunFor(time.Minute)
		m.wantHeld(request, models.ReasonQuota, "it needs 3 servers, and the whole quota is 2")
		wantCloud(t, m.Portal, nil)
		wantResources(t, m.Portal, "")
		trouble, err := m.Read(t.Context()).Trouble(models.Monitor{StuckAfter: time.Second})
		if err != nil || trouble.Stuck != 1 || trouble.Causes[0].Title() != "No quota is left in Nova" {
			t.Errorf("trouble = %+v, %v", trouble, err)
		}
		if dump := store.Dump(t, "holds"); strings.Contains(dump, "hush") {
			t.Errorf("the order is not sealed: %s", dump)
		}

		m.Restart()
		m.Cloud.SetQuota(simcloud.Compute, "instances", 3)
		m.Succeed(request)
		wantEqual(t, 3, m.Cloud.Census()["server"])
		m.wantCreates("/servers", 3)
		m.RunFor(10 * time.Second)
		wantEqual(t, "", store.Dump(t, "reservations")+store.Dump(t, "tickets"))
	})
}

func TestWhatWasMadeSinceTheLastReadingCounts(t *testing.T) {
	m := cramped(t, 10)
	m.Succeed(m.Apply(volume("first", 6)))
	second := m.Apply(volume("second", 6))
	m.wantHeld(second, models.ReasonQuota, "has 4 left (0 in use, 6 reserved for requests under way)")
	m.RunFor(10 * time.Second)
	m.wantHeld(second, models.ReasonQuota, "has 4 left (6 in use)")
	m.Delete("first")
	m.Succeed(second)
	m.wantCreates("/volumes", 2)
}

func TestARequestIsNotHeldByItsOwnReservation(t *testing.T) {
	m := cramped(t, 10)
	first, again, grown := m.Apply(volume("data", 6)), m.Apply(volume("data", 6)), m.Apply(volume("data", 10))
	wantEqual(t, false, first.Awaiting() || again.Awaiting() || grown.Awaiting())
	m.Succeed(grown)
}

func TestSmallRequestsDoNotStarveABigOne(t *testing.T) {
	m := cramped(t, 10)
	m.Succeed(m.Apply(volume("old", 6)))
	big, small, unrelated := m.Apply(volume("big", 8)), m.Apply(volume("small", 3)), m.Apply(group("web"))
	m.RunFor(20 * time.Second)
	m.wantHeld(small, models.ReasonQuota, "8 kept for requests ahead of it")
	m.Delete("old")
	m.RunFor(30 * time.Second)
	m.wantStates("[succeeded queued succeeded]", big, small, unrelated)
}

func TestARequestThatCannotFitDoesNotBlockTheRest(t *testing.T) {
	m := cramped(t, 10)
	m.Succeed(m.Apply(volume("lasting", 6)))
	hopeless, first := m.Apply(volume("hopeless", 11)), m.Apply(volume("first", 1))
	stalled, second := m.Apply(volume("stalled", 8)), m.Apply(volume("second", 1))
	m.RunFor(time.Minute)
	m.wantStates("[queued succeeded queued queued]", hopeless, first, stalled, second)
	m.Clock.Step(15 * time.Minute)
	m.RunFor(30 * time.Second)
	m.wantStates("[queued queued succeeded]", hopeless, stalled, second)

	m.Clock.Step(24 * time.Hour)
	m.Drain()
	wantFailure(t, m.Reread(hopeless), models.FailureTimeout, "Not started within 24h0m0s, so nothing was made")
	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 100)
	m.Succeed(retry(t, m.Portal, hopeless))
}

func TestTeamsTakeTurnsInTheLine(t *testing.T) {
	m := cramped(t, 1)
	m.Succeed(m.Apply(volume("old", 1)))
	var line []*models.Request
	for i := range 4 {
		line = append(line, m.Apply(volume(fmt.Sprint("flood-", i), 1)))
	}
	line = append(line, m.submitAs(models.System, m.Team(t, "quiet").Name, volume("one", 1)))
	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 4)
	m.RunFor(30 * time.Second)
	m.wantStates("[succeeded succeeded queued queued succeeded]", line...)
}

func TestAReadingThatCannotBeRenewedHoldsNobodyForEver(t *testing.T) {
	m := cramped(t, 1)
	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 100)
	m.Cloud.Inject(simcloud.Fault{Method: http.MethodGet, Path: "/limits$", Status: http.StatusInternalServerError})
	request := m.Apply(volume("data", 5))
	m.RunFor(10 * time.Second)
	m.wantHeld(request, models.ReasonQuota, "the whole quota is 1")
	m.Clock.Step(10 * time.Minute)
	m.Succeed(request)
}

func TestAnIdentitysQuotaHoldsWhatGoesInIt(t *testing.T) {
	m := tenanted(t, quota(spec.Amounts{"volume_gb": 3}), within(volume("old", 2)))
	request := m.Apply(within(volume("a", 1)), within(volume("b", 1)))
	m.RunFor(10 * time.Second)
	m.wantHeld(request, models.ReasonQuota, "no room in the project of lab on simcloud, RegionOne: it needs 2 GB of volumes, and the quota of 3 has 1 left")
	m.Apply(quota(spec.Amounts{"volume_gb": 4}))
	m.Succeed(request)
}

func TestHealingLeavesWhatIsReservedForOthers(t *testing.T) {
	m := tenanted(t, network(), pool(1, nil))
	m.RunFor(10 * time.Second)
	m.Outside(http.MethodDelete, "/compute/v2.1/servers/"+m.active()[0].ID, "")
	m.RunFor(10 * time.Second)
	m.SetKnownQuota(simcloud.Compute, "instances", 1)
	lift := m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Status: http.StatusServiceUnavailable})
	promised := m.Apply(server("vm", func(s *spec.Server) { s.BootDiskGB = 10 }))
	m.sweep()
	m.wantCreates("/servers", 1)
	lift()
	m.RunFor(time.Minute)
	m.wantStates("[succeeded]", promised)
	m.Cloud.SetQuota(simcloud.Compute, "instances", 2)
	m.RunFor(time.Minute)
	wantEqual(t, 2, len(m.active()))
}

func TestAHeldRequestThatWouldBeRefusedByNowFails(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		request := m.Apply(volume("data", 2000))
		m.changeTeam(models.TeamChange{Limits: map[string]*int{"volume_gb": new(5)}})
		m.Cloud.SetQuota(simcloud.Volume, "gigabytes", -1)
		m.Settle()
		wantFailure(t, m.Reread(request), models.FailureOutdated, "limits.volume_gb: 0 used, 2000 more asked for, 5 allowed")
		wantResources(t, m.Portal, "")
	})
}

func TestARetryWaitsWholeToo(t *testing.T) {
	m := cramped(t, 10)
	first := m.Apply(volume("data", 6))
	cancel(t, m.Portal, first)
	m.Succeed(m.Apply(volume("other", 1)))
	m.RunFor(10 * time.Second)
	m.SetKnownQuota(simcloud.Volume, "gigabytes", 5)
	again := retry(t, m.Portal, first)
	m.wantHeld(again, models.ReasonQuota, "it needs 6 GB")
	wantEqual(t, again.ID, retry(t, m.Portal, first).ID)
	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 7)
	m.Succeed(again)
	wantResources(t, m.Portal, "data ready, other ready")
}
