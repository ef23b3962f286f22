package web_test

import (
	"errors"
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

func TestACrowdedTeamIsReadAPartAtATime(t *testing.T) {
	b := openTab(t, jobstest.New(t))
	var resources []*models.Resource
	var links []models.Link
	add := func(name string, s spec.Spec, targets ...*models.Resource) *models.Resource {
		r := &models.Resource{ID: models.NewID(), TeamID: b.Default.ID, Name: name, Kind: s.Kind(), Spec: s, State: models.ResourceReady}
		for _, target := range targets {
			links = append(links, models.Link{ResourceID: r.ID, TargetID: target.ID})
		}
		resources = append(resources, r)
		return r
	}
	network := add("net", &spec.Network{CIDR: "10.0.0.0/16"})
	add("web", &spec.Server{Network: "net", Volumes: []string{"data"}}, network, add("data", &spec.Volume{SizeGB: 1}))
	for i := range 110 {
		add(fmt.Sprint("vm-", i), &spec.Server{Network: "net"}, network)
	}
	for i := range 1900 {
		add(fmt.Sprint("volume-", i+1), &spec.Volume{SizeGB: 1})
	}
	b.MustWrite(t, func(tx *models.Tx) error { return errors.Join(tx.AddResources(resources), tx.ReplaceLinks(nil, links)) })

	b.get(defaultTeam+"/map").says("map", "too many resources to draw at once", "All that is on it", "Next page")
	b.get(defaultTeam+"/map?q=data").lists("map", "data-shape", "net", "web", "data")
	seen := map[string]bool{}
	for route := defaultTeam + "/map?network=net"; route != ""; {
		page := b.get(route)
		for _, name := range page.each("map", "data-shape") {
			seen[name] = true
		}
		if route = ""; strings.Contains(page.html, "Next page") {
			links := page.each("map", "href")
			route = b.routeOf(links[len(links)-1])
		}
	}
	if len(seen) != 113 {
		t.Errorf("the network's pages have %d resources, want 113", len(seen))
	}
	for route, want := range map[string]string{"/resources/net": "and many more", "/new/volume": `value="volume-1901"`} {
		if !strings.Contains(b.get(defaultTeam+route).html, want) {
			t.Errorf("%s lacks %s", route, want)
		}
	}
}
