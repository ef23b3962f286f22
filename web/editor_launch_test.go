package web_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestSeveralServersEachGetAVolumeAndAnAddress(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "web-data-2", Spec: &spec.Volume{SizeGB: 1}}))
	form := b.get(newServer).submit("name", "web-1", "count", "4", "volume_gb", "1", "intent", "preview").says("confirm", "Create 4 servers").
		lists("plan", "data-resource", "web-1 to web-4", "private-net", "allow-ssh", "web-data-3-1 to web-data-3-4")
	form.submit("count", "2").succeeds()
	first, second := b.Resource("web-1"), b.Resource("web-2")
	if got := second.Spec.(*spec.Server).Volumes; len(got) != 1 || got[0] != "web-data-3-2" {
		t.Errorf("web-2 has the volumes %q", got)
	}
	if first.Outputs["public_ip"] == second.Outputs["public_ip"] || first.LastRequestID != second.LastRequestID {
		t.Errorf("want two addresses from one request, got %+v and %+v", first, second)
	}

	form = b.get(newServer)
	form.submit("name", "web", "count", "3").is(http.StatusPreconditionFailed).says("field-name-fault", "named web-1")
	form.submit("name", strings.Repeat("a", 61), "count", "10", "volume_gb", "1").says("field-name-fault", "shorten it by 1").omits("field-volume_gb-fault")
	form.submit("count", "2", "volumes", "web-data-2").says("field-volumes-fault", "web-data-2 cannot be shared by 2")
	form.submit("count", "2", "fixed_ip", "10.0.0.50").says("field-fixed_ip-fault", "only one server")
	for _, count := range []string{"0", "101", "two"} {
		form.submit("count", count).says("field-count-fault", "from 1 to 100")
	}
}

func TestAnotherLikeThisLeavesOutWhatCannotBeShared(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web-7", spec.Server{SSHKey: adasKey, UserData: "#cloud-config\n", PublicIP: true, Volumes: []string{"data"}, FixedIP: "10.0.0.50"},
		intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 3}, Labels: map[string]string{"env": "test"}})
	like := func(name string) *shown {
		t.Helper()
		for _, link := range b.get(defaultTeam+"/resources/"+name).each("resource", "href") {
			if strings.HasSuffix(link, "like="+name) {
				return b.get(b.routeOf(link))
			}
		}
		t.Fatalf("%s has no link to make another", name)
		return nil
	}
	like("web-7").says("fold-ssh", "Not one of your saved keys").submit().is(http.StatusOK)
	b.hasSpec("web-8", &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net", SSHKey: adasKey, UserData: "#cloud-config\n", PublicIP: true})
	b.get(sshKeys).says("saved-keys", "no saved key")
	b.get(newServer).submit("name", "kept", "keep_disk", "on", "boot_disk_gb", "7").is(http.StatusOK)
	like("kept").says("as-yaml", "boot_volume: kept-2-system", "size_gb: 7", "image: debian-12")
	like("data").says("as-yaml", "name: data-2", "size_gb: 3", "env: test")
	like("net").says("as-yaml", "name: net-2", "10.0.1.0/24")
	b.get(defaultTeam+"/new/environment?blueprint=workstation").submit("name", "desk", "parameters.ssh_key", deskKey).is(http.StatusOK)
	like("desk").says("as-yaml", "name: desk-2", deskKey)
	b.get(newServer + "?like=data").is(http.StatusNotFound)
}

func TestFormShowsWhatItAddsAndWhichSizesDoNotFit(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "lab", Spec: &spec.Identity{Quota: spec.Amounts{"vcpus": 2}}}))
	b.Succeed(b.Apply(intake.Item{Name: "net", Identity: "lab", Spec: &spec.Network{CIDR: "10.0.0.0/24"}},
		intake.Item{Name: "vm", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}}))
	b.changeTeam(models.TeamChange{Limits: map[string]*int{"vcpus": new(4)}})

	form := b.get(newServer).says("quota-team", "+1", "2 of 4").says("quota-project", "The cloud's quota", "Public addresses", "+2 GB")
	form.submit("count", "4", "intent", "preview").says("quota-team", "+4", "2 over").
		says("field-flavor", "4 of these need 4 vCPUs, and the team's limit has 2 vCPUs left")
	b.get(newServer+"?identity=lab").omits("over-quota").submit("count", "2", "intent", "preview").says("over-quota", "vCPUs").
		says("quota-project", "The quota of lab", "1 of 2", "1 over").says("field-flavor", "the quota has 1 vCPU left")
	b.get(defaultTeam+"/resources/vm/edit").omits("quota-added").says("field-flavor", "Needs 3 vCPUs more, and the quota has 1 vCPU left")
	b.get(defaultTeam+"/resources/lab").says("quota", "1 of 2")
}

func TestPortalsOwnProjectBesideADefaultIdentity(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("old", spec.Server{}, intake.Item{Name: "lab", Spec: &spec.Identity{}})
	b.changeTeam(models.TeamChange{Identity: new("lab")})
	inPortal := func(route string) *shown {
		return b.get(route).submit("identity", intake.PortalProject, "intent", "preview")
	}

	inPortal(newServer).submit("name", "beside", "ssh_key", adasKey).is(http.StatusOK)
	inPortal(defaultTeam+"/new/volume").says("field-identity-fault", "only an admin")
	b.actor.Admin = true
	inPortal(defaultTeam+"/new/volume").submit("name", "data").is(http.StatusOK)
	inPortal(defaultTeam+"/new/environment?blueprint=workstation").submit("name", "desk").is(http.StatusOK)
	b.get(defaultTeam+"/new/volume").submit("name", "usual").is(http.StatusOK)
	for name, want := range map[string]string{"beside": "", "data": "", "desk": "", "usual": "lab"} {
		if got := b.Resource(name).Identity; got != want {
			t.Errorf("%s is in %q, want %q", name, got, want)
		}
	}
}
