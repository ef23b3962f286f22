package web_test

import (
	"maps"
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func editRoute(name string) string { return defaultTeam + "/resources/" + name + "/edit" }

func blueprintRoute(name string) string { return defaultTeam + "/new/environment?blueprint=" + name }

func TestEveryKindCanBeMadeFromItsDefaults(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{}) // for an endpoint to lead to
	for _, kind := range spec.Kinds() {
		if kind != spec.KindEnvironment && kind != spec.KindImage { // no URL is a good default
			b.get(defaultTeam + "/new/" + string(kind)).is(http.StatusOK).submit().succeeds()
		}
	}
	for _, name := range b.get(defaultTeam+"/new/environment").each("catalog", "data-blueprint") {
		b.get(blueprintRoute(name)).is(http.StatusOK).submit().succeeds()
		b.get(editRoute(name + "-1")).omits(`data-change="update"`).submit().succeeds()
	}
	b.get(defaultTeam + "/new/teapot").is(http.StatusNotFound)
}

func TestUntouchedEditChangesNothing(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	clouds, err := b.Read(t.Context()).Clouds()
	if err != nil {
		t.Fatal(err)
	}
	offer := clouds[0].Inventory("")
	items := []intake.Item{
		{Name: "net", Spec: &spec.Network{CIDR: "10.1.0.0/24", DNS: []string{"9.9.9.9", "1.1.1.1"}, ExternalNetwork: "public"}},
		{Name: "island", Spec: &spec.Network{CIDR: "10.2.0.0/24", Routed: new(false)}},
		{Name: "shared", Spec: &spec.Network{Existing: "campus", Routed: new(false)}},
		{Name: "vouched", Spec: &spec.Network{Existing: offer.JoinableNetworks()[0].ID, Routed: new(true)}},
		{Name: "a", Spec: &spec.SecurityGroup{}},
		{Name: "b", Spec: &spec.SecurityGroup{Rules: []spec.Rule{{Protocol: "udp"}, {Protocol: "icmp", From: "a"}, {Ports: "1-9", Direction: spec.Egress}}}},
		{Name: "data", Spec: &spec.Volume{SizeGB: 3, Type: offer.VolumeTypes[0], Zone: "zone-b"}},
		{Name: "web", Description: "The shop", Labels: map[string]string{"sum": " 1+1=2 ", "bare": ""}, Spec: &spec.Server{
			Flavor: offer.Flavors[1].ID, Image: offer.Images[1].ID, Network: "net", SecurityGroups: []string{"b", "a"}, SSHKey: adasKey,
			UserData: "\n#!/bin/sh\necho 'a\rb'\n", Zone: "zone-b", PublicIP: true, Volumes: []string{"data"}, BootDiskGB: 30,
		}},
	}
	b.Succeed(b.Apply(items...))
	for _, item := range items {
		before := b.Resource(item.Name)
		b.get(editRoute(item.Name)).lists("plan", "data-change", "none").submit().succeeds()
		b.hasSpec(item.Name, before.Spec)
		if after := b.Resource(item.Name); after.Revision != before.Revision || !maps.Equal(after.Labels, before.Labels) {
			t.Errorf("%s went from %+v to %+v", item.Name, before, after)
		}
	}
}

func TestFormsNeverOverwrite(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.Succeed(b.Apply(intake.Item{Name: "data", Spec: &spec.Volume{SizeGB: 1}}))
	b.get(defaultTeam+"/new/volume").submit("name", "data").is(http.StatusPreconditionFailed).says("field-name-fault", "already has")

	stale := b.get(editRoute("data"))
	b.get(editRoute("data")).submit("size_gb", "2").succeeds()
	stale.submit("size_gb", "9").is(http.StatusPreconditionFailed).says("plan", "changed since").
		submit().is(http.StatusPreconditionFailed)
	stale.submit("size_gb", "9", "etag", "").is(http.StatusPreconditionFailed)
	b.hasSpec("data", &spec.Volume{SizeGB: 2})
}

func TestReplacementNeedsItsOwnConfirmation(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUp("web", spec.Server{})
	was := b.Resource("web").Outputs["server_id"]

	refused := b.get(editRoute("web")).submit("image", "ubuntu-24.04").is(http.StatusConflict).
		says("losses", "The server web would be replaced, losing all that is on its system disk.").lists("plan", "data-change", "replace")
	consent, _ := attribute(refused.find("name", "allow_replace"), "value")
	refused.submit().is(http.StatusConflict)
	// Moving it loses its address too, which was not agreed to.
	refused.submit("allow_replace", consent, "network", "shared:campus").is(http.StatusConflict)

	refused.submit("allow_replace", consent).succeeds().says("ssh", "ssh ubuntu@")
	if b.Resource("web").Outputs["server_id"] == was {
		t.Error("the server was not replaced")
	}
}

func TestRuleRowsWithoutScripts(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(defaultTeam+"/new/security_group").submit("name", "fw", "intent", "add:web").
		submit("intent", "remove:1").submit("intent", "add:rule").is(http.StatusOK)

	form.submit().is(http.StatusUnprocessableEntity).says("field-rules[2].ports-fault", "Give a port")
	form.submit("rules[2].ports", "all", "rules[1].from", "10.0.0.0/33").says("field-rules[1].from-fault", "neither an address range")
	form.submit("rules[2].ports", "all", "rules[2].from", "10.0.0.0/8").succeeds()
	b.hasSpec("fw", &spec.SecurityGroup{Rules: []spec.Rule{
		spec.PresetRule("ssh", spec.Anywhere), spec.PresetRule("https", spec.Anywhere),
		{Protocol: "tcp", From: "10.0.0.0/8", Direction: spec.Ingress},
	}})
}
