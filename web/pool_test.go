package web_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const fleetRoute = defaultTeam + "/resources/fleet"

// standUpFleet makes the network net and a pool on it.
func (b *tab) standUpFleet(pool spec.Pool) {
	b.t.Helper()
	pool.Server = spec.Server{Flavor: "m1.tiny", Image: "debian-12", Network: "net", UserData: "hunter2"}
	b.Succeed(b.Apply(intake.Item{Name: "fleet", Spec: &pool, Description: "The shop"}, intake.Item{Name: "net", Spec: &spec.Network{CIDR: "10.0.0.0/24"}}))
}

// control sends one of the forms of the pool's page.
func (p *shown) control(name, value string) *shown {
	p.tab.t.Helper()
	return p.tab.send(http.MethodPost, fleetRoute, url.Values{"etag": {p.values().Get("etag")}, name: {value}})
}

func TestAPoolsFormSaysWhatBecomesOfItsServers(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	form := b.get(defaultTeam+"/new/pool").says("plan", "It starts with 2 servers").omits("volume_gb")
	form.submit("replicas", "many", "image", "plan9").is(http.StatusUnprocessableEntity).
		says("field-replicas-fault", "whole number").says("field-image-fault", "no image")
	form.submit("sizing", "autoscale", "autoscale.max", "1").says("field-autoscale.max-fault", "between 2 and 100")

	b.standUpFleet(spec.Pool{Autoscale: &spec.Autoscale{Min: 1, Max: 3, ConnectionsPerServer: 50}, MaxUnavailable: new(0)})
	edit := b.get(editRoute("fleet")).lists("plan", "data-change", "none")
	edit.submit("intent", "preview", "sizing", "fixed", "replicas", "2").says("plan", "from 1 to 2 servers. None is replaced")
	edit.submit("intent", "preview", "image", "ubuntu-24.04").says("plan", "is replaced, and loses")
	edit.submit("image", "ubuntu-24.04").succeeds().says("outcome", "fleet is ready")
}

func TestAPoolsPageResizesItAndTakesBackAStoppedRoll(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUpFleet(spec.Pool{})
	stale := b.get(fleetRoute).says("servers", "1 of 1 ready", "zone-a", "10.0.0.").omits("Used by")
	stale.control("replicas", "101").is(http.StatusUnprocessableEntity).says("refusal", "between 0 and 100")
	stale.control("replicas", "2").is(http.StatusOK).says("roll", "1 of 2 ready")
	stale.control("replicas", "3").is(http.StatusPreconditionFailed)
	b.Settle()
	was := b.Resource("fleet")

	// The spec to go back to is the one that still serves, however many bad ones have followed it.
	b.get(editRoute("fleet")).submit("flavor", "unplaceable")
	b.Settle()
	request := b.get(editRoute("fleet")).submit("image", "ubuntu-24.04")
	b.Drain()
	b.get(request.route).says("brood", "0 of 2 servers have been replaced")
	b.Settle()
	page := b.get(fleetRoute).says("stopped", "2 servers with the previous spec (m1.tiny").lists("servers", "data-current", "false", "false", "true")
	b.get(defaultTeam).lists("attention", "data-resource", "fleet")
	page.control("previous", "none").is(http.StatusConflict)
	page.control("previous", page.each("go-back", "value")[2]).is(http.StatusOK)
	b.Settle()
	b.hasSpec("fleet", was.Spec)
	if now := b.Resource("fleet"); now.Outputs["servers"] != was.Outputs["servers"] || now.Description != was.Description {
		t.Errorf("fleet went from %+v to %+v", was, now)
	}

	b.actor.Roles[b.Default.ID] = models.Viewer
	b.get(fleetRoute).omits("hunter2", "<form id=").lists("servers", "data-current", "true", "true")
}

func TestAPoolsServersAreChangedAndDeletedThroughIt(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUpFleet(spec.Pool{Replicas: new(2)})
	child, _, _ := strings.Cut(b.Resource("fleet").Outputs["servers"], ",")
	route := defaultTeam + "/resources/" + child
	b.get(route).says("parent", "part of fleet").omits("/edit", "/delete")
	b.get(route + "/edit").is(http.StatusConflict)
	b.get(route + "/delete").is(http.StatusConflict)
	b.get(defaultTeam+"/resources").says("resource-"+child, "part of fleet")
	b.get(defaultTeam).omits("resource-"+child).find("id", "resource-fleet")
	b.get(defaultTeam+"/resources/net/delete").lists("delete", "data-resource", "net", "fleet").
		says("delete", "Its servers go too", child).submit().succeeds()
}

func TestAPoolsPageSaysWhatItMakesOfItsLoad(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.standUpFleet(spec.Pool{Autoscale: &spec.Autoscale{Min: 1, Max: 2, ConnectionsPerServer: 100}})
	b.get(fleetRoute).says("load", "No endpoint targets this pool").omits(`id="resize"`).control("replicas", "2").is(http.StatusUnprocessableEntity)
	b.Succeed(b.Apply(intake.Item{Name: "www", Spec: &spec.Endpoint{Targets: []string{"fleet"}, Port: 80}}))
	b.get(fleetRoute).says("load", "Waiting for a reading")
	b.RunFor(models.SampleInterval)
	b.get(fleetRoute).says("load", "Statistics are missing", "no connection to the load balancer www")
	for _, load := range []struct {
		connections int
		outlook     string
	}{{500, "at its largest"}, {40, "That calls for 1 server. The pool shrinks once"}} {
		if err := b.Cloud.SetConnections(b.Cloud.Balancers()[0].ID, load.connections); err != nil {
			t.Fatal(err)
		}
		b.RunFor(models.SampleInterval)
		b.get(fleetRoute).says("load", load.outlook)
	}
	b.get(fleetRoute).says("readings", "Missing", "500").
		find("aria-label", "In the last 8 minutes the pool had from 1 to 2 servers, and from 40 to 500 active connections.")

	// The endpoint joins a roll at each of its steps, and is drawn once.
	drawn := b.get(editRoute("fleet")).submit("image", "ubuntu-24.04").succeeds().each("waterfall", "data-resource")
	if len(drawn) != 5 || drawn[4] != "www" {
		t.Errorf("the waterfall has %q, want four servers and www", drawn)
	}
}
