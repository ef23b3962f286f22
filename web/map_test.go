package web_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/slipway-portal/slipway/jobs/intake"
	"github.com/slipway-portal/slipway/jobs/jobstest"
	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

func TestTheMapDrawsWhatIsOnEachNetwork(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	const route = defaultTeam + "/map"
	b.get(route).says("map", "Nothing to draw yet")

	disk := &spec.Volume{SizeGB: 1}
	b.standUp("web", spec.Server{Volumes: []string{"data"}, SecurityGroups: []string{"wall"}, Power: spec.Stopped},
		intake.Item{Name: "data", Spec: disk}, intake.Item{Name: "spare", Spec: disk}, intake.Item{Name: "wall", Spec: &spec.SecurityGroup{}})
	b.get(route).lists("map", "data-area", "net", "_").lists("map", "data-shape", "net", "web", "data", "spare").
		lists("map", "data-to", "data").says("map", "Stopped", b.Resource("web").Outputs["private_ip"])
	b.get(route+"?q=data").lists("map", "data-shape", "net", "web", "data")
	b.get(route+"?network=_").lists("map", "data-shape", "spare")
	b.get(route+"?state=attention").says("map", "Nothing matches")
}

func TestALargeMapIsFoldedAndItsPagesMissNothing(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	var resources []*models.Resource
	add := func(name string, s spec.Spec) {
		resources = append(resources, &models.Resource{ID: models.NewID(), TeamID: b.Default.ID, Name: name, Kind: s.Kind(), Spec: s, State: models.ResourceReady})
	}
	add("a-net", &spec.Network{CIDR: "10.0.0.0/16"})
	add("db", &spec.Database{Network: "a-net"})
	for i := range 60 {
		add(fmt.Sprint("disk-", i), &spec.Volume{SizeGB: 1})
		add(fmt.Sprint("web-", i), &spec.Server{Network: "a-net", Volumes: []string{fmt.Sprint("disk-", i)}, Uses: []string{"db"}})
	}
	onIt := len(resources)
	add("b-net", &spec.Network{CIDR: "10.1.0.0/16"})
	b.MustWrite(t, func(tx *models.Tx) error { return tx.AddResources(resources) })
	b.get(defaultTeam+"/map").lists("map", "data-area", "a-net", "b-net").says("map", "121 resources", "See all")

	seen := map[string]bool{}
	for route := defaultTeam + "/map?network=a-net"; route != ""; {
		page := b.get(route).omits("also uses")
		shapes := slices.Compact(slices.Sorted(slices.Values(page.each("map", "data-shape"))))
		if len(shapes) > 61 {
			t.Errorf("%s has %d shapes", route, len(shapes))
		}
		for _, name := range shapes {
			seen[name] = true
		}
		if links := page.each("map", "href"); strings.Contains(page.html, "Next page") {
			route = b.routeOf(links[len(links)-1])
		} else {
			route = ""
		}
	}
	if len(seen) != onIt {
		t.Errorf("the pages have %d resources, want %d", len(seen), onIt)
	}
}
