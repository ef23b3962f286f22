package models_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/openstack"
	"github.com/slipway-portal/slipway/jobs/queue"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

var monitor = models.Monitor{StuckAfter: time.Minute, ServiceOf: openstack.ServiceOf}

func volumeItem(name string) intake.Item {
	return intake.Item{Name: name, Spec: &spec.Volume{SizeGB: 1}}
}

func networkItem() intake.Item {
	return intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}
}

func serverItem(name string) intake.Item {
	return intake.Item{Name: name, Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}
}

func onBothPortals(t *testing.T, test func(*testing.T, *jobstest.Portal)) {
	t.Helper()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		test(t, p)
	})
}

// wantTrouble takes a line for each request: its cause, whether it is stuck, its title and its object.
func wantTrouble(t *testing.T, p *jobstest.Portal, want ...string) *models.Trouble {
	t.Helper()
	db := p.Read(t.Context())
	trouble, err := db.Trouble(monitor)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, cause := range trouble.Causes {
		if err := db.DescribeStalls(cause.Stalls); err != nil {
			t.Fatal(err)
		}
		for _, stall := range cause.Stalls {
			line := fmt.Sprintf("%s, stuck %v: %s", cause.Title(), stall.Stuck, stall.Request.Title())
			if stall.Behind {
				line += ", behind " + string(stall.Object.Ref)
			}
			got = append(got, line)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
	return trouble
}

func TestRequestsAreGroupedByCause(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		p.Succeed(p.Apply(networkItem()))
		mend := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume})
		p.Apply(volumeItem("a"))
		p.Apply(volumeItem("b"))
		p.RunFor(30 * time.Second)
		p.Cloud.SetQuota(simcloud.Compute, "instances", 0)
		p.Apply(serverItem("web"))
		p.RunFor(10 * time.Second)
		wantTrouble(t, p,
			"Cinder is failing, stuck false: Create a", "Cinder is failing, stuck false: Create b",
			"No quota is left in Nova, stuck false: Create web")

		p.RunFor(20 * time.Second)
		trouble := wantTrouble(t, p,
			"Cinder is failing, stuck true: Create a", "Cinder is failing, stuck true: Create b",
			"No quota is left in Nova, stuck false: Create web")
		want := models.CauseKey{Reason: models.ReasonBackoff, Cloud: "simcloud", Region: "RegionOne", Service: infra.Storage}
		if len(trouble.Causes) != 2 || trouble.Causes[0].CauseKey != want || trouble.Stuck != 2 || trouble.Early != 1 {
			t.Errorf("got %+v, first %+v", trouble, trouble.Causes[0])
		}
		if next := trouble.Causes[0].Stalls[0].NextTry(); next == nil || !next.After(p.Now()) {
			t.Errorf("the next try is at %v", next)
		}

		mend()
		p.Cloud.SetQuota(simcloud.Compute, "instances", 1)
		p.Settle()
		wantTrouble(t, p)
	})
}

func TestARequestBehindAnotherHasItsCause(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		// The port waits for the subnet, which in turn waits for the network.
		mend := p.Cloud.Inject(simcloud.Fault{Service: simcloud.Network, Method: "POST", Path: "/networks$", Status: 429})
		p.Apply(networkItem())
		p.Apply(serverItem("web"))
		p.RunFor(2 * time.Minute)
		wantTrouble(t, p, "Neutron is failing, stuck true: Create net", "Neutron is failing, stuck true: Create web, behind net/network")
		mend()
		p.Settle()

		p.Cloud.Inject(simcloud.Fault{Service: simcloud.Compute, Method: "DELETE"})
		p.Delete("web")
		p.RunFor(time.Second)
		p.Delete("net")
		p.RunFor(2 * time.Minute)
		wantTrouble(t, p, "Nova is failing, stuck true: Delete web", "Nova is failing, stuck true: Delete net, behind web/server")
	})
}

func TestWorkThatNeverComesBackIsStuck(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		p.Apply(volumeItem("called"))
		p.WorkSome(1) // the request's job; that of its volume is never finished
		p.Apply(volumeItem("unseen"))
		wantTrouble(t, p)
		p.Clock.Step(15 * time.Second)
		wantTrouble(t, p, "Cinder is taking too long, stuck false: Create called")
		p.Clock.Step(time.Minute)
		wantTrouble(t, p, "Cinder is taking too long, stuck true: Create called", "Waiting for a worker, stuck true: Create unseen")

		lanes, err := p.Read(t.Context()).Lanes()
		if lane := lanes[queue.Portal]; err != nil || lane.Waiting < 1 || lane.Running != 0 || lane.Oldest == nil || lane.Oldest.IsZero() {
			t.Errorf("the portal's lane is %+v: %v", lane, err)
		}
	})
}

func TestAnExpectedWaitIsNotStuck(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		p.Apply(volumeItem("data"))
		p.WorkSome(1)
		if _, err := p.Pool().ExecContext(t.Context(), "UPDATE objects SET wait_reason = 'approval'"); err != nil {
			t.Fatal(err)
		}
		p.Clock.Step(time.Hour)
		wantTrouble(t, p)
	})
}

func TestARollbackIsListedOnce(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		p.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume})
		request := p.Apply(volumeItem("data"))
		p.RunFor(5 * time.Second)
		if _, err := p.Intake.CancelAndRollBack(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
			t.Fatal(err)
		}
		p.RunFor(2 * time.Minute)
		if trouble := wantTrouble(t, p, "Cinder is failing, stuck true: Roll back data"); trouble.Unfinished != 1 {
			t.Errorf("%d are unfinished", trouble.Unfinished)
		}
	})
}

func TestAPauseIsOneCauseForAllServices(t *testing.T) {
	onBothPortals(t, func(t *testing.T, p *jobstest.Portal) {
		p.MustWrite(t, func(tx *models.Tx) error { return tx.PauseCloud(models.System, "simcloud") })
		p.Apply(volumeItem("data"))
		p.Apply(networkItem())
		p.RunFor(time.Minute)
		trouble := wantTrouble(t, p, "The cloud simcloud is paused, stuck true: Create data", "The cloud simcloud is paused, stuck true: Create net")
		if len(trouble.Causes) != 1 {
			t.Errorf("got %d causes", len(trouble.Causes))
		}
	})
}
