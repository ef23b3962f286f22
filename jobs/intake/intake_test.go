package intake_test

import (
	"fmt"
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

func item(name string, s spec.Spec) intake.Item { return intake.Item{Name: name, Spec: s} }

func server(name string, edit func(*spec.Server)) intake.Item {
	s := &spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"}
	edit(s)
	return item(name, s)
}

func apply(items ...intake.Item) intake.Order { return intake.Order{Items: items} }

func remove(name string) intake.Order {
	return intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: name}}}
}

func vm(s *spec.Server) { s.Zone, s.PublicIP, s.Volumes = "zone-a", true, []string{"data"} }

// furnished is a portal whose team has a server with a volume and a public address.
func furnished(t *testing.T) *jobstest.Portal {
	t.Helper()
	p := jobstest.New(t)
	p.Succeed(p.Apply(item("net", &spec.Network{CIDR: "10.0.0.0/24"}), item("data", &spec.Volume{SizeGB: 2}), server("vm", vm),
		item("campus", &spec.Network{Existing: "campus"}), item("far", &spec.Volume{SizeGB: 1, Zone: "zone-b"})))
	return p
}

// wantRefusal checks that a dry run and the real thing refuse alike, and leave no trace.
func wantRefusal(t *testing.T, p *jobstest.Portal, order intake.Order, code models.Code, words ...string) {
	t.Helper()
	before, _ := p.Read(t.Context()).LastSeq()
	calls := len(p.Cloud.Calls())
	_, dryErr := p.Intake.DryRun(t.Context(), models.System, models.DefaultTeam, order)
	_, err := p.Intake.Submit(t.Context(), models.System, models.DefaultTeam, order)
	if models.CodeOf(err) != code || dryErr == nil || dryErr.Error() != err.Error() {
		t.Errorf("got %v\nand, as a dry run, %v\nwant %s with %q", err, dryErr, code, words)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%q is missing from:\n%v", word, err)
		}
	}
	if after, _ := p.Read(t.Context()).LastSeq(); after != before || len(p.Cloud.Calls()) != calls {
		t.Errorf("the refusal (%v) stored an event or called the cloud", err)
	}
}

func TestWhatCannotWorkIsRefusedAtOnce(t *testing.T) {
	p := furnished(t)
	invalid := func(item intake.Item, words ...string) {
		t.Helper()
		wantRefusal(t, p, apply(item), models.CodeInvalid, words...)
	}
	invalid(server("Web 1", func(s *spec.Server) { s.Flavor, s.Image, s.Zone, s.Network = "m1.smal", "ubuntu", "zone_a", "nett" }),
		`resources[0].name: "Web 1" is not a valid name`, `as in "web-1"`,
		`resources[0].spec.flavor: the cloud has no size (flavor) "m1.smal"; did you mean "m1.small"?`,
		`did you mean "ubuntu-24.04"?`, `did you mean "zone-a"?`, `the team has no network named "nett"; did you mean "net"?`)
	invalid(server("b", func(s *spec.Server) { s.Network = "data" }), "data is a volume, not a network")
	invalid(server("b", func(s *spec.Server) { s.Volumes = []string{"data"} }), "spec.volumes[0]: data already belongs to vm")
	invalid(server("b", func(s *spec.Server) { s.Zone, s.Volumes = "zone-a", []string{"far"} }), "the server b is in zone-a and the volume far is in zone-b")
	invalid(server("b", func(s *spec.Server) { s.Network, s.PublicIP = "campus", true }), "spec.public_ip: a public address needs a router")
	invalid(item("net", &spec.Network{CIDR: "10.0.0.0/24", Routed: new(false)}), "vm.spec.public_ip")
	invalid(item("net", &spec.Volume{SizeGB: 1}), "the team's net is a network")
	invalid(item("b", &spec.Network{Existing: p.Resource("net").Outputs["network_id"]}), "the cloud has no shared network")
	invalid(item("b", &spec.Network{CIDR: "10.1.0.0/24", ExternalNetwork: "pubic"}), `did you mean "public"?`)
	invalid(intake.Item{Name: "b", Spec: &spec.Volume{SizeGB: 1}, Cloud: "simclod"}, `did you mean "simcloud"?`)
	invalid(intake.Item{Name: "b", Spec: &spec.Volume{SizeGB: 1}, Region: "RegionSix"}, "resources[0].region")
	invalid(intake.Item{Name: "b", Spec: &spec.Volume{SizeGB: 1}, Labels: map[string]string{"a b": ""}}, `labels: the key "a b"`)
	wantRefusal(t, p, apply(item("b", &spec.SecurityGroup{}), item("b", &spec.Volume{SizeGB: 1})), models.CodeInvalid, "also the name of resources[0]")
	wantRefusal(t, p, apply(make([]intake.Item, intake.MaxItems+1)...), models.CodeTooLarge, "500")
	wantRefusal(t, p, remove("net"), models.CodeInUse, "in use by vm")
	wantRefusal(t, p, apply(item("data", &spec.Volume{SizeGB: 1})), models.CodeDestructiveChange, "the volume data would be replaced, losing all its data")
	wantRefusal(t, p, apply(server("vm", func(s *spec.Server) { vm(s); s.Image = "ubuntu-24.04" })), models.CodeDestructiveChange, "the server vm")
	wantRefusal(t, p, apply(item("net", &spec.Network{CIDR: "10.1.0.0/24"})), models.CodeDestructiveChange, "the server vm", "the public address of vm")
}

func TestWhatACloudLacksIsRefusedAtOnce(t *testing.T) {
	p := jobstest.New(t, simcloud.Routers, simcloud.Volume)
	wantRefusal(t, p, apply(item("data", &spec.Volume{SizeGB: 1})), models.CodeInvalid, "does not run Cinder")
	wantRefusal(t, p, apply(item("net", &spec.Network{CIDR: "10.0.0.0/24"})), models.CodeInvalid, "spec.routed", "existing")
	wantRefusal(t, p, apply(item("net", &spec.Network{Existing: "campus"}), server("vm", func(s *spec.Server) { s.PublicIP = true })),
		models.CodeInvalid, "this cloud has no public addresses")
}

func TestAWrongNameRefreshesTheCatalogSoon(t *testing.T) {
	p := jobstest.New(t)
	wantRefusal(t, p, apply(item("net", &spec.Network{Existing: "new"})), models.CodeInvalid)
	calls := len(p.Cloud.Calls())
	if p.RunFor(15 * time.Second); len(p.Cloud.Calls()) == calls {
		t.Error("the catalog was not read again")
	}
}

func TestPreconditionsGuardAgainstOverwriting(t *testing.T) {
	p := furnished(t)
	edit := item("data", &spec.Volume{SizeGB: 2})
	edit.IfNoneMatch = "*"
	wantRefusal(t, p, apply(edit), models.CodePreconditionFailed, "already has")

	edit.IfNoneMatch, edit.IfMatch, edit.Description = "", p.Resource("data").ETag(), "first"
	if request := p.Apply(edit); request.State != models.RequestSucceeded || request.Changes[0].Verb != models.VerbUpdate {
		t.Errorf("a new description is %s (%s); it needs no work", request.State, request.Changes[0].Verb)
	}
	if data := p.Resource("data"); data.Description != "first" || data.Generation != 1 {
		t.Errorf("description %q, generation %d", data.Description, data.Generation)
	}
	wantRefusal(t, p, apply(edit), models.CodePreconditionFailed, "has been changed")
}

func TestADryRunListsWhatADeleteTakesAlong(t *testing.T) {
	p := furnished(t)
	order := remove("net")
	order.Cascade = true
	plan, err := p.Intake.DryRun(t.Context(), models.System, models.DefaultTeam, order)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, resource := range plan.Resources {
		got = append(got, fmt.Sprint(resource.Change, " ", resource.Name, " ", len(resource.Objects)))
	}
	if want := "delete net 4, delete vm 4"; strings.Join(got, ", ") != want || p.Resource("net").State != models.ResourceReady {
		t.Errorf("plan = %q, want %q; net is %s", got, want, p.Resource("net").State)
	}
	p.Succeed(p.Submit(order))
	if census := p.Cloud.Census(); len(census) != 1 || census["volume"] != 2 {
		t.Errorf("left %v, want just the two volumes", census)
	}
}

func TestAcceptingCallsNoCloudAndRacingTwinsAreOneRequest(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		p := jobstest.On(t, store)
		p.Drain()
		calls := len(p.Cloud.Calls())
		ids := make([]string, 8)
		var callers sync.WaitGroup
		for i := range ids {
			callers.Go(func() {
				order := apply(item("data", &spec.Volume{SizeGB: 1}))
				order.Idempotency = models.Idempotency{Key: "once", Digest: "same"}
				if request, err := p.Intake.Submit(t.Context(), models.System, models.DefaultTeam, order); err != nil {
					t.Error(err)
				} else {
					ids[i] = request.ID
				}
			})
		}
		callers.Wait()
		for _, id := range ids {
			if id != ids[0] {
				t.Fatalf("requests = %q", ids)
			}
		}
		if len(p.Cloud.Calls()) != calls {
			t.Errorf("accepting called the cloud: %v", p.Cloud.Calls()[calls:])
		}
	})
}
