package web_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/web/visitor"
)

// from has the tab's calls come from this address.
func (b *tab) from(address string) {
	b.mount()
	inner := b.handler
	b.handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = address
		inner.ServeHTTP(w, r.WithContext(visitor.Locate(r, nil)))
	})
}

func TestConnectGivesAConfigAndAnInventory(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(instance("my-desk", "workstation", spec.Values{"image": "debian-12"})))
	b.get(defaultTeam+"/resources/my-desk-server").
		says("ssh-config", "Host my-desk-server\n  HostName "+b.Resource("my-desk").Outputs["address"]+"\n  User debian\n").
		find("href", subPath+defaultTeam+"/inventory")
	if file := b.get(defaultTeam + "/inventory").html; !strings.Contains(file, "environment_my_desk:\n      hosts:\n        my-desk-server") {
		t.Errorf("the inventory is:\n%s", file)
	}
}

func TestTheDiagnosisMendsOneThingAfterAnother(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.from("203.0.113.7")
	b.Succeed(b.Apply(
		intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24", Routed: new(false)}},
		intake.Item{Name: "vm", Spec: &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net", SSHKey: adasKey, Power: spec.Stopped}}))
	page := b.get(vmPage).press("check").settled().says("verdict", "It is stopped.", "Start it")
	page.press("fix").says("verdict", "A request is at work").settled()
	// Sent again, it does not go on to a fix that it did not show.
	page = page.press("fix").says("verdict", "no public address", "and a router")
	page = page.press("fix").settled().says("verdict", "default security group", "Allow SSH from 203.0.113.7 in a new group")
	page.press("fix").settled().says("verdict", "Nothing in the cloud is in the way", "ssh debian@")

	b.from("127.0.0.1")
	b.get(page.route).says("check-rules", "Not sure").says("origin", "loopback", "trusted proxies").omits("Allow SSH")
	b.get(page.route+"?from=nowhere").is(http.StatusUnprocessableEntity).says("origin", "is not an IPv4 address")
	b.get(page.route+"?from=198.51.100.1").says("verdict", "only from 203.0.113.7/32", "in vm-ssh").
		press("fix").settled().says("check-rules", "covers 198.51.100.1")
}

func TestTheDiagnosisSoonFindsWhatWasDeletedOutside(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("vm", spec.Server{PublicIP: true, SSHKey: adasKey, SecurityGroups: []string{"ssh"}},
		intake.Item{Name: "ssh", Spec: &spec.SecurityGroup{Rules: []spec.Rule{{Ports: "22"}}}})
	const rules, addresses = "/network/v2.0/security-group-rules", "/network/v2.0/floatingips"
	sshRule := func() string {
		var reply struct {
			Rules []struct{ ID string } `json:"security_group_rules"`
		}
		if b.OutsideInto(rules+"?protocol=tcp", &reply); len(reply.Rules) != 1 {
			t.Fatalf("the cloud has the rules %v", reply.Rules)
		}
		return reply.Rules[0].ID
	}
	deleted := sshRule()
	address, _ := b.Outside(http.MethodGet, addresses, "")["id"].(string)
	b.Outside(http.MethodDelete, rules+"/"+deleted, "")
	b.Outside(http.MethodDelete, addresses+"/"+address, "")
	page := b.get(vmPage).press("check")
	b.RunFor(15 * time.Second)
	b.get(page.route).says("verdict", "public address of vm is no longer in the cloud", "Repair vm").
		press("fix").settled().says("verdict", "Nothing in the cloud is in the way").says("check-rules", "has been put back")
	if sshRule() == deleted {
		t.Error("the rule was never deleted")
	}
}
