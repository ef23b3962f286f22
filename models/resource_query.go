package models

import (
	"encoding/json"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// ResourceFilter selects a team's resources. Empty fields select all.
type ResourceFilter struct {
	Kind   spec.Kind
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

// ResourcesByID returns resources, deleted ones too.
func (r Reader) ResourcesByID(ids []string) ([]*Resource, error) {
	return among[*Resource](r.db.Order("id"), "id IN ?", ids)
}

// Resources lists a team's resources by name.
func (r Reader) Resources(teamID string, filter ResourceFilter) (Page[*Resource], error) {
	query, err := r.matching(teamID, filter)
	if err != nil {
		return Page[*Resource]{}, err
	}
	return paged(query, filter.Paging, "name", false, func(r *Resource) string { return r.Name })
}

func (r Reader) matching(teamID string, filter ResourceFilter) (*gorm.DB, error) {
	query := r.resourcesOf(teamID).Where(&Resource{Kind: filter.Kind, Parent: filter.Parent})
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
	return all[ResourceCount](r.resourcesOf(teamID).Select("kind, state, count(*) AS count").Group("kind, state"))
}

// Dependants returns the resources whose specs name any of these, apart from those that are on
// their way out: their objects' edges keep the order of deletion.
func (r Reader) Dependants(ids ...string) ([]*Resource, error) {
	return among[*Resource](r.db.Where("state <> ?", ResourceDeleting).Order("name"), "id IN (SELECT resource_id FROM links WHERE target_id IN ?)", ids)
}

func jsonString(text string) string {
	encoded, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
	return string(encoded)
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
	query, err := r.matching(teamID, filter)
	if err == nil {
		err = query.Pluck("name", &names).Error
	}
	return names, err
}
