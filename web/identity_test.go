package web_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	newIdentity = defaultTeam + "/new/identity"
	labPage     = defaultTeam + "/resources/lab"
)

var lab = intake.Item{Name: "lab", Spec: &spec.Identity{}}

func (b *tab) changeTeam(change models.TeamChange) {
	b.MustWrite(b.t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, change, b.Intake.Policy())
		return err
	})
}

func TestTheIdentityFormKeepsToWhatIsAllowed(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(newIdentity).lists("field-roles", "value", "member", "reader", "load-balancer_member").says("fold-quota", "At most")
	form.submit("quota.vcpus", "9999", "quota.servers", "two", "rotate_every", "often").is(http.StatusUnprocessableEntity).
		says("field-quota.servers-fault", "whole number").find("id", "field-rotate_every-fault")
	form.submit("quota.vcpus", "9999").says("field-quota.vcpus-fault", "a member may ask for")
	form.submit("roles", "admin").says("field-roles-fault", "admin cannot be given")
	form.submit("name", "lab", "quota.public_ips", "0", "rotate_every", "30d").succeeds()
	b.hasSpec("lab", &spec.Identity{Roles: []string{"member"}, Quota: spec.Amounts{"public_ips": 0}, RotateEvery: "30d"})

	b.changeTeam(models.TeamChange{Limits: map[string]*int{"identities": new(1)}})
	b.get(newIdentity).says("obstacle", "has 1, and may have 1").says("plan", "Identities: 1 used").submit().is(http.StatusConflict)
	b.get(editRoute("lab")).omits(`id="obstacle"`).says("plan", "No change")
	b.get(labPage + "/delete").is(http.StatusOK).omits(`id="forget"`).submit().succeeds()
}

func TestFormsChooseFromOneProject(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.get(newServer).omits(`name="identity"`)
	b.standUp("outside", spec.Server{}, lab, intake.Item{Name: "audit", Spec: &spec.Identity{Roles: []string{"reader"}}})
	b.get(editRoute("lab")).says("plan", "No change")

	form := b.get(newServer).lists("field-identity", "value", "", "lab").says("field-network", "net (")
	form.submit("identity", "lab").is(http.StatusUnprocessableEntity)
	form.submit("identity", "lab", "intent", "preview").omits(`value="net"`).submit("name", "inside").succeeds()
	b.get(labPage).says("contents", "inside", "private-net", "allow-ssh").omits("resources/outside")
	b.get(defaultTeam+"/resources/inside").says("details", "lab")

	b.changeTeam(models.TeamChange{Identity: new("lab")})
	b.get(newServer).lists("field-identity", "value", "@portal", "lab").lists("plan", "data-resource", "server-1")
	b.get(editRoute("outside")).says("plan", "No change")
	b.get(defaultTeam).says("quotas", "default project").omits("which all teams share")
}

func TestAnIdentitysPageDownloadsAndRotates(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	request := b.Apply(lab)
	b.get(labPage).says("credentials", "being issued")
	b.Succeed(request)
	file := b.send(http.MethodPost, labPage+"/credentials", url.Values{"format": {"openrc"}}).is(http.StatusOK).html
	_, secret, _ := strings.Cut(file, "SECRET='")
	secret, _, _ = strings.Cut(secret, "'")
	b.get(defaultTeam+"/activity").says("activity", "Read credential no. 1 of lab as openrc").omits(secret)

	rotate := b.get(labPage).omits(secret).values()
	first := b.send(http.MethodPost, labPage+"/credentials", rotate)
	if again := b.send(http.MethodPost, labPage+"/credentials", rotate); again.route != first.route {
		t.Error("a double click made two requests")
	}
	b.RunFor(time.Minute)
	b.get(labPage).says("credential-2", "current").find("id", "credential-1")

	b.actor.Roles[b.Default.ID] = models.Viewer
	b.get(labPage).omits("Download clouds.yaml", "confirm-rotate")
}

func TestAdminsEditLimitsInTheSettings(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(lab))
	const settings = defaultTeam + "/settings"
	b.get(settings).says("limit-list", "1, no limit").omits("limit-editor")
	b.actor.Admin = true
	b.get(settings+"/limits").submit("limits.servers", "-1").is(http.StatusUnprocessableEntity).says("field-limits.servers-fault", "between 0")
	b.get(settings+"/limits").submit("limits.identities", "3", "identity", "lab").says("limit-list", "1 of 3", "the project of lab")
	b.get(settings+"/limits").submit("limits.identities", "", "identity", "").says("limit-list", "1, no limit", "portal's own")
}

func TestAFullRangeOfVLANsIsItsOwnCause(t *testing.T) {
	b := openConsole(t)
	b.get(defaultTeam+"/new/network").submit("name", "wire", "physical", "on").succeeds()
	b.get(defaultTeam+"/resources/wire").says("details", "100 on physnet1")
	b.get(editRoute("wire")).says("plan", "No change")
	b.get("/admin/vlans").says("vlans", "24 of 25 free", "physnet1:100", "wire")

	var items []intake.Item
	for i := range jobstest.VLANs.Size() {
		items = append(items, intake.Item{Name: fmt.Sprint("wire-", i), Spec: &spec.Network{CIDR: "10.0.0.0/24", Routed: new(false), Physical: true}})
	}
	request := b.Apply(items...)
	b.RunFor(2 * time.Minute)
	b.get("/admin/stuck").says("stuck", "No VLAN is free", "--vlan-range")
	b.get("/requests/"+request.ID).says("wait", "Waiting for a free VLAN")
}

func TestAProjectThatIsNotEmptyIsItsOwnCause(t *testing.T) {
	b := openConsole(t)
	b.Succeed(b.Apply(lab))
	b.Outside(http.MethodPost, "/network/v2.0/networks", `{"network": {"name": "by-hand", "project_id": "`+b.Resource("lab").Outputs["project_id"]+`"}}`)
	b.Delete("lab")
	b.RunFor(2 * time.Minute)
	b.get("/admin/stuck").says("stuck", "project is not empty", "by-hand")
	b.get(labPage).says("wait", "by-hand").says("credentials", "Download clouds.yaml")
}
