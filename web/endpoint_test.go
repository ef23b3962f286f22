package web_test

import (
	"net/http"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestTheEndpointFormAndPage(t *testing.T) {
	const newEndpoint = defaultTeam + "/new/endpoint"
	b := openTab(t, jobstest.New(t))
	b.get(newEndpoint).says("field-targets", "nothing to put behind it").submit().is(http.StatusUnprocessableEntity)
	b.standUp("web", spec.Server{})

	form := b.get(newEndpoint).lists("field-targets", "value", "web")
	form.submit("port", "www", "public.source_ranges", "10.0.0.0/8, office", "hosts", "a.example.org").
		says("field-port-fault", "not a port").says("field-public.source_ranges-fault", "office").
		says("field-hosts-fault", "sim.test")
	form.omits("catalog.type").submit("catalog.type", "shop").is(http.StatusForbidden)
	form.submit("name", "shop", "internal", "on", "hosts", "Shop.sim.test.", "public.source_ranges", "192.0.2.0/24",
		"public.labels", "tier=gold").succeeds()
	b.hasSpec("shop", &spec.Endpoint{
		Targets: []string{"web"}, Port: 80, TargetPort: 80, Protocol: "http", Hosts: []string{"shop.sim.test"}, Internal: &spec.Override{},
		Public: &spec.Override{SourceRanges: []string{"192.0.2.0/24"}, Labels: map[string]string{"tier": "gold"}},
	})
	b.get(editRoute("shop")).lists("plan", "data-change", "none")
	b.get(defaultTeam+"/resources/shop").says("sides", "http://shop.sim.test", "Only from 192.0.2.0/24", b.Resource("shop").Outputs["internal_url"]).
		says("members", "web", ":80")
	b.get(editRoute("shop")).submit("port", "443").succeeds()
	if protocol := b.Resource("shop").Spec.(*spec.Endpoint).Protocol; protocol != "https" {
		t.Errorf("the protocol on 443 is %s", protocol)
	}

	b.Succeed(b.Apply(intake.Item{Name: "shop", Spec: &spec.Endpoint{Targets: []string{"web"}, Port: 80, Catalog: &spec.Catalog{Type: "shop"}}}))
	b.get(defaultTeam+"/resources/shop").says("sides", "Only admins").omits("shop/edit", "shop/delete")
	b.get(editRoute("shop")).submit("catalog.type", "").succeeds()
	if b.Resource("shop").Spec.(*spec.Endpoint).Catalog == nil {
		t.Error("a member took it out of the catalog")
	}
}
