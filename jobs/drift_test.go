package jobs_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// meddled is a portal with one object of each type, whose cloud someone changes by hand.
type meddled struct {
	*jobstest.Portal
	t *testing.T
}

func toMeddleWith(t *testing.T) meddled {
	t.Helper()
	p := jobstest.New(t)
	items, _ := everyType()
	p.Succeed(p.Apply(items...))
	return meddled{p, t}
}

func (m meddled) object(ref infra.Ref) *models.Object {
	m.t.Helper()
	objects, err := m.Read(m.t.Context()).Objects(m.Resource(ref.Resource()).ID)
	for _, o := range objects {
		if strings.HasPrefix(string(o.Ref), string(ref)) {
			return o
		}
	}
	m.t.Fatalf("no object %s (%v)", ref, err)
	return nil
}

func (m meddled) id(ref infra.Ref) string { return m.object(ref).CloudID }

// byHand makes a call and gives the cloud time for it. It returns the ID in the reply.
func (m meddled) byHand(method, path, body string) (id string) {
	m.t.Helper()
	reply := m.Outside(method, path, body)
	if reply == nil {
		m.t.Fatalf("%s %s: not found", method, path)
	}
	m.Clock.Step(5 * time.Second)
	id, _ = reply["id"].(string)
	return id
}

// sweep returns the calls by which Slipway changed something in the next two sweeps.
func (m meddled) sweep() []string {
	from := len(m.Cloud.Calls())
	m.RunFor(2 * jobstest.SweepInterval)
	return changes(m.Portal, from)
}

func (m meddled) repair(name string) *models.Request {
	return m.Submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: name}}})
}

const allReady = "data ready, net ready, vm ready, web ready"

func TestMoreObjectsThanAreLoadedAtOnceShareEachList(t *testing.T) {
	t.Parallel()
	m := meddled{jobstest.New(t), t}
	m.Cloud.SetQuota(simcloud.Volume, "volumes", -1)
	m.RunFor(jobstest.SweepInterval)
	var disks []intake.Item
	for n := range 260 {
		disks = append(disks, volume(fmt.Sprint("disk-", n), 1))
	}
	m.Succeed(m.Apply(disks...))
	m.byHand(http.MethodDelete, "/volume/v3/{project}/volumes/"+m.id("disk-259/volume"), "")
	m.RunFor(jobstest.SweepInterval)

	wantEqual(t, models.ResourceReady, m.Resource("disk-258").State)
	wantEqual(t, models.ResourceDegraded, m.Resource("disk-259").State)
	reads := slices.DeleteFunc(m.Cloud.Calls(), func(c simcloud.Call) bool { return c.Method != http.MethodGet || !strings.Contains(c.Path, "/volumes") })
	if len(reads) > 40 {
		t.Errorf("that took %d reads of volumes", len(reads))
	}
}

func TestASweepOfAnUntouchedCloudOnlyLists(t *testing.T) {
	m := toMeddleWith(t)
	m.RunFor(jobstest.SweepInterval) // which reads the new server's log
	from := len(m.Cloud.Calls())
	if calls := m.sweep(); calls != nil || len(listOrphans(t, m.Portal)) > 0 {
		t.Errorf("calls = %v, orphans = %v", calls, listOrphans(t, m.Portal))
	}
	for _, call := range m.Cloud.Calls()[from:] {
		if strings.Contains(call.Path, m.id("vm/server")) || strings.Contains(call.Path, m.id("vm/port")) {
			t.Errorf("an object was read by itself: %s", call.Path)
		}
	}
	wantResources(t, m.Portal, allReady)
}

func TestStatelessDriftIsMendedAndRecorded(t *testing.T) {
	m := toMeddleWith(t)
	const neutron = "/network/v2.0/"
	m.byHand(http.MethodDelete, neutron+"security-group-rules/"+m.id("web/rule"), "")
	m.byHand(http.MethodPut, neutron+"ports/"+m.id("vm/port"), `{"port": {"security_groups": []}}`)
	m.byHand(http.MethodPut, neutron+"subnets/"+m.id("net/subnet"), `{"subnet": {"dns_nameservers": ["192.0.2.1"]}}`)
	m.byHand(http.MethodPut, neutron+"floatingips/"+m.id("vm/floating_ip"), `{"floatingip": {"port_id": null}}`)
	m.byHand(http.MethodPut, neutron+"routers/"+m.id("net/router")+"/remove_router_interface", fmt.Sprintf(`{"subnet_id": %q}`, m.id("net/subnet")))
	outputs := m.Resource("vm").Outputs

	if calls := m.sweep(); len(calls) != 5 {
		t.Errorf("calls = %v, want one for each change", calls)
	}
	wantCloud(t, m.Portal, oneOfEach)
	wantResources(t, m.Portal, allReady)
	if diff := cmp.Diff(outputs, m.Resource("vm").Outputs); diff != "" {
		t.Errorf("the server's outputs changed:\n%s", diff)
	}
	history, err := m.Read(t.Context()).Requests(models.RequestFilter{ResourceID: m.Resource("web").ID})
	if last := history.Items[0]; err != nil || last.Title() != "Repair web" || last.State != models.RequestSucceeded {
		t.Errorf("the last request is %q, %s (%v)", last.Title(), last.State, err)
	}
}

func TestALostServerWaitsForARepair(t *testing.T) {
	m := toMeddleWith(t)
	before := m.Resource("vm").Outputs
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+before["server_id"], "")
	if calls := m.sweep(); calls != nil {
		t.Errorf("it was rebuilt unasked: %v", calls)
	}
	wantResources(t, m.Portal, "data ready, net ready, vm degraded, web ready")
	if drift := m.object("vm/server").Drift(); drift != "The server vm is no longer in the cloud." {
		t.Errorf("drift = %q", drift)
	}

	m.Succeed(m.repair("vm"))
	wantCloud(t, m.Portal, oneOfEach)
	wantResources(t, m.Portal, allReady)
	if after := m.Resource("vm").Outputs; after["server_id"] == before["server_id"] || after["public_ip"] != before["public_ip"] {
		t.Errorf("outputs went from %v to %v", before, after)
	}
}

func TestWhatIsLostBeforeAnUpdateCanBeRepaired(t *testing.T) {
	for name, test := range map[string]struct {
		path   string
		update intake.Item
	}{
		"server": {"/compute/v2.1/servers/", server("vm", func(s *spec.Server) { s.Flavor = "m1.medium" })},
		"volume": {"/volume/v3/{project}/volumes/", volume("data", 2)},
	} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, network(), server("vm", nil), volume("data", 1))
			m.byHand(http.MethodDelete, test.path+m.id(infra.NewRef(test.update.Name, name)), "")
			request := m.Apply(test.update)
			m.Settle()
			wantFailure(t, m.Reread(request), models.FailureRefused, "404")
			if calls := m.sweep(); calls != nil {
				t.Errorf("it was rebuilt unasked: %v", calls)
			}
			m.Succeed(m.repair(test.update.Name))
			if findings := audit(t, m.Portal, nil); findings != nil {
				t.Error(findings)
			}
		})
	}
}

func TestALostVolumeWaitsForARepairThatSparesItsServer(t *testing.T) {
	m := toMeddleWith(t)
	serverID, data := m.id("vm/server"), m.object("data/volume")
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+serverID+"/os-volume_attachments/"+data.CloudID, "")
	m.byHand(http.MethodDelete, "/volume/v3/"+data.ProjectID+"/volumes/"+data.CloudID, "")
	if calls := m.sweep(); calls != nil {
		t.Errorf("an empty volume was made unasked: %v", calls)
	}
	wantResources(t, m.Portal, "data degraded, net ready, vm degraded, web ready")
	m.Succeed(m.repair("data"))
	wantCloud(t, m.Portal, oneOfEach)
	if wantResources(t, m.Portal, allReady); m.id("vm/server") != serverID {
		t.Error("the server was replaced")
	}
}

func TestALostGroupIsMadeAgainAndItsServersRejoinIt(t *testing.T) {
	m := toMeddleWith(t)
	serverID := m.id("vm/server")
	m.byHand(http.MethodPut, "/network/v2.0/ports/"+m.id("vm/port"), `{"port": {"security_groups": []}}`)
	m.byHand(http.MethodDelete, "/network/v2.0/security-groups/"+m.id("web/security_group"), "")
	m.sweep()
	wantResources(t, m.Portal, "data ready, net ready, vm degraded, web degraded")
	m.Succeed(m.repair("web"))
	if calls := m.sweep(); calls != nil || m.id("vm/server") != serverID {
		t.Errorf("after the repair: calls %v, and the server went from %s to %s", calls, serverID, m.id("vm/server"))
	}
	wantCloud(t, m.Portal, oneOfEach)
	wantResources(t, m.Portal, allReady)
}

func TestADegradedResourceCanBeDeleted(t *testing.T) {
	m := toMeddleWith(t)
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.id("vm/server"), "")
	m.sweep()
	m.Succeed(m.Delete("net", "web", "data", "vm"))
	wantCloud(t, m.Portal, nil)
}

func TestASweepThatCannotReadConcludesNothing(t *testing.T) {
	for name, fault := range map[string]simcloud.Fault{
		"a proxy's 404": {Status: http.StatusNotFound},
		"empty lists":   {Status: http.StatusOK, Path: "/detail$", Body: `{"servers": [], "volumes": []}`},
	} {
		t.Run(name, func(t *testing.T) {
			m := toMeddleWith(t)
			fault.Method = http.MethodGet
			m.Cloud.Inject(fault)
			if calls := m.sweep(); calls != nil {
				t.Errorf("calls = %v", calls)
			}
			wantResources(t, m.Portal, allReady)
		})
	}
}

// Neutron lists a router before its create has set the gateway, and that create may never get so far.
func TestARouterThatIsFoundHalfMadeIsWaitedForAndThenCompleted(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/routers$", Effect: simcloud.DropReply})
	request := m.Apply(network(), server("vm", func(s *spec.Server) { s.PublicIP = true }))
	m.Drain()
	router := m.byHand(http.MethodGet, "/network/v2.0/routers?fields=id", "")
	m.byHand(http.MethodPut, "/network/v2.0/routers/"+router, `{"router": {"external_gateway_info": null}}`)
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonCloud, "making the router")
	if m.Succeed(request); m.id("net/router") != router {
		t.Error("another router was made")
	}
}

func TestARestoredBackupIsNoTwin(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Times: 1})
	m.Succeed(m.Apply(volume("data", 1))) // by a second create, so twins are being looked for
	data := m.object("data/volume")
	m.byHand(http.MethodPost, "/volume/v3/"+data.ProjectID+"/volumes",
		fmt.Sprintf(`{"volume": {"size": 1, "metadata": {"slipway": %q, "src_backup_id": "a-backup"}}}`, data.Marker))
	m.RunFor(90 * time.Minute)
	if wantCloud(t, m.Portal, census{"volume": 2}); len(listOrphans(t, m.Portal)) != 1 {
		t.Errorf("orphans = %v, want the restored volume", listOrphans(t, m.Portal))
	}
}

// Two creates that land together are both accepted, and the one that fails unbinds the other's port.
func TestAServerThatLostItsPortToItsTwinIsMadeAgain(t *testing.T) {
	for late := jobstest.ResendAfter - time.Second; late < jobstest.ResendAfter+time.Second; late += 250 * time.Millisecond {
		m := meddled{jobstest.New(t), t}
		m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/servers$", Times: 1, Effect: simcloud.LandLate, Delay: late})
		m.Succeed(m.Apply(network(), server("vm", nil)))
		m.RunFor(time.Minute)
		if port := m.byHand(http.MethodGet, "/network/v2.0/ports?fields=id&device_id="+m.id("vm/server"), ""); port != m.id("vm/port") {
			t.Errorf("landing %v late: the server does not have its port", late)
		}
		if servers := m.Cloud.Census()["server"]; servers != 1 {
			t.Errorf("landing %v late: %d servers", late, servers)
		}
	}
}
