package web_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models/spec"
)

// crowd asks for one more of a kind than a form lists, under names that sort first.
func (b *tab) crowd(s spec.Spec) {
	var items []intake.Item
	for n := range 101 {
		items = append(items, intake.Item{Name: fmt.Sprintf("a-%s-%03d", s.Kind(), n), Spec: s})
	}
	b.Apply(items...)
}

func (b *tab) liftQuotas() {
	for service, names := range map[string][]string{"compute": {"instances", "cores", "ram"}, "network": {"network", "subnet", "port"}} {
		for _, name := range names {
			b.SetKnownQuota(service, name, -1)
		}
	}
}

func TestALongListIsCutShortAndFindReachesTheRest(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.liftQuotas()
	b.standUp("vm", spec.Server{}, intake.Item{Name: "work", Spec: &spec.Network{CIDR: "10.0.1.0/24"}})
	b.get(newServer).omits("data-find")
	b.crowd(&spec.Network{CIDR: "10.9.0.0/24", Routed: new(false)})

	form := b.get(newServer).says("fold-network", "too many to list", "a-network-099").omits("a-network-100", `value="work"`)
	// Enter in the field, with no script.
	form = form.submit("name", "next", "description", "Typed before", "network", "a-network-007", "find.network", "wor 10.0.1").is(http.StatusOK)
	form.holds("name", "next").holds("description", "Typed before").holds("network", "a-network-007").omits("a-network-008")
	if _, open := attribute(form.find("id", "fold-network"), "open"); !open {
		t.Error("what was found is folded away")
	}
	if _, focused := attribute(form.find("id", "field-find.network"), "autofocus"); !focused {
		t.Error("the cursor has left the field")
	}
	form = form.submit("find.network", "work").says("field-find.network-hint", "Too many match").says("field-network", "work (10.0.1.0/24")
	form.submit("network", "work").find("id", "request")
	if got := b.Resource("next").Spec.(*spec.Server).Network; got != "work" {
		t.Errorf("the server is on %s", got)
	}

	b.get(vmPage+"/edit").holds("network", "net").says("field-network", "net (10.0.0.0/24")
	b.get(newServer+"?like=vm").holds("network", "net").says("field-network", "net (10.0.0.0/24")
	b.get(newServer).submit("find.network", "\x00\xff"+strings.Repeat(" x", 30)).is(http.StatusOK)
	if cidr := b.get(defaultTeam + "/new/network").values().Get("cidr"); slices.Contains([]string{"10.0.0.0/24", "10.0.1.0/24"}, cidr) {
		t.Errorf("%s is suggested, which a network beyond the list has", cidr)
	}
}

func TestAnAddressTakesAServerBeyondTheList(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	b.liftQuotas()
	b.standUp("vm", spec.Server{PublicIP: true})
	b.crowd(&spec.Server{Flavor: "m1.small", Image: "debian-12", Network: "net"})

	b.get(defaultTeam+"/new/address").omits(`value="vm"`).submit("find.server", "vm").says("field-server", "vm (gives up").
		submit("name", "front", "server", "vm").find("id", "request")
	if b.Resource("vm").Spec.(*spec.Server).PublicIP {
		t.Error("the server has kept its own address")
	}
	b.get(vmPage+"/edit").says("fold-network", "Its public address is front")
	b.get(defaultTeam+"/resources/front").says("more-destinations", "Find another")
	b.get(defaultTeam+"/new/snapshot").says("field-source", "vm")
}
