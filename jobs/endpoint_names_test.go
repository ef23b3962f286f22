package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/intake/orderfile"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
	"github.com/slipway-portal/slipway/models/storetest"
)

func hosting(name string, hosts ...string) intake.Item {
	return item(name, endpoint(func(s *spec.Endpoint) { s.Hosts = hosts }).Spec)
}

func listed(serviceType string) intake.Item {
	return endpoint(func(s *spec.Endpoint) { s.Catalog = &spec.Catalog{Type: serviceType} })
}

func TestWhatAnEndpointMayNotAskFor(t *testing.T) {
	t.Parallel()
	closed := item("closed", &spec.Network{CIDR: "10.9.0.0/24", Routed: new(false)})
	m := tenanted(t, network(), closed, server("vm", nil), server("far", func(s *spec.Server) { s.Network = "closed" }))
	const allowed = "is not allowed in an override, which may hold only description, idle_timeout, labels, provider, session_affinity, source_ranges, url"
	for fields, words := range map[string]string{
		"targets: [vm], public: {name: x}":                        "public.name: " + allowed,
		"targets: [vm], internal: {ports: [1]}":                   "internal.ports: " + allowed,
		"targets: [vm], public: {source_range: [0.0.0.0/0]}":      "public.source_range: " + allowed,
		"targets: [vm], public: {url: 'http://a:99999'}":          "public.url: has the port 99999",
		"targets: [vm], catalog: {type: shop, path: /../a}":       "catalog.path:",
		"targets: [vm], public: {description: 😀}":                 "public.description: cannot hold",
		"targets: [vm], public: {labels: {a: 😀}}":                 "public.labels.a: cannot hold",
		"targets: [vm], public: {labels: {𠀀: a}}":                 "4-byte characters",
		"targets: [vm], public: {labels: {env: prod, Env: pród}}": "Env and env make the same tag",
		"targets: [www]":             "www is an endpoint, not a server or pool",
		"targets: []":                "targets: is required",
		"targets: [net]":             "net is a network, not a server or pool",
		"targets: [vm, far]":         "targets[1]: far is on the network closed",
		"targets: [far], public: {}": "public: a public address needs a router",
		"targets: [vm], public: {source_ranges: ['::/0']}":                 "is not an IPv4 range",
		"targets: [vm], public: {provider: f5}":                            `public.provider: the cloud has no provider "f5"`,
		"targets: [vm], public: {url: shop}":                               "public.url: must be a plain address",
		"targets: [vm], public: {labels: {slipway-x: y}}":                  "Slipway's own markers",
		"targets: [vm], protocol: tcp, public: {session_affinity: cookie}": "a cookie can be set only on http",
		"targets: [vm], hosts: [www.example.org]":                          "is not a name under the portal's zones, which are sim.test",
		"targets: [vm], hosts: [sim.test, notsim.test]":                    "hosts[1]: notsim.test is not a name under",
		"targets: [vm], hosts: ['*.sim.test']":                             "is not a DNS name",
		"targets: [vm], hosts: [a.sim.test, A.sim.test.]":                  "a.sim.test is listed twice",
		"targets: [vm], catalog: {type: Compute}":                          `already has a service of the type "compute"`,
		"targets: [vm], catalog: {type: block-storage}":                    "already has a service",
		"targets: [vm], catalog: {type: shop, path: /a%20b}":               "catalog.path:",
	} {
		file, err := orderfile.ReadAll([]orderfile.Source{{Data: []byte("resources: [{name: www, kind: endpoint, spec: {port: 80, " + fields + "}}]")}}, orderfile.Imposed{})
		if err != nil {
			t.Fatal(err)
		}
		m.refusal(models.System, file.Order, models.CodeInvalid, words)
	}
	imported := endpoint(nil)
	imported.Import = "abc"
	m.refusal(models.System, applying(imported), models.CodeInvalid, "an endpoint cannot be imported")
}

func TestARecordThatIsNotOursIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), hosting("www", "old.sim.test"))
	sets := "/dns/v2/zones/" + m.object("www/host").Facts.Parent + "/recordsets"
	for kind, data := range map[string]string{"A": "192.0.2.1", "AAAA": "2001:db8::1", "CNAME": "example.org."} {
		host := strings.ToLower(kind) + ".sim.test"
		theirs := sets + "/" + m.byHand(http.MethodPost, sets, fmt.Sprintf(`{"name": "%s.sim.test.", "type": %q, "records": [%q]}`, kind, kind, data))
		request := m.Apply(hosting("www", host))
		m.RunFor(time.Minute)
		wantWait(t, m.Reread(request), models.ReasonBlocked, host+" already has a record that is not this endpoint's")
		wantEqual(t, []any{data}, m.Outside(http.MethodGet, theirs, "")["records"])
		m.byHand(http.MethodDelete, theirs, "")
		m.stepwise(request, func() {})
	}
}

func TestAHostBelongsToOneEndpoint(t *testing.T) {
	storetest.OnBoth(t, func(t *testing.T, store storetest.Store) {
		m := meddled{jobstest.On(t, store), t}
		m.Drain()
		m.Succeed(m.Apply(network(), server("vm", nil), hosting("www", "shop.sim.test")))
		ask := func(team string, hosts ...string) error {
			_, err := m.Intake.Submit(t.Context(), models.System, team, applying(network(), server("vm", nil), hosting("theirs", hosts...)))
			return err
		}
		teams := []string{store.Team(t, "red").Name, store.Team(t, "green").Name, store.Team(t, "blue").Name}
		if err := ask("red", "Shop.sim.test."); err == nil || !strings.HasSuffix(err.Error(), "the host shop.sim.test already belongs to another team") {
			t.Errorf("got %v", err)
		}
		m.refusal(models.System, applying(hosting("second", "shop.sim.test")), models.CodeInvalid, "already belongs to www")
		m.stepwise(m.Apply(hosting("second", "shop.sim.test"), hosting("www")), func() {})
		deletion := m.Delete("second")
		if ask("red", "shop.sim.test") == nil {
			t.Error("the host was taken while its record was still there")
		}
		m.Succeed(deletion)

		var wg sync.WaitGroup
		var won atomic.Int32
		for i, team := range teams {
			hosts := []string{"shop.sim.test", "more.sim.test"}
			wg.Go(func() {
				if err := ask(team, hosts[i%2], hosts[1-i%2]); err == nil {
					won.Add(1)
				} else if models.CodeOf(err) != models.CodeInvalid {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		wantEqual(t, int32(1), won.Load())
	})
}

func TestOnlyAdminsChangeWhatIsInTheCatalog(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), pool(1, nil), server("vm", nil))
	member := m.Member(t, m.Default, "mia", models.Member)
	shop := func() intake.Item {
		return endpoint(func(s *spec.Endpoint) { s.Targets, s.Catalog = []string{"vm", "fleet"}, &spec.Catalog{Type: "shop"} })
	}
	m.refusal(member, applying(shop()), models.CodeForbidden, "Only an admin")
	m.Succeed(m.Apply(shop()))
	described := shop()
	described.Description = "mine"
	for _, order := range []intake.Order{
		applying(endpoint(nil)), applying(described), {Action: models.ActionDelete, Items: []intake.Item{{Name: "www"}}, Keep: true},
		{Action: models.ActionDelete, Items: []intake.Item{{Name: "vm"}}, Cascade: true},
	} {
		m.refusal(member, order, models.CodeForbidden, "Only an admin of the portal may change or delete www")
	}
	m.refusal(models.System, applying(item("twin", listed("shop").Spec)), models.CodeInvalid, "already belongs to www")

	// Its members still follow their servers, also once its own type has been seen in the catalog.
	m.sweep()
	request, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, intake.Order{
		Items: []intake.Item{pool(2, nil), server("vm", func(s *spec.Server) { s.Image = "ubuntu-24.04" })}, AllowReplace: true,
	})
	if err != nil {
		t.Fatal(err)
	}
	m.stepwise(request, func() {})
	wantEqual(t, 3, m.serving())

	// A service that has come since the catalog was last read is found before the create.
	theirs := m.byHand(http.MethodPost, "/identity/v3/services", `{"service": {"type": "billing"}}`)
	request = m.Apply(listed("billing"))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, theirs)
}

func TestNamesThatChangeSidesDoNotHoldUpANewNetwork(t *testing.T) {
	t.Parallel()
	named := func(public *spec.Override) intake.Item {
		return endpoint(func(s *spec.Endpoint) {
			s.Hosts, s.Public, s.Internal = []string{"www.sim.test"}, public, &spec.Override{}
		})
	}
	m := tenanted(t, network(), server("vm", nil), named(nil))
	m.Succeed(m.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{item("net", &spec.Network{CIDR: "10.1.0.0/24"}), named(&spec.Override{})}}))
	m.Succeed(m.Submit(intake.Order{AllowReplace: true, Items: []intake.Item{network(), named(nil)}}))
	wantEqual(t, []string(nil), audit(t, m.Portal, nil))
}
