package jobs_test

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/jobs/simcloud"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func instance(name, blueprint string, parameters spec.Values) intake.Item {
	return item(name, &spec.Environment{Blueprint: blueprint, Parameters: parameters})
}

func withImage(parameters spec.Values) spec.Values {
	all := spec.Values{"image": "debian-12"}
	maps.Copy(all, parameters)
	return all
}

func desk(parameters spec.Values) intake.Item {
	return instance("desk", "workstation", withImage(parameters))
}
func shop(parameters spec.Values) intake.Item {
	return instance("shop", "web-service", withImage(parameters))
}

const deskAtRest = "desk ready, desk-data ready, desk-net ready, desk-server ready, desk-ssh ready"

// verbs lists what a request was accepted to change.
func verbs(request *models.Request) string {
	var all []string
	for _, c := range request.Changes {
		if c.Verb != models.VerbNone {
			all = append(all, string(c.Verb)+" "+c.Name)
		}
	}
	return strings.Join(all, ", ")
}

func TestEachShippedBlueprintComesAndGoes(t *testing.T) {
	t.Parallel()
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		items := func() []intake.Item {
			return []intake.Item{desk(nil), shop(nil), instance("lab", "project", nil), instance("box", "bucket", nil)}
		}
		p.Succeed(p.Apply(items()...))
		for name, want := range map[string]string{
			"desk": "address zone", "shop": "bucket_url database_host url", "lab": "identity network network_id project_id", "box": "bucket",
		} {
			wantEqual(t, want, strings.Join(slices.Sorted(maps.Keys(p.Resource(name).Outputs)), " "))
			wantEqual(t, models.ResourceReady, p.Resource(name).State)
		}
		wantEqual(t, p.Resource("shop-front").Outputs["public_url"], p.Resource("shop").Outputs["url"])
		wantEqual(t, models.ResourceDeferred, p.Resource("box-store").State)
		wantEqual(t, "lab-project", p.Resource("lab-net").Identity)
		wantEqual(t, 2, p.Cloud.Census()["member"])
		if again := p.Apply(items()...); !again.Ended() || verbs(again) != "" {
			t.Errorf("the same again is %s, and would %s", again.State, verbs(again))
		}
		p.Succeed(p.Delete("desk", "shop", "lab", "box"))
		wantResources(t, p, "")
		wantCloud(t, p, nil)
	})
}

func TestAnEnvironmentChangesOnlyWhatDiffers(t *testing.T) {
	t.Parallel()
	m := tenanted(t, desk(nil))
	from := len(m.Cloud.Calls())
	grown := m.Apply(desk(spec.Values{"data_gb": "12"}))
	wantEqual(t, "update desk, update desk-data", verbs(grown))
	m.Succeed(grown)
	wantEqual(t, []string{"POST volumes/action"}, changes(m.Portal, from))
	wantEqual(t, "", verbs(m.Apply(desk(spec.Values{"data_gb": 12}))))

	large := desk(spec.Values{"flavor": "m1.small"})
	large.Spec.(*spec.Environment).Plan = "large"
	wantEqual(t, "update desk, update desk-data", verbs(m.Succeed(m.Apply(large))))
	wantEqual(t, 100, m.Resource("desk-data").Spec.(*spec.Volume).SizeGB)

	reimaged := desk(spec.Values{"data_gb": 100, "image": "ubuntu-24.04"})
	m.refusal(models.System, applying(reimaged), models.CodeDestructiveChange, "resources[0]: the server desk-server would be replaced")
	data := m.id("desk-data/volume")
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{reimaged}, AllowReplace: true}))
	wantEqual(t, data, m.id("desk-data/volume"))
}

func TestAPartWithDataIsDroppedOnlyWithLeave(t *testing.T) {
	t.Parallel()
	m := tenanted(t, shop(spec.Values{"replicas": 1}))
	bare := shop(spec.Values{"replicas": 1, "database": false})
	m.refusal(models.System, applying(bare), models.CodeDestructiveChange, "shop-db would be removed, losing all its data")
	old := m.id(infra.NewRef(m.Resource("shop-app").Outputs["servers"], "server"))
	request := m.Submit(intake.Order{Items: []intake.Item{bare}, AllowReplace: true})
	m.stepwise(request, func() {
		if m.Cloud.Census()["database_instance"] == 0 && m.Outside(http.MethodGet, "/compute/v2.1/servers/"+old, "") != nil {
			t.Fatal("the database has gone before the server that uses it")
		}
	})
	m.Succeed(request)
	wantEqual(t, 0, m.Cloud.Census()["database_instance"])
	wantEqual(t, []string{"shop-files"}, m.Resource("shop-app").Spec.(*spec.Pool).Server.Uses)
	wantEqual(t, "", m.Resource("shop").Outputs["database_host"])
}

const scratch = `
title: Scratch
description: A volume.
parameters: {type: object, properties: {gb: {type: integer, default: 1}}}
resources:
  - {name: a, kind: volume, spec: {size_gb: "${parameters.gb}"}}
outputs: {id: "${resources.a.volume_id}"}
`

func TestAnEnvironmentKeepsItsVersionUntilItIsUpgraded(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network())
	first := m.Offer("scratch", scratch)
	m.Succeed(m.Apply(instance("tmp", "scratch", nil)))
	second := m.Offer("scratch", strings.Replace(scratch, "outputs: {id", "  - {name: b, kind: volume, spec: {size_gb: 5}}\noutputs: {volume", 1))
	at := func(name, version string) intake.Item {
		return item(name, &spec.Environment{Blueprint: "scratch", Version: version, Parameters: spec.Values{"gb": 2}})
	}
	wantEqual(t, "update tmp, update tmp-a", verbs(m.Succeed(m.Apply(at("tmp", "")))))
	wantEqual(t, second.Version, m.Intake.Upgrade(m.Resource("tmp").Spec))
	m.refusal(models.System, applying(at("other", first.Version)), models.CodeInvalid, "spec.version: the catalog has scratch at version "+second.Version)

	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 3)
	failed := m.Submit(intake.Order{Items: []intake.Item{at("tmp", second.Version)}, RollBack: true, Timeout: time.Minute})
	m.Settle()
	wantFailure(t, m.Reread(failed), models.FailureTimeout, "gigabytes")
	wantResources(t, m.Portal, "net ready, tmp ready, tmp-a ready")
	wantEqual(t, first.Version, m.Resource("tmp").Spec.(*spec.Environment).Version)

	m.Cloud.SetQuota(simcloud.Volume, "gigabytes", 100)
	wantEqual(t, "update tmp, create tmp-b", verbs(m.Succeed(m.Apply(at("tmp", second.Version)))))
	wantEqual(t, map[string]string{"volume": m.id("tmp-a/volume")}, m.Resource("tmp").Outputs)
	wantEqual(t, "", m.Intake.Upgrade(m.Resource("tmp").Spec))

	m.Offer("other", scratch) // and scratch is withdrawn
	m.Succeed(m.Apply(instance("tmp", "scratch", spec.Values{"gb": 3})))
	m.refusal(models.System, applying(at("new", "")), models.CodeInvalid, "the catalog has no blueprint")
	m.refusal(models.System, applying(instance("tmp", "other", nil)), models.CodeInvalid, "cannot change its blueprint")
}

func TestAnEnvironmentTellsWhyItWaitsAndFails(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 0)
	request := p.Apply(desk(nil))
	p.RunFor(time.Minute)
	wantWait(t, p.Reread(request), models.ReasonQuota, "instances")
	wantEqual(t, models.ReasonQuota, p.Resource("desk").Waiting.Reason)
	cancel(t, p, request)
	p.Cloud.SetQuota(simcloud.Compute, "instances", 5)
	p.Succeed(retry(t, p, request))
	wantResources(t, p, deskAtRest)

	doomed := p.Apply(shop(spec.Values{"flavor": "unplaceable"}))
	p.Settle()
	wantFailure(t, p.Reread(doomed), models.FailureNoCapacity, "No valid host")
	wantEqual(t, models.ResourceFailed, p.Resource("shop").State)
	p.Succeed(p.Delete("shop", "desk"))
	wantCloud(t, p, nil)
}

func TestAFailedEnvironmentIsRolledBackWhole(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	request := p.Submit(intake.Order{Items: []intake.Item{shop(spec.Values{"flavor": "unplaceable"})}, RollBack: true})
	p.Settle()
	wantFailure(t, p.Reread(request), models.FailureNoCapacity, "No valid host")
	wantResources(t, p, "")
	wantCloud(t, p, nil)
}

func TestADeleteOvertakesAnEnvironmentAtAnyPoint(t *testing.T) {
	t.Parallel()
	for _, jobs := range []int{0, 3, 11, 24, 37, 55} {
		p := jobstest.New(t)
		p.Apply(shop(spec.Values{"replicas": 1}))
		p.WorkSome(jobs)
		p.Succeed(p.Delete("shop"))
		wantResources(t, p, "")
		wantCloud(t, p, nil)
	}
}

func TestAnEnvironmentShowsAndRepairsThePartThatDrifts(t *testing.T) {
	t.Parallel()
	m := tenanted(t, desk(nil))
	address := m.Resource("desk").Outputs["address"]
	m.byHand(http.MethodDelete, "/network/v2.0/floatingips/"+m.id("desk-server/floating_ip"), "")
	m.sweep()
	wantEqual(t, models.ResourceDegraded, m.Resource("desk").State)
	drift, err := m.Read(t.Context()).DriftOfParts(m.Resource("desk"))
	if got := strings.Join(drift[m.Resource("desk").ID], " "); err != nil || !strings.Contains(got, "public address of desk-server") {
		t.Errorf("drift = %q (%v)", got, err)
	}
	m.Succeed(m.repair("desk"))
	wantResources(t, m.Portal, deskAtRest)
	if now := m.Resource("desk").Outputs["address"]; now == "" || now == address {
		t.Errorf("the address went from %q to %q", address, now)
	}
}

func TestPartsLookAfterThemselves(t *testing.T) {
	t.Parallel()
	m := tenanted(t, shop(spec.Values{"replicas": 1, "database": false}), instance("lab", "project", spec.Values{"rotate_every": "5m"}))
	lost := m.Resource("shop-app").Outputs["servers"]
	m.byHand(http.MethodDelete, "/compute/v2.1/servers/"+m.id(infra.NewRef(lost, "server")), "")
	m.sweep()
	m.Settle()
	if now := m.Resource("shop-app").Outputs["servers"]; now == lost || m.Resource("shop").State != models.ResourceReady {
		t.Errorf("the pool has %s, and the environment is %s", now, m.Resource("shop").State)
	}
	if count := m.Cloud.Census()["application_credential"]; count < 2 {
		t.Errorf("%d credentials: none has been rotated", count)
	}
}

func TestPartsCanBeNamedAndNotChanged(t *testing.T) {
	t.Parallel()
	guest := server("vm", func(s *spec.Server) { s.Network = "lab-net" })
	m := tenanted(t, instance("lab", "project", nil), guest)
	wantEqual(t, "lab-project", m.Resource("vm").Identity)
	deleting := func(name string) intake.Order {
		return intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: name}}}
	}
	m.refusal(models.System, applying(item("lab-net", &spec.Network{CIDR: "10.9.0.0/24"})), models.CodeConflict, "lab-net belongs to lab")
	m.refusal(models.System, deleting("lab-net"), models.CodeConflict, "lab-net belongs to lab")
	m.refusal(models.System, deleting("lab"), models.CodeInUse, "in use by vm")
	all := deleting("lab")
	all.Cascade = true
	m.Succeed(m.Submit(all))
	wantCloud(t, m.Portal, nil)
}

func TestAFaultInAPartIsLaidAtTheFieldThatCanMendIt(t *testing.T) {
	t.Parallel()
	m := tenanted(t, item("taken-net", &spec.SecurityGroup{}))
	overriding := func(overrides spec.Values) intake.Item {
		return item("desk", &spec.Environment{Blueprint: "workstation", Parameters: withImage(nil), Overrides: overrides})
	}
	elsewhere := desk(nil)
	elsewhere.Region = "Mars"
	for want, wrong := range map[string]intake.Item{
		`.spec.parameters.image: the cloud has no image "debian-13"`: desk(spec.Values{"image": "debian-13"}),
		`.spec.parameters.ssh_from: "10.0.0.0/99" is neither`:        desk(spec.Values{"ssh_from": "10.0.0.0/99"}),
		`.spec.overrides.server.zone: the cloud has no zone`:         overriding(spec.Values{"server": map[string]any{"zone": "nowhere"}}),
		`.spec.overrides.server.network: cannot be set`:              overriding(spec.Values{"server.network": "taken-net"}),
		`.name: would make taken-net, which the team already has`:    instance("taken", "project", nil),
		`.name: is too long for project, which adds -project`:        instance(strings.Repeat("x", 60), "project", nil),
		`.region: the cloud has no region "Mars"`:                    elsewhere,
	} {
		m.refusal(models.System, applying(wrong), models.CodeInvalid, "One field needs a change. Nothing was stored.\nresources[0]"+want)
	}
	m.refusal(models.System, applying(desk(nil), volume("desk-data", 1)), models.CodeInvalid, "which this request also has")
}

func TestAnEnvironmentGetsNothingThatItsOwnerCouldNotAskFor(t *testing.T) {
	t.Parallel()
	m := tenanted(t, desk(nil))
	m.Offer("listed", `
title: Listed
description: A service in the catalog.
resources:
  - {name: net, kind: network, spec: {cidr: 10.0.0.0/24}}
  - {name: app, kind: pool, spec: {server: {flavor: m1.small, image: debian-12, network: net}}}
  - {name: api, kind: endpoint, spec: {targets: [app], port: 80, catalog: {type: shop, name: shop}}}
`)
	member := models.Actor{Name: "script", Roles: map[string]models.Role{m.Default.ID: models.Member}}
	m.refusal(member, applying(instance("x", "listed", nil)), models.CodeForbidden, "Only an admin of the portal may ask for x-api")
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Limits: map[string]*int{"servers": new(2)}}, m.Intake.Policy())
		return err
	})
	m.refusal(member, applying(shop(nil)), models.CodeLimitExceeded, "1 used, 2 more asked for, 2 allowed")
	m.Succeed(m.Apply(shop(spec.Values{"replicas": 1, "database": false})))
}

func TestWhatIsPutUnderAnEnvironmentGoesWithIt(t *testing.T) {
	t.Parallel()
	m := tenanted(t, instance("box", "bucket", nil))
	under := func(name string) intake.Item {
		guest := volume(name, 1)
		guest.Under = "box"
		return guest
	}
	m.Succeed(m.Apply(under("one"), under("two")))
	wantEqual(t, "", verbs(m.Apply(instance("box", "bucket", nil))))
	m.refusal(models.System, applying(volume("one", 2)), models.CodeConflict, "one belongs to box")
	m.refusal(models.System, applying(under("box-store")), models.CodeConflict, "already has a resource named box-store")
	m.Succeed(m.Delete("one"))
	wantResources(t, m.Portal, "box ready, box-store deferred, two ready")
	m.Succeed(m.Delete("box"))
	wantResources(t, m.Portal, "")
	wantCloud(t, m.Portal, nil)
}

func TestARepairOfAnEndpointOutlastsThatOfItsPool(t *testing.T) {
	t.Parallel()
	m := tenanted(t, shop(spec.Values{"replicas": 1, "database": false}))
	m.byHand(http.MethodDelete, "/network/v2.0/floatingips/"+m.id("shop-front/floating_ip"), "")
	m.sweep()
	m.Succeed(m.repair("shop"))
	wantAllReady(t, m.Portal)
}

func TestAnEndpointMayTakeLongerThanItsPool(t *testing.T) {
	t.Parallel()
	p := jobstest.New(t)
	p.Cloud.SetQuota(simcloud.Network, "floatingip", 0)
	request := p.Apply(shop(spec.Values{"replicas": 1, "database": false}))
	p.RunFor(time.Minute)
	wantEqual(t, models.ResourceReady, p.Resource("shop-app").State)
	wantWait(t, p.Reread(request), models.ReasonQuota, "floatingip")
	p.Cloud.SetQuota(simcloud.Network, "floatingip", 1)
	p.Succeed(request)
}

func TestPartsAreInTheProjectThatTheirEnvironmentWasMadeIn(t *testing.T) {
	t.Parallel()
	const housed = "title: T\ndescription: D\nresources:\n  - {name: own, kind: identity}\n"
	const extra = "  - {name: extra, kind: volume, spec: {size_gb: 1}}\n"
	m := tenanted(t, identity(nil))
	upgrade := func(name, source string) {
		m.Succeed(m.Apply(item(name, &spec.Environment{Blueprint: name, Version: m.Offer(name, source).Version})))
	}
	plain := strings.Replace(housed, "kind: identity", "kind: security_group", 1)
	upgrade("early", plain)
	m.MustWrite(t, func(tx *models.Tx) error {
		_, err := tx.ChangeTeam(models.System, models.DefaultTeam, models.TeamChange{Identity: new("lab")}, m.Intake.Policy())
		return err
	})
	upgrade("early", plain+extra)
	upgrade("late", plain+extra)
	upgrade("housed", housed)
	upgrade("housed", housed+extra)
	for name, want := range map[string]string{"early-extra": "", "late-extra": "lab", "housed": "", "housed-extra": "lab"} {
		wantEqual(t, want, m.Resource(name).Identity)
	}
}
