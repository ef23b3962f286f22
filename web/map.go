package web

import (
	"net/http"
	"slices"
	"strconv"

	"github.com/slipway-portal/slipway/models"
)

const (
	// A page of the map has about this many shapes, of this many networks at most.
	shapesPerPage = 60
	areasPerPage  = 10
	// noNetwork stands in the address for the area that has none. No name can be this.
	noNetwork = "_"
)

type mapView struct {
	frame
	filters filters
	areas   []*area
	// folded is set if areas may have been cut short, to be opened one at a time. next is a cursor.
	folded bool
	next   string
	// partial is set if the areas have only what one page of resources is linked to.
	partial bool
}

func mapRoute(team string) string { return teamRoute(team, "map") }

func (*site) teamMap(v *visit) error {
	view := mapView{frame: v.frame, filters: v.filters()}
	counts, err := v.db.CountResources(v.team.ID)
	if err != nil {
		return err
	}
	if view.partial = census(counts).count("", "") > mostMapped; view.partial {
		if err := view.loadPart(v.db, v.Query("network"), v.Query("cursor")); err != nil {
			return err
		}
		return v.show(http.StatusOK, "Map", mapPage(view))
	}
	resources, err := v.db.ResourcesInBrief(v.team.ID, unmappedKinds)
	if err != nil {
		return err
	}
	view.areas = mapAreas(resources)
	if chosen := v.Query("network"); chosen != "" {
		view.areas = slices.DeleteFunc(view.areas, func(a *area) bool { return a.key() != chosen })
	}
	if view.filters.narrow() {
		names, err := v.db.MatchingNames(v.team.ID, view.filters.resources())
		if err != nil {
			return err
		}
		view.keep(names)
	}
	skipped, _ := strconv.Atoi(v.Query("cursor")) // anything else is the first page
	view.turnTo(max(0, skipped))
	return v.show(http.StatusOK, "Map", mapPage(view))
}

// keep leaves the clusters that have one of the names, or all of a network that alone has one.
func (v *mapView) keep(names []string) {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	isWanted := func(r *models.Resource) bool { return wanted[r.Name] }
	v.areas = slices.DeleteFunc(v.areas, func(a *area) bool {
		found := slices.DeleteFunc(slices.Clone(a.clusters), func(c cluster) bool {
			return !slices.ContainsFunc(c, func(n *mapNode) bool { return wanted[n.Name] || slices.ContainsFunc(n.servers, isWanted) })
		})
		if len(found) > 0 {
			a.clusters = found
			a.count()
		}
		return len(found) == 0 && !wanted[a.key()]
	})
}

// turnTo pages through the clusters of one area, or else through the areas, which share a page's shapes.
func (v *mapView) turnTo(skipped int) {
	if len(v.areas) == 1 {
		a := v.areas[0]
		rest := a.clusters[min(skipped, len(a.clusters)):]
		if a.clusters = within(rest, shapesPerPage); len(a.clusters) < len(rest) {
			v.next = strconv.Itoa(skipped + len(a.clusters))
		}
		return
	}
	if v.areas = v.areas[min(skipped, len(v.areas)):]; len(v.areas) > areasPerPage {
		v.areas, v.next = v.areas[:areasPerPage], strconv.Itoa(skipped+areasPerPage)
	}
	total := 0
	for _, a := range v.areas {
		total += a.size
	}
	if v.folded = total > shapesPerPage; v.folded {
		const row = 8 // four servers, each with a volume
		for _, a := range v.areas {
			a.clusters = within(a.clusters, max(1, shapesPerPage/len(v.areas)/row)*row)
		}
	}
}

// within returns the first clusters, and at least one, that have no more than so many shapes.
func within(clusters []cluster, shapes int) []cluster {
	for i, c := range clusters {
		if shapes -= len(c); shapes < 0 && i > 0 {
			return clusters[:i]
		}
	}
	return clusters
}

func (a *area) key() string {
	if a.network == nil {
		return noNetwork
	}
	return a.network.Name
}

// unshown counts what has been cut from the area.
func (a *area) unshown() int {
	shown := area{clusters: a.clusters}
	shown.count()
	return a.size - shown.size
}
