package web

import (
	"slices"

	"github.com/slipway-portal/slipway/models"
	"github.com/slipway-portal/slipway/models/spec"
)

const (
	// The map of a team with more resources than this is not laid out whole.
	mostMapped = 2000
	// A page of it then starts from this many.
	seedsPerPage = 20
)

// loadPart draws one page of the resources that the filters select, with what they are linked to.
func (v *mapView) loadPart(db models.Reader, network, cursor string) error {
	seeds, err := v.seeds(db, network, cursor)
	if err != nil {
		return err
	}
	around, err := neighbours(db, v.team.ID, seeds.Items)
	if err != nil {
		return err
	}
	var names []string
	for _, r := range seeds.Items {
		names = append(names, r.Name)
	}
	v.areas, v.next = mapAreas(around), seeds.Next
	v.areas = slices.DeleteFunc(v.areas, func(a *area) bool { return network != "" && a.key() != network })
	v.keep(names)
	return nil
}

func (v *mapView) seeds(db models.Reader, network, cursor string) (none models.Page[*models.Resource], err error) {
	filter := v.filters.resources()
	filter.Except, filter.Paging = unmappedKinds, models.Paging{Limit: seedsPerPage, Cursor: cursor}
	if network == "" || network == noNetwork {
		return db.Resources(v.team.ID, filter)
	}
	found, err := db.ResourcesNamed(v.team.ID, []string{network})
	if len(found) == 0 {
		return none, err
	}
	users, err := db.SomeDependants(found[0].ID, filter)
	if !v.filters.narrow() {
		users.Items = append(users.Items, found[0])
	}
	return users, err
}

// neighbours returns, by name, some resources, a few users of each but a network, and all that any of those link to.
func neighbours(db models.Reader, teamID string, seeds []*models.Resource) ([]*models.Resource, error) {
	around := slices.Clone(seeds)
	for _, r := range seeds {
		if r.Kind == spec.KindNetwork {
			continue
		}
		filter := models.ResourceFilter{Except: unmappedKinds}
		if r.Kind != spec.KindPool { // whose servers are drawn within it
			filter.Limit = mostInCluster
		}
		users, err := db.SomeDependants(r.ID, filter)
		if err != nil {
			return nil, err
		}
		around = append(around, users.Items...)
	}
	var names []string
	for _, r := range around {
		names = append(names, r.Names()...)
	}
	targets, err := db.ResourcesNamed(teamID, names)
	around = slices.DeleteFunc(append(around, targets...), func(r *models.Resource) bool { return slices.Contains(unmappedKinds, r.Kind) })
	slices.SortFunc(around, byName)
	return slices.CompactFunc(around, func(a, b *models.Resource) bool { return a.ID == b.ID }), err
}
