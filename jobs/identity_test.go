package jobs_test

import (
	"net/http"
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

var deleteLab = intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "lab"}}, Cascade: true}

func quota(amounts spec.Amounts) intake.Item {
	return identity(func(s *spec.Identity) { s.Quota = amounts })
}

func TestAnIdentityComesAndGoesWithAllThatIsInIt(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.Succeed(m.Apply(server("vm", func(s *spec.Server) { s.SSHKey = publicKey }), within(physical("net")), quota(spec.Amounts{"vcpus": 3})))
		wantCloud(t, m.Portal, census{
			"project": 1, "user": 1, "role_grant": 1, "application_credential": 1, "server_group": 1, "compute_quota": 1,
			"network": 1, "subnet": 1, "port": 1, "keypair": 1, "server": 1,
		})
		outputs := m.Resource("lab").Outputs
		if made := m.Outside(http.MethodGet, "/compute/v2.1/servers/"+m.id("vm/server"), ""); made["tenant_id"] != outputs["project_id"] || made["user_id"] != outputs["user_id"] {
			t.Errorf("the server is %v's in %v, and the outputs are %v", made["user_id"], made["tenant_id"], outputs)
		}
		if calls := m.sweep(); calls != nil || m.Resource("net").Outputs["vlan"] != "100" {
			t.Errorf("sweeps made the calls %q, and left the outputs %v", calls, m.Resource("net").Outputs)
		}
		wantResources(t, m.Portal, "lab ready, net ready, vm ready")
		m.refusal(models.System, intake.Order{Action: models.ActionDelete, Items: deleteLab.Items}, models.CodeInUse, "net and vm")
		m.asTenant(http.MethodPost, "/compute/v2.1/os-keypairs", `{"keypair": {"name": "my key", "public_key": "`+publicKey+`"}}`)
		m.Succeed(m.Submit(deleteLab))
		m.sweep()
		wantCloud(t, m.Portal, nil)
	})
}

func TestAServerMayComeBeforeItsIdentityInARequest(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()))
	m.Succeed(m.Apply(server("vm", nil), quota(spec.Amounts{"vcpus": 3})))
}

func TestEachObjectWaitsOnlyForItsOwnNeeds(t *testing.T) {
	m := meddled{jobstest.New(t), t}
	mend := m.Cloud.Inject(simcloud.Fault{Service: simcloud.Volume})
	request := m.Apply(quota(spec.Amounts{"volume_gb": 5}), within(network()), server("vm", nil), within(volume("data", 1)))
	m.RunFor(2 * time.Minute)
	wantResources(t, m.Portal, "data pending, lab provisioning, net ready, vm ready")
	if wait := m.Resource("data").Waiting; wait.Detail != "The volume data waits for the Cinder quota of lab." {
		t.Errorf("data waits: %+v", wait)
	}
	mend()
	m.Succeed(request)
}

func TestWhatOthersMadeBlocksTheDeleteAndCanStillBeRemoved(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()))
	disk := m.asTenant(http.MethodPost, "/volume/v3/{project}/volumes", `{"volume": {"name": "thesis", "size": 1}}`)
	group := m.asTenant(http.MethodPost, "/network/v2.0/security-groups", `{"security_group": {"name": "mine"}}`)
	request := m.Submit(deleteLab)
	m.RunFor(6 * time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "delete: the volume thesis ("+disk+"), the security group mine ("+group+").")
	m.asTenant(http.MethodDelete, "/volume/v3/{project}/volumes/"+disk, "")
	m.asTenant(http.MethodDelete, "/network/v2.0/security-groups/"+group, "")
	m.Succeed(request)
	wantCloud(t, m.Portal, nil)
}

func TestABlockedDeleteCanBeTakenBack(t *testing.T) {
	for name, crash := range map[string]bool{"plainly": false, "after a crash in the middle of its check": true} {
		t.Run(name, func(t *testing.T) {
			m := tenanted(t, identity(nil))
			m.asTenant(http.MethodPost, "/network/v2.0/networks", `{"network": {"name": "mine"}}`)
			before := m.served()
			m.Proxy = func(w http.ResponseWriter, r *http.Request) {
				if m.Proxy = nil; crash {
					m.Kill()
				}
				m.Cloud.ServeHTTP(w, r)
			}
			m.Submit(deleteLab)
			m.RunFor(time.Minute)
			m.Succeed(m.Apply(identity(nil), within(volume("data", 1))))
			if m.served().CloudID != before.CloudID || m.token(before) == "" {
				t.Error("the credential did not outlive a delete that never happened")
			}
		})
	}
}

func TestOnlyTheQuotasNamedChange(t *testing.T) {
	m := tenanted(t, quota(spec.Amounts{"vcpus": 3, "ram_gb": 2}))
	path := "/compute/v2.1/os-quota-sets/" + m.id("lab/identity")
	defaults := m.Outside(http.MethodGet, path+"/defaults", "")
	m.Outside(http.MethodPut, path, `{"quota_set": {"instances": 77}}`)
	m.Succeed(m.Apply(quota(spec.Amounts{"ram_gb": 2})))
	m.Outside(http.MethodPut, path, `{"quota_set": {"ram": 1}}`)
	m.sweep()
	if got := m.Outside(http.MethodGet, path, ""); got["cores"] != defaults["cores"] || got["ram"] != 2048.0 || got["instances"] != 77.0 {
		t.Errorf("quota = %v, want the default cores, the spec's memory and the operator's instances", got)
	}
	m.Outside(http.MethodPut, "/network/v2.0/quotas/"+m.id("lab/identity"), `{"quota": {"port": 7}}`)
	m.Succeed(m.Submit(deleteLab))
	wantCloud(t, m.Portal, nil)
}

func TestAnIdentityThatLostItsUserIsRepairedAroundItsServers(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()), server("vm", nil))
	kept := m.id("vm/server")
	m.byHand(http.MethodDelete, "/identity/v3/users/"+m.id("lab/user"), "")
	m.sweep()
	wantResources(t, m.Portal, "lab degraded, net ready, vm ready")
	if m.served() != nil {
		t.Error("a dead credential is served")
	}
	request := m.Apply(within(volume("data", 1)))
	m.RunFor(time.Second)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "needs a repair")
	m.Succeed(m.repair("lab"))
	m.Succeed(request)
	if m.id("vm/server") != kept || m.token(m.served()) == "" {
		t.Error("the repair replaced the server, or issued no credential")
	}
	m.Succeed(m.Submit(deleteLab))
	wantCloud(t, m.Portal, nil)
}

func TestOrphansInAnIdentitysProjectAreListed(t *testing.T) {
	m := tenanted(t, identity(nil))
	mend := m.Cloud.Inject(simcloud.Fault{Method: http.MethodPost, Path: "/volumes$", Effect: simcloud.DropReply})
	request := m.Apply(within(volume("data", 1)))
	m.Drain()
	mend()
	if _, err := m.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.sweep()
	orphans := listOrphans(t, m.Portal)
	if len(orphans) != 1 || !strings.Contains(orphans[0].Title(), "volume data") {
		t.Fatalf("orphans = %+v", orphans)
	}
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.RemoveOrphan(models.System, orphans[0].ID)
		return err
	})
	m.Succeed(m.Submit(deleteLab))
	m.sweep()
	if wantCloud(t, m.Portal, nil); len(listOrphans(t, m.Portal)) > 0 {
		t.Error("the orphan is still listed")
	}
}

func TestAnOrphanedIdentityGoesWithWhatNovaKeepsForIt(t *testing.T) {
	m := tenanted(t, identity(nil), within(network()), within(server("vm", func(s *spec.Server) { s.SSHKey = publicKey })))
	mend := m.Cloud.Inject(simcloud.Fault{Method: http.MethodDelete, Path: "/os-(keypairs|server-groups)/"})
	request := m.Submit(deleteLab)
	m.RunFor(time.Minute)
	if _, err := m.Intake.Abandon(t.Context(), models.System, request.ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	mend()
	m.sweep()
	if left := m.Cloud.Census(); left["keypair"] != 1 || left["server_group"] != 1 {
		t.Fatalf("the abandoned delete left %v", left)
	}
	for _, orphan := range listOrphans(t, m.Portal) {
		m.MustWrite(t, func(tx *models.Tx) error { _, err := tx.RemoveOrphan(models.System, orphan.ID); return err })
	}
	m.sweep()
	wantCloud(t, m.Portal, nil)
}
