package web_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// sampler has a parameter of each sort, and is quick to build.
const sampler = `
title: Sampler <b>
description: One of <script>each</script>.
parameters:
  type: object
  properties:
    gb: {title: Disk <i>, type: integer, minimum: 1}
    size: {type: string, format: flavor, default: m9.absent}
    tier: {type: string, enum: [gold, tin], default: tin}
    spare: {type: boolean, default: true}
    routed: {type: boolean}
    dns: {type: array, items: {type: string}}
    tags: {type: object, additionalProperties: {type: string}}
    note: {type: string, writeOnly: true}
plans:
  small: {defaults: {gb: 1}}
  large: {defaults: {gb: 5}, fixed: {tier: gold}}
resources:
  - {name: net, kind: network, labels: "${parameters.tags}", spec: {cidr: 10.0.0.0/24, dns: "${parameters.dns}", routed: "${parameters.routed}"}}
  - {name: a, kind: volume, description: "${parameters.tier}", spec: {size_gb: "${parameters.gb}"}}
  - {name: b, kind: volume, when: "${parameters.spare}", spec: {size_gb: 1}}
  - {name: db, kind: database, spec: {flavor: "${parameters.size}", size_gb: 1, network: net, binding: wait_for_first_consumer}}
  - {name: app, kind: pool, spec: {replicas: 0, server: {flavor: m1.small, image: debian-12, network: net, user_data: "${parameters.note}"}}}
outputs: {site: "https://example.org/${parameters.tier}", trap: "javascript:alert(1)"}
overrides: [a.zone, net.cidr]
`

// offering has the catalog take the blueprint sampler, which starts the portal again.
func (b *tab) offering(source string) *tab {
	b.Offer("sampler", source)
	b.mount()
	return b
}

func (b *tab) hasGiven(name, want string) {
	b.t.Helper()
	environment := b.Resource(name).Spec.(*spec.Environment)
	if got, err := json.Marshal([]spec.Values{environment.Parameters, environment.Overrides}); string(got) != want {
		b.t.Errorf("%s has %s (%v), want %s", name, got, err, want)
	}
}

func (p *shown) holds(field, want string) *shown {
	p.tab.t.Helper()
	if got := p.values().Get(field); got != want {
		p.tab.t.Errorf("%s of %s holds %q, want %q", field, p.route, got, want)
	}
	return p
}

func TestAFormIsBuiltFromASchema(t *testing.T) {
	b := openTab(t, jobstest.New(t)).offering(sampler)
	b.Drain()
	b.get(defaultTeam+"/catalog").says("blueprint-sampler", "Sampler <b>", "2 volumes", "small, large").omits("<script>each", "cannot make")
	b.get(blueprintRoute("teapot")).is(http.StatusNotFound)
	form := b.get(blueprintRoute("sampler")).omits("<script>each", "<i>").says("fold-parameters", "The plan has m9.absent").
		lists("plan", "data-resource", "sampler-1", "sampler-1-net", "sampler-1-a", "sampler-1-b", "sampler-1-db", "sampler-1-app")

	large := form.submit("intent", "preview", "plan", "large", "parameters.tier", "tin").holds("parameters.gb", "5").
		says("field-parameters.tier", "gold", "Fixed by the plan")
	large.submit("intent", "preview", "plan", "small").holds("parameters.gb", "1").holds("parameters.tier", "tin")
	large.submit("intent", "preview", "parameters.gb", "1").submit("intent", "preview", "plan", "small").
		submit("intent", "preview", "plan", "large").holds("parameters.gb", "1")

	form.submit("parameters.gb", "0", "parameters.tags", "a: [b]", "parameters.note", "kept").is(http.StatusUnprocessableEntity).
		says("field-parameters.gb-fault", "Disk <i> must be at least 1").says("field-parameters.tags-fault", "tags.a must be text").holds("parameters.note", "kept")
	form.submit("parameters.dns", "[a").says("field-parameters.dns-fault", "not valid").holds("parameters.dns", "[a")
	form.submit("overrides.a.zone", "mars").says("field-overrides.a.zone-fault", "no volume zone")

	// With no script the plan changes as the form is sent.
	form.submit("name", "x", "plan", "large", "parameters.spare", "", "parameters.routed", "true", "parameters.dns", "- 9.9.9.9",
		"parameters.size", "m1.small", "overrides.net.cidr", "10.9.0.0/24").succeeds().says("outcome", "x is ready", "https://example.org/gold")
	b.hasGiven("x", `[{"dns":["9.9.9.9"],"routed":true,"size":"m1.small","spare":false},{"net.cidr":"10.9.0.0/24"}]`)
	b.get(defaultTeam+"/resources/x").lists("outputs", "href", "https://example.org/gold").says("outputs", "javascript:alert(1)")
	b.get(blueprintRoute("sampler")).submit("name", "y").succeeds()
}

func TestAnEnvironmentIsEditedAndUpgraded(t *testing.T) {
	b := openTab(t, jobstest.New(t)).offering(sampler)
	b.Succeed(b.Apply(intake.Item{Name: "x", Spec: &spec.Environment{
		Blueprint: "sampler", Overrides: spec.Values{"net": map[string]any{"cidr": "10.9.0.0/24"}},
		Parameters: spec.Values{"gb": 1, "size": "m1.small", "note": " hunter2\r\nb\n", "tags": map[string]any{"a": "1.10"}, "dns": []any{}},
	}}))
	const page, upgrade = defaultTeam + "/resources/x", defaultTeam + "/resources/x/upgrade"
	b.get(upgrade).says("parameters", "hunter2").omits("/upgrade")
	b.get(editRoute("x")).submit("parameters.spare", "").is(http.StatusConflict).says("losses", "x-b would be removed")

	second := strings.NewReplacer(
		"  properties:\n", "  required: [more]\n  properties:\n    more: {type: integer}\n", ", net.cidr]", "]",
		`{name: b, kind: volume, when: "${parameters.spare}", spec: {size_gb: 1}}`, `{name: c, kind: volume, when: "${parameters.spare}", spec: {size_gb: "${parameters.more}"}}`,
		"10.0.0.0/24", "10.9.0.0/24",
	).Replace(sampler)
	before := b.offering(second).Resource("x")
	b.get(editRoute("x")).omits("parameters.more").submit().succeeds()
	if b.hasSpec("x", before.Spec); b.Resource("x").Revision != before.Revision {
		t.Error("an untouched edit has changed it")
	}

	b.get(page).says("upgrade", "another version")
	shown := b.get(upgrade).says("field-parameters.more-fault", "is required").says("versions", "the override net.cidr").
		submit("parameters.more", "2").is(http.StatusConflict).says("losses", "x-b would be removed").
		lists("plan", "data-change", "update", "none", "none", "create", "none", "none", "delete")
	consent, _ := attribute(shown.find("name", "allow_replace"), "value")
	b.offering(strings.Replace(second, "example.org", "example.com", 1))
	shown.submit("allow_replace", consent).is(http.StatusConflict).says("main", "The blueprint has changed").
		submit().succeeds().says("outcome", "https://example.com/tin")
	b.get(page).omits("/upgrade")

	b.offering(sampler).actor.Roles[b.Default.ID] = models.Viewer
	b.get(page).says("upgrade", "another version").says("details", "Sampler").omits("hunter2", `id="parameters"`, "/upgrade", "/edit")
	b.get(defaultTeam + "/catalog").is(http.StatusOK).omits("/new/")
	b.get(upgrade).is(http.StatusForbidden)
}
