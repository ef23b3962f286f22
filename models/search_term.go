package models

import (
	"slices"

	"gorm.io/gorm"

	"github.com/slipway-portal/slipway/models/spec"
)

// Up to this many rows are few: they are best gathered and then sorted. More are best met while
// walking a list in its own order, which then soon has a page of them.
const few = 200

// rarestTerm returns, of a kind and some labels, the term that fewest resources have or had, and whether they are few.
func (r Reader) rarestTerm(teamIDs []string, kind spec.Kind, labels []string) (rarest string, rare bool, err error) {
	terms := slices.Clone(labels)
	if kind != "" {
		terms = append(terms, "kind:"+string(kind))
	}
	least := few + 1
	for i, term := range terms {
		var count int
		if err := r.db.Raw("SELECT count(*) FROM (?) AS bearers", r.bearers(teamIDs, term).Limit(least)).Scan(&count).Error; err != nil {
			return "", false, err
		}
		if i == 0 || count < least {
			rarest, least = term, count
		}
	}
	return rarest, least <= few, nil
}

// bearers selects the IDs of the resources that have a term, deleted ones too.
func (r Reader) bearers(teamIDs []string, term string) *gorm.DB {
	return r.db.Table("terms").Select("resource_id").Where("terms.team_id IN ? AND term = ?", teamIDs, term)
}

// withTerm reads a team's resources from one of their terms, where they are in the order of the column "named".
func withTerm(resources *gorm.DB, teamID, term string) *gorm.DB {
	// SQLite keeps the order of a CROSS JOIN.
	return resources.Table("terms CROSS JOIN resources").Select("resources.*").
		Where("terms.team_id = ? AND term = ? AND live = TRUE AND resources.id = resource_id", teamID, term)
}
