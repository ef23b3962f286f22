package models

import (
	"slices"
	"strings"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ResourceFilter selects a team's resources. Empty fields select all.
type ResourceFilter struct {
	// Kind keeps one kind, and Except leaves some out.
	Kind   spec.Kind
	Except []spec.Kind
	States []ResourceState
	// Labels are each "key" or "key=value", and must all match.
	Labels []string
	// Query is words that must all be in the name, description, labels, outputs or cloud IDs.
	Query string
	// Parent keeps the children of the resource of that name, and NoChildren those that have no parent.
	Parent     string
	NoChildren bool
	Paging
}

// ResourceCount is how many of a team's resources are of one kind and in one state.
type ResourceCount struct {
	Kind  spec.Kind
	State ResourceState
	Count int
}

func (r Reader) resourcesOf(teamID string) *gorm.DB {
	return r.db.Model(&Resource{}).Where("team_id = ? AND removed_at IS NULL", teamID)
}

// talliesOf has a row for each lot of the team's resources that are alike, which triggers keep.
func (r Reader) talliesOf(teamID string) *gorm.DB {
	return r.db.Table("tallies").Where("team_id = ?", teamID)
}

// NoSuchResource is the refusal for a name that the team does not have.
func NoSuchResource(name string) error {
	return Errorf(CodeResourceNotFound, "There is no resource named %q.", infra.Clip(name))
}

// Resource returns the team's resource of that name.
func (r Reader) Resource(teamID, name string) (*Resource, error) {
	resource, awaited, err := r.ResourceOrAwaited(teamID, name)
	if err == nil && awaited {
		return nil, NotYet(resource)
	}
	return resource, err
}

// ResourcesNamed returns those of the names that the team has.
func (r Reader) ResourcesNamed(teamID string, names []string) ([]*Resource, error) {
	return among[*Resource](r.resourcesOf(teamID), "name IN ?", names)
}

// Remade reports whether a deleted resource has had a namesake since, which is gone too.
func (r Reader) Remade(gone *Resource) (bool, error) {
	ids, err := all[string](r.db.Table("resources").Select("id").
		Where("team_id = ? AND name = ? AND removed_at IS NOT NULL AND removed_at >= ? AND id <> ?", gone.TeamID, gone.Name, gone.RemovedAt, gone.ID).Limit(1))
	return len(ids) > 0, err
}

// ResourcesByID returns resources, deleted ones too.
func (r Reader) ResourcesByID(ids []string) ([]*Resource, error) {
	return among[*Resource](r.db.Order("id"), "id IN ?", ids)
}

// Resources lists a team's resources by name.
func (r Reader) Resources(teamID string, filter ResourceFilter) (Page[*Resource], error) {
	query, err := filter.narrow(r.db.Model(&Resource{}).Where("resources.team_id = ? AND removed_at IS NULL", teamID))
	if err != nil {
		return Page[*Resource]{}, err
	}
	query, narrowed, err := r.byRareWord(query, []string{teamID}, strings.Fields(filter.Query))
	if err != nil {
		return Page[*Resource]{}, err
	}
	order := "name"
	switch {
	case narrowed:
	case filter.Parent != "":
		query = r.via(query, "resources", "resources_by_parent_name").Where("parent <> ''")
	case len(filter.States) > 0 && !slices.Contains(filter.States, ResourceReady):
		query = r.via(query, "resources", "resources_unready").Where("state <> 'ready'")
	case len(filter.Labels) > 0:
		term, _, err := r.rarestTerm([]string{teamID}, filter.Kind, filter.Labels)
		if err != nil {
			return Page[*Resource]{}, err
		}
		query, order = withTerm(query, teamID, term), "named"
	case filter.Kind != "":
		query = r.via(query, "resources", "resources_by_kind")
	}
	return paged(query, filter.Paging, order, false, func(r *Resource) string { return r.Name })
}

func (filter ResourceFilter) narrow(resources *gorm.DB) (*gorm.DB, error) {
	query := resources
	if filter.Kind != "" {
		query = query.Where("kind = ?", filter.Kind)
	}
	if len(filter.Except) > 0 {
		query = query.Where("kind NOT IN ?", filter.Except)
	}
	if filter.Parent != "" {
		query = query.Where("parent = ?", filter.Parent)
	}
	if filter.NoChildren {
		query = query.Where("parent_id = ''")
	}
	if len(filter.States) > 0 {
		query = query.Where("state IN ?", filter.States)
	}
	words, err := searchWords(filter.Query, filter.Labels)
	for _, word := range words {
		query = query.Where(having(word))
	}
	return labelled(query, filter.Labels), err
}

// ResourceNames lists the names of up to MaxLimit of the team's resources of a kind, apart from
// those being deleted.
func (r Reader) ResourceNames(teamID string, kind spec.Kind) (names []string, err error) {
	err = r.resourcesOf(teamID).Where("kind = ? AND NOT doomed", kind).Order("name").Limit(MaxLimit).Pluck("name", &names).Error
	return names, err
}

// CountResources counts a team's resources by kind and state.
func (r Reader) CountResources(teamID string) ([]ResourceCount, error) {
	return all[ResourceCount](r.talliesOf(teamID).Select("kind, state, sum(count) AS count").Group("kind, state"))
}

// Dependants returns the resources whose specs name any of these, apart from those that are on
// their way out: their objects' edges keep the order of deletion.
func (r Reader) Dependants(ids ...string) ([]*Resource, error) {
	return among[*Resource](r.db.Where("state <> ?", ResourceDeleting).Order("name"), "id IN (SELECT resource_id FROM links WHERE target_id IN ?)", ids)
}

// SomeDependants is Dependants a page at a time, oldest first, for what very many may name, such as a network.
func (r Reader) SomeDependants(id string, filter ResourceFilter) (Page[*Resource], error) {
	query, err := filter.narrow(r.db.Table("links CROSS JOIN resources").Select("resources.*").
		Where("target_id = ? AND resources.id = resource_id AND state <> ?", id, ResourceDeleting))
	if err != nil {
		return Page[*Resource]{}, err
	}
	return paged(query, filter.Paging, "resource_id", false, func(r *Resource) string { return r.ID })
}

// Children returns, oldest first, the resources that these have made.
func (r Reader) Children(ids ...string) ([]*Resource, error) {
	return among[*Resource](r.db.Where("parent_id <> '' AND removed_at IS NULL").Order("id"), "parent_id IN ?", ids)
}

// Descendants returns the children of these resources, their children, and so on, each after its parent.
func (r Reader) Descendants(ids ...string) (all []*Resource, err error) {
	for len(ids) > 0 && err == nil {
		var children []*Resource
		children, err = r.Children(ids...)
		all, ids = append(all, children...), nil
		for _, child := range children {
			ids = append(ids, child.ID)
		}
	}
	return all, err
}

// Targets returns the resources that one names.
func (r Reader) Targets(id string) ([]*Resource, error) {
	return all[*Resource](r.db.Where("id IN (SELECT target_id FROM links WHERE resource_id = ?)", id).Order("name"))
}

// ResourcesInBrief returns all the team's resources but those of these kinds, by name, with only
// what tells how they are linked and where they stand.
func (r Reader) ResourcesInBrief(teamID string, except []spec.Kind) ([]*Resource, error) {
	return all[*Resource](r.resourcesOf(teamID).Where("kind NOT IN ?", except).Order("name").
		Select("id", "name", "kind", "parent", "part", "spec", "state", "outputs"))
}

// MatchingNames returns the names of all the team's resources that the filter selects, on no pages.
func (r Reader) MatchingNames(teamID string, filter ResourceFilter) (names []string, err error) {
	query, err := filter.narrow(r.resourcesOf(teamID))
	if err == nil {
		err = query.Pluck("name", &names).Error
	}
	return names, err
}
