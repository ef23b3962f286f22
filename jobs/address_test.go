package jobs_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

func front(server string) intake.Item { return item("front", &spec.Address{Server: server}) }

func withAddress(t *testing.T) (m meddled, ip string) {
	t.Helper()
	m = meddled{jobstest.New(t), t}
	m.Succeed(m.Apply(network(), server("blue", nil), server("green", nil), front("blue")))
	return m, m.Resource("front").Outputs["public_ip"]
}

// wantLeads holds the cloud and the servers' outputs against where an address should lead: "" for nowhere.
func (m meddled) wantLeads(address, ip, name string) {
	m.t.Helper()
	var port any
	if name != "" {
		port = m.id(infra.NewRef(name, "port"))
	}
	view := m.Outside(http.MethodGet, "/network/v2.0/floatingips/"+m.Resource(address).Outputs["address_id"], "")
	if view["floating_ip_address"] != ip || view["port_id"] != port {
		m.t.Fatalf("%s should lead to %q, and the cloud has %v", ip, name, view)
	}
	resources, _ := standing(m.t, m.Portal)
	for _, r := range resources {
		if shows := r.Outputs["public_ip"] == ip; r.Kind == spec.KindServer && shows != (r.Name == name) {
			m.t.Errorf("%s leads to %q, and %s has the outputs %v", ip, name, r.Name, r.Outputs)
		}
	}
}

func TestAnAddressMovesAndOutlivesItsServers(t *testing.T) {
	m, ip := withAddress(t)
	m.wantLeads("front", ip, "blue")
	from := len(m.Cloud.Calls())
	m.Succeed(m.Apply(front("green")))
	wantEqual(t, []string{"PUT floatingips"}, changes(m.Portal, from))
	m.wantLeads("front", ip, "green")

	m.Succeed(m.Submit(intake.Order{Action: models.ActionRebuild, Items: []intake.Item{{Name: "green"}}, AllowReplace: true}))
	m.wantLeads("front", ip, "green")
	m.Succeed(m.Submit(intake.Order{Items: []intake.Item{item("net", &spec.Network{CIDR: "10.9.0.0/24"})}, AllowReplace: true}))
	m.wantLeads("front", ip, "green")

	m.Succeed(m.Apply(front("")))
	m.wantLeads("front", ip, "")
	m.Succeed(m.Apply(front("green")))
	m.Succeed(m.Delete("green"))
	m.wantLeads("front", ip, "")
	wantEqual(t, &spec.Address{}, m.Resource("front").Spec)
	m.Succeed(m.Apply(front("blue")))
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "net"}}, Cascade: true}))
	wantCloud(t, m.Portal, census{"floatingip": 1})
	m.Succeed(m.Delete("front"))
	wantCloud(t, m.Portal, nil)
}

func TestARetriedDeleteOfAServerSparesItsAddress(t *testing.T) {
	m, ip := withAddress(t)
	request := m.Delete("blue")
	cancel(t, m.Portal, request)
	m.Succeed(retry(t, m.Portal, m.Reread(request)))
	m.wantLeads("front", ip, "")
	wantAllReady(t, m.Portal)
}

func TestAServerHasOnePublicAddress(t *testing.T) {
	m, ip := withAddress(t)
	public := func(s *spec.Server) { s.PublicIP = true }
	second := func(server string) intake.Item { return item("second", &spec.Address{Server: server}) }
	m.refusal(models.System, applying(server("blue", public)), models.CodeInvalid, "spec.public_ip: blue has the address front")
	m.refusal(models.System, applying(second("blue")), models.CodeInvalid, "spec.server: blue has the address front")
	m.refusal(models.System, applying(item("net", &spec.Network{CIDR: "10.42.0.0/24", Routed: new(false)})), models.CodeInvalid, "needs a router")
	m.refusal(models.System, applying(item("front", &spec.Address{ExternalNetwork: "publik"})), models.CodeInvalid, "spec.external_network: the cloud has no")
	m.Succeed(m.Apply(server("green", public)))
	m.refusal(models.System, applying(second("green")), models.CodeInvalid, "spec.server: green has a public address of its own")

	m.Succeed(m.Apply(second("green"), server("green", nil)))
	m.Succeed(m.Apply(front("green"), second("blue")))
	m.wantLeads("front", ip, "green")
	m.wantLeads("second", m.Resource("second").Outputs["public_ip"], "blue")
	wantEqual(t, spec.Usage{"public_ips": 1}, m.Resource("front").Uses)
}

func TestAnAddressThatIsMeddledWith(t *testing.T) {
	m, ip := withAddress(t)
	path := "/network/v2.0/floatingips/" + m.id("front/address")
	m.byHand(http.MethodPut, path, `{"floatingip": {"port_id": null}}`)
	wantEqual(t, []string{"PUT floatingips"}, m.sweep())
	m.wantLeads("front", ip, "blue")

	m.byHand(http.MethodDelete, path, "")
	if calls := m.sweep(); calls != nil || m.Resource("front").State != models.ResourceDegraded || m.Resource("blue").Outputs["public_ip"] != "" {
		t.Fatalf("after the calls %v, front is %s and blue has %v", calls, m.Resource("front").State, m.Resource("blue").Outputs)
	}
	m.Succeed(m.repair("front"))
	ip = m.Resource("front").Outputs["public_ip"]
	m.wantLeads("front", ip, "blue")

	imported := front("blue")
	imported.Import = m.id("front/address")
	m.Succeed(m.Submit(intake.Order{Action: models.ActionDelete, Items: []intake.Item{{Name: "front"}}, Keep: true}))
	from := len(m.Cloud.Calls())
	m.Succeed(m.Apply(imported))
	if calls := slices.Concat(changes(m.Portal, from), m.sweep()); len(calls) > 0 {
		t.Errorf("the import changed the cloud: %v", calls)
	}
	m.wantLeads("front", ip, "blue")
}
