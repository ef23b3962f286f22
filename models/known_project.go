package models

import (
	"cmp"
	"slices"
	"strings"

	"github.com/google/uuid"
	"gorm.io/gorm/clause"

	"github.com/slipway-portal/slipway/models/infra"
	"github.com/slipway-portal/slipway/models/spec"
)

// KnownProject is a Keystone project that someone who signed in had a role in. The portal's own
// account may not be allowed to list projects.
type KnownProject struct {
	ID, Name, DomainID string
}

// KnownProjects lists the first of them by name, for admins to choose from. The caller authorizes.
func (r Reader) KnownProjects() ([]KnownProject, error) {
	return all[KnownProject](r.db.Order("name").Limit(MaxLimit))
}

func (tx *Tx) rememberProjects(projects []KnownProject) error {
	projects = slices.Clone(projects)
	for i, p := range projects {
		projects[i] = KnownProject{printable(p.ID), printable(p.Name), printable(p.DomainID)}
	}
	// In one order, so that two sign-ins cannot deadlock.
	slices.SortFunc(projects, func(a, b KnownProject) int { return cmp.Compare(a.ID, b.ID) })
	if projects = slices.CompactFunc(projects, func(a, b KnownProject) bool { return a.ID == b.ID }); len(projects) == 0 {
		return nil
	}
	return tx.db.Clauses(clause.OnConflict{UpdateAll: true}).CreateInBatches(projects, MaxLimit).Error
}

// findProject takes any project's ID, or the name of a known one or of a cloud's own.
func (r Reader) findProject(text string, faults *Faults) (KnownProject, error) {
	if err := spec.CheckText(text, 64); err != nil {
		faults.Add("project", "%v", err)
		return KnownProject{}, nil
	}
	found, err := all[KnownProject](r.db.Where("id = ? OR name = ?", text, text).Order("id").Limit(DefaultLimit))
	if err != nil {
		return KnownProject{}, err
	}
	clouds, err := r.Clouds()
	for _, cloud := range clouds {
		if (text == cloud.ProjectName || text == cloud.ProjectID) && !slices.ContainsFunc(found, func(p KnownProject) bool { return p.ID == cloud.ProjectID }) {
			found = append(found, KnownProject{ID: cloud.ProjectID, Name: cloud.ProjectName})
		}
	}
	// What looks like an ID is one, even if someone has given it to their project as a name.
	if byID := slices.IndexFunc(found, func(p KnownProject) bool { return p.ID == text }); byID >= 0 {
		return found[byID], err
	} else if uuid.Validate(text) == nil {
		return KnownProject{ID: strings.ToLower(text), Name: text}, err
	}
	var choices []string
	for _, p := range found {
		choices = append(choices, p.ID+" in "+cmp.Or(p.DomainID, "the portal's own domain"))
	}
	switch len(found) {
	case 1:
		return found[0], err
	case 0:
		faults.Add("project", "%q is not the name of a project of anyone who has signed in; give its ID, which `openstack project show` prints", infra.Clip(text))
	default:
		faults.Add("project", "is the name of %d projects; give the ID of one: %s", len(found), Enumerate(choices, 5))
	}
	return KnownProject{}, err
}
