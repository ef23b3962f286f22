package jobs_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

// published is a public endpoint in the catalog, whose service type is its name.
func published(name, host string, change func(*spec.Endpoint)) intake.Item {
	s := &spec.Endpoint{Targets: []string{"vm"}, Port: 80, Public: &spec.Override{}, Hosts: []string{host}, Catalog: &spec.Catalog{Type: name}}
	if change != nil {
		change(s)
	}
	return item(name, s)
}

// squat gives x.sim.test a stranger's record, and returns its path.
func (m meddled) squat() string {
	sets := "/dns/v2/zones/" + m.object("www/host").Facts.Parent + "/recordsets"
	return sets + "/" + m.byHand(http.MethodPost, sets, `{"name": "x.sim.test.", "type": "A", "records": ["192.0.2.1"]}`)
}

func TestAHostIsPublishedOnlyOnceItsRecordIsOurs(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil))
	m.stepwise(m.Apply(published("www", "old.sim.test", nil)), func() {
		if m.Cloud.Census()["catalog_endpoint"] > 0 && (!m.object("www/listener").Settled() || !m.object("www/host").Settled()) {
			t.Fatal("the catalog has a URL that does not work yet")
		}
	})
	theirs, old := m.squat(), m.id("www/host")
	registered := func() string {
		return fmt.Sprint(m.Outside(http.MethodGet, "/identity/v3/endpoints/"+m.id("www/catalog:public"), "")["url"])
	}
	request := m.Apply(published("www", "x.sim.test", nil))
	m.RunFor(time.Minute)
	wantWait(t, m.Reread(request), models.ReasonBlocked, "x.sim.test")
	wantEqual(t, "http://old.sim.test", registered())
	wantEqual(t, "http://"+m.Resource("www").Outputs["public_ip"], m.Resource("www").Outputs["public_url"])

	m.byHand(http.MethodDelete, theirs, "")
	m.stepwise(request, func() {
		if row := m.object("www/host"); registered() == "http://old.sim.test" && (row.CloudID != old || row.State != models.ObjectReady) {
			t.Fatal("the record has gone while the catalog names it")
		}
	})
	wantEqual(t, "http://x.sim.test", registered())
	wantEqual(t, "http://x.sim.test", m.Resource("www").Outputs["public_url"])
}

func TestAnOldHostNeverHoldsUpItsSuccessor(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), published("www", "a.sim.test", nil), published("two", "b.sim.test", nil))
	for _, items := range [][]intake.Item{
		{published("www", "b.sim.test", nil), published("two", "a.sim.test", nil)},
		{published("www", "c.sim.test", func(s *spec.Endpoint) { s.Public.Provider = "amphora" })},
		{published("www", "d.sim.test", func(s *spec.Endpoint) { s.Public, s.Port = nil, 81 })},
		{published("two", "e.sim.test", func(s *spec.Endpoint) { s.Public.URL, s.Port = "https://example.org", 81 })},
		{published("www", "f.sim.test", func(s *spec.Endpoint) { s.TargetPort = 82 }), server("vm", func(s *spec.Server) { s.Image = "ubuntu-24.04" })},
	} {
		m.stepwise(m.Submit(intake.Order{Items: items, AllowReplace: true}), func() {})
	}
}

func TestAHostIsHeldUntilItsEndpointIsBuiltWithoutIt(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), server("vm", nil), hosting("www", "old.sim.test"))
	m.squat()
	m.Team(t, "red")
	take := func(host string) error {
		_, err := m.Intake.Submit(t.Context(), models.System, "red", applying(network(), server("vm", nil), hosting("theirs", host)))
		return err
	}
	request := m.Submit(intake.Order{Items: []intake.Item{hosting("www", "x.sim.test")}, RollBack: true, Timeout: 2 * time.Minute})
	m.RunFor(time.Minute)
	wantEqual(t, models.CodeInvalid, models.CodeOf(take("old.sim.test")))
	m.Settle()
	if advice := m.Reread(request).Failure.Advice; !strings.Contains(advice, "Rolled back") {
		t.Error(advice)
	}

	// A move to a new endpoint is rolled back too.
	m.Submit(intake.Order{Items: []intake.Item{hosting("www"), hosting("second", "old.sim.test", "x.sim.test")}, RollBack: true, Timeout: time.Minute})
	m.Settle()
	wantEqual(t, "http://old.sim.test", m.Resource("www").Outputs["internal_url"])

	if _, err := m.Intake.Cancel(t.Context(), models.System, m.Apply(hosting("www")).ID, models.Idempotency{}); err != nil {
		t.Fatal(err)
	}
	m.refusal(models.System, applying(hosting("second", "old.sim.test")), models.CodeInvalid, "already belongs to www")
	m.Succeed(m.Apply(hosting("www")))
	wantEqual(t, nil, take("old.sim.test"))
}

func TestMembersNeitherStopNorReplaceWhatIsInTheCatalog(t *testing.T) {
	t.Parallel()
	m := tenanted(t, network(), item("other", &spec.Network{CIDR: "10.7.0.0/24"}), server("vm", nil), listed("shop"))
	member := m.Member(t, m.Default, "mia", models.Member)
	cancel := func(request *models.Request) error {
		_, err := m.Intake.Cancel(t.Context(), member, request.ID, models.Idempotency{})
		return err
	}
	submit := func(order intake.Order) *models.Request {
		request, err := m.Intake.Submit(t.Context(), member, models.DefaultTeam, order)
		if err != nil {
			t.Fatal(err)
		}
		return request
	}
	replacing := func(change func(*spec.Server)) intake.Order {
		return intake.Order{Items: []intake.Item{server("vm", change)}, AllowReplace: true}
	}
	m.refusal(member, replacing(func(s *spec.Server) { s.Network = "other" }), models.CodeForbidden, "This would replace www")
	newImage := replacing(func(s *spec.Server) { s.Image = "ubuntu-24.04" })
	wantEqual(t, nil, cancel(submit(newImage)))
	newImage.Items = append(newImage.Items, listed("shop"))
	m.Succeed(submit(newImage))

	m.byHand(http.MethodDelete, lbaas+"loadbalancers/"+m.id("www/endpoint")+"?cascade=true", "")
	m.sweep()
	m.Succeed(submit(intake.Order{Action: models.ActionRepair, Items: []intake.Item{{Name: "www"}}, AllowReplace: true}))

	for _, ask := range []func() *models.Request{
		func() *models.Request { return m.Apply(endpoint(nil)) },
		func() *models.Request { return m.Apply(listed("billing")) },
		func() *models.Request { return m.Delete("www") },
	} {
		request := ask()
		wantEqual(t, models.CodeForbidden, models.CodeOf(cancel(request)))
		m.Succeed(request)
	}
}
