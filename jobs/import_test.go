package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func wantEqual(t *testing.T, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func (e *estate) wantRefusal(order intake.Order, words string) {
	e.t.Helper()
	_, err := e.Intake.Submit(e.t.Context(), models.System, models.DefaultTeam, order)
	refusal, _ := err.(*models.Error) //nolint:errorlint // Submit does not wrap
	if refusal == nil || !strings.Contains(fmt.Sprint(refusal.Message, refusal.Faults), words) {
		e.t.Fatalf("got %#v, want a refusal that says %q", err, words)
	}
}

func TestAProjectIsImportedUnchangedAndThenManaged(t *testing.T) {
	e := newEstate(t)
	e.rule(`"protocol": "icmp", "port_range_min": 0`)
	e.bootFromVolume("db", "")
	names := e.importAll()
	wantEqual(t, []string{"prod-net", "web-group", "db", "donn-es", "web"}, names)
	web := &spec.Server{
		Flavor: "m1.small", Image: "debian-12", Network: "prod-net", SecurityGroups: []string{"web-group"},
		SSHKey: publicKey, Zone: "zone-a", Volumes: []string{"donn-es"},
	}
	wantEqual(t, spec.Spec(web), e.Resource("web").Spec)
	wantEqual(t, spec.Spec(&spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "prod-net", Zone: "zone-a", BootDiskGB: 5}), e.Resource("db").Spec)
	wantEqual(t, 2, len(e.Resource("web-group").Spec.(*spec.SecurityGroup).Rules))
	wantEqual(t, 0, len(e.importable(models.DefaultTeam).Candidates))

	from := len(e.Cloud.Calls())
	web.PublicIP = true
	e.Succeed(e.Apply(item("web", web)))
	wantEqual(t, []string{"POST floatingips"}, changes(e.Portal, from))

	e.Succeed(e.Delete(names...))
	wantCloud(t, e.Portal, census{"keypair": 1}) // it is its user's, and other servers may have it
}

func TestAnImportThatIsNotAsItsSpecSaysIsRefusedAndOnlyForgotten(t *testing.T) {
	e := newEstate(t)
	e.network("bare", "10.2.0.0/24", false)
	before := e.Cloud.Census()
	as := func(edit func(*spec.Server)) func(spec.Spec) { return func(s spec.Spec) { edit(s.(*spec.Server)) } }
	for _, c := range []struct {
		name, says string
		edit       func(spec.Spec)
	}{
		{"prod-net", "range is 10.1.0.0/24", func(s spec.Spec) { s.(*spec.Network).CIDR = "10.9.0.0/24" }},
		{"prod-net", "DNS servers is 192.0.2.53", func(s spec.Spec) { s.(*spec.Network).DNS = nil }},
		{"bare", "on no router", func(s spec.Spec) { s.(*spec.Network).Routed = nil }},
		{"web-group", "no such rule", func(s spec.Spec) { s.(*spec.SecurityGroup).Rules[0] = spec.Rule{Ports: "23"} }},
		{"donn-es", "size in GB is 5", func(s spec.Spec) { s.(*spec.Volume).SizeGB = 6 }},
		{"donn-es", "zone is zone-a", func(s spec.Spec) { s.(*spec.Volume).Zone = "zone-b" }},
		{"web", "(flavor) is m1.small", as(func(s *spec.Server) { s.Flavor = "m1.tiny" })},
		{"web", "image is debian-12", as(func(s *spec.Server) { s.Image = "ubuntu-24.04" })},
		{"web", "zone is zone-a", as(func(s *spec.Server) { s.Zone = "zone-b" })},
		{"web", "groups are: web", as(func(s *spec.Server) { s.SecurityGroups = nil })},
		{"web", "not on bare", as(func(s *spec.Server) { s.Network = "bare" })},
		{"web", "without public_ip", as(func(s *spec.Server) { s.PublicIP = true })},
		{"web", "does not boot from a volume", as(func(s *spec.Server) { s.BootDiskGB = 5 })},
	} {
		from := len(e.Cloud.Calls())
		items := intake.Items(e.importable(models.DefaultTeam).Candidates)
		for _, item := range items {
			if item.Name == c.name {
				c.edit(item.Spec)
			}
		}
		request := e.Apply(items...)
		e.Settle()
		if failure := e.Resource(c.name).Failure; failure == nil || !strings.Contains(failure.Message, c.says) {
			t.Errorf("%s: %+v, want %q; the request is %s", c.name, failure, c.says, e.Reread(request).State)
		}
		e.Succeed(e.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "web"}}, Keep: c.name != "web"}))
		e.Succeed(e.Submit(intake.Order{Action: models.ActionDelete, Items: items, Keep: true}))
		wantEqual(t, []string(nil), changes(e.Portal, from))
	}
	wantCloud(t, e.Portal, before)
}

func TestOnlyTheProjectsOwnObjectsAreAdopted(t *testing.T) {
	e := emptyEstate(t)
	campus, _ := e.offered.Network("campus")
	for _, item := range []intake.Item{network(), volume("data", 1), group("web")} {
		item.Import = campus.ID
		request := e.Apply(item)
		e.Settle()
		wantFailure(t, e.Reread(request), models.FailureRefused, "project has no")
		e.Succeed(e.Delete(item.Name))
	}
	member := models.Actor{Name: "ada", Roles: map[string]models.Role{e.Default.ID: models.Owner}}
	for _, s := range []spec.Spec{nil, new(spec.SecurityGroup)} {
		_, err := e.Intake.Submit(t.Context(), member, models.DefaultTeam, intake.Order{Items: []intake.Item{{Name: "web", Spec: s, Import: campus.ID}}})
		wantEqual(t, models.CodeForbidden, models.CodeOf(err))
	}
}

func TestWhatOthersUseTooOutlivesItsImport(t *testing.T) {
	e := newEstate(t)
	e.network("second", "10.2.0.0/24", true)
	e.network("two subnets", "10.3.0.0/24", false)
	e.subnet("two subnets", "10.4.0.0/24")
	campus, _ := e.offered.Network("campus")
	e.server("guest", fmt.Sprintf(`"imageRef": %q, "networks": [{"uuid": %q}, {"uuid": %[2]q}], "security_groups": [{"name": "web"}, {"name": "default"}]`,
		e.image(), campus.ID))
	names := e.importAll()
	wantEqual(t, []string{"default", "web-group"}, e.Resource("guest").Spec.(*spec.Server).SecurityGroups)
	wantEqual(t, spec.Spec(&spec.Network{Existing: campus.ID}), e.Resource("campus").Spec)

	e.Outside(http.MethodPut, "/network/v2.0/routers/"+e.id["router"], `{"router": {"external_gateway_info": {}}}`)
	from := len(e.Cloud.Calls())
	e.RunFor(2 * jobstest.SweepInterval)
	opening := e.Apply(group("default", "22"))
	e.Settle()
	wantFailure(t, e.Reread(opening), models.FailureRefused, "all teams share")
	wantEqual(t, []string(nil), changes(e.Portal, from))

	e.Succeed(e.Delete(names...))
	wantCloud(t, e.Portal, census{"keypair": 1, "router": 1, "network": 1, "subnet": 2})
}

func TestReplacingAnImportedServerStatesWhatNovaTakesAlong(t *testing.T) {
	e := newEstate(t)
	e.bootFromVolume("db", "")
	names, before := e.importAll(), e.Cloud.Census()
	db := e.Resource("db").Spec.(*spec.Server)
	db.UserData = "#!/bin/sh"
	order := intake.Order{Items: []intake.Item{item("db", db)}}
	e.wantRefusal(acting(models.ActionRebuild, "db"), "the private address of db would be replaced")
	e.wantRefusal(order, "the system disk of db would be replaced, losing all its data")
	e.wantRefusal(order, "the private address of db would be replaced")
	order.AllowReplace = true
	e.Submit(order) // the same order again must not take back what goes with the old server
	e.Succeed(e.Submit(order))
	wantCloud(t, e.Portal, before)
	e.Succeed(e.Delete(names...))
	wantCloud(t, e.Portal, census{"keypair": 1})
}

func TestAServerThatWouldTakeItsDataAlongIsNotImported(t *testing.T) {
	e := newEstate(t)
	e.volume("scratch", "")
	e.bootFromVolume("db", fmt.Sprintf(`{"uuid": %q, "source_type": "volume", "destination_type": "volume", "delete_on_termination": true},`, e.id["scratch"]))
	e.importAll()
	const advice = "--preserve-on-termination"
	e.wantRefusal(intake.Order{Items: []intake.Item{{Name: "db", Import: e.id["db"]}}}, advice)
	db := server("db", func(s *spec.Server) { s.Network, s.BootDiskGB = "prod-net", 5 })
	db.Import = e.id["db"]
	request := e.Apply(db)
	e.Settle()
	wantFailure(t, e.Reread(request), models.FailureRefused, advice)
}

func TestKeptResourcesAreImportedAgainAndLeaveNothing(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		e := &estate{Portal: jobstest.On(t, store), t: t}
		e.Drain()
		items, _ := everyType()
		e.Succeed(e.Apply(items...))
		wantEqual(t, 0, len(e.importable(models.DefaultTeam).Candidates))
		e.Succeed(e.Submit(intake.Order{Action: models.ActionDelete, Items: items, Keep: true}))
		e.Succeed(e.Delete(e.importAll()...))
		wantCloud(t, e.Portal, census{})
	})
}

func TestAnImportWithNoSpecTakesTheOneThatIsThere(t *testing.T) {
	e := newEstate(t)
	bare := func(name, made string) intake.Item { return intake.Item{Name: name, Import: e.id[made]} }
	e.wantRefusal(intake.Order{Items: []intake.Item{bare("lan", "Prod Net")}}, "give its kind and spec")
	e.Drain() // the refusal has asked for a reading
	e.wantRefusal(intake.Order{Items: []intake.Item{bare("vm", "web")}}, "needs the network prod-net")
	e.Succeed(e.Apply(bare("lan", "Prod Net")))
	for range 2 {
		e.Succeed(e.Apply(bare("vm", "web"), bare("ssh", "group"), bare("disk", "données")))
	}
	vm := e.Resource("vm").Spec.(*spec.Server)
	wantEqual(t, "lan [ssh] [disk]", fmt.Sprint(vm.Network, " ", vm.SecurityGroups, vm.Volumes))
}

func TestAnotherTeamsNetworkKeepsAServerFromBeingOffered(t *testing.T) {
	e := newEstate(t)
	e.Succeed(e.Apply(e.importable(models.DefaultTeam).Find(e.id["Prod Net"]).Item))
	found := e.importable(e.Team(t, "other").Name)
	wantEqual(t, "its network belongs to another team or project", found.Find(e.id["web"]).Obstacle)
	wantEqual(t, 2, len(intake.Items(found.Candidates)))
}

func TestCloudNamesBecomeValidAndUniqueOnes(t *testing.T) {
	e := emptyEstate(t)
	e.Succeed(e.Apply(group("data")))
	for _, name := range []string{"data", "data", "DATA!", "", "数据", strings.Repeat("x-", 100), strings.Repeat("x-", 100)} {
		e.volume(name, "")
	}
	wantEqual(t, 7, len(e.importAll()))
}

func TestHoldingsAreReadOnlyWhenAskedFor(t *testing.T) {
	e := newEstate(t)
	readAt := *e.importable(models.DefaultTeam).Holdings[0].ReadAt
	e.RunFor(time.Hour)
	found, err := e.Intake.Importable(t.Context(), models.System, models.DefaultTeam, intake.HoldingsAge)
	if err != nil || !found.Reading() || !found.Holdings[0].ReadAt.Equal(readAt) {
		t.Errorf("got %+v, %v", found.Holdings[0], err)
	}
}
