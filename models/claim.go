package models

import (
	"cmp"
	"slices"

	"gorm.io/gorm/clause"
)

// Claim gives a name, such as a host in DNS, to one resource of all the teams'. It lasts until the
// resource is built without the name or is gone, or one request moves it to another.
type Claim struct {
	Name       string `gorm:"primaryKey"`
	ResourceID string
}

// Claimant is who holds a name.
type Claimant struct{ Name, ResourceID, Resource, TeamID string }

// Claimants returns the holders of those of the names that are held.
func (r Reader) Claimants(names []string) ([]Claimant, error) {
	return among[Claimant](r.db.Table("claims").Select("claims.name, resource_id, resources.name AS resource, team_id").
		Joins("JOIN resources ON resources.id = resource_id"), "claims.name IN ?", names)
}

// AddClaims stores claims, which may take their names from these resources. It returns the first name
// that another holds: on PostgreSQL, a team may have taken it since this transaction looked.
func (tx *Tx) AddClaims(claims []Claim, yielding []string) (taken string, err error) {
	var names []string
	for _, claim := range claims {
		names = append(names, claim.Name)
	}
	if err := eachChunk(names, func(names []string) error {
		return tx.db.Where("name IN ? AND resource_id IN ?", names, yielding).Delete(&Claim{}).Error
	}); err != nil {
		return "", err
	}
	// In one order for all, so that no two wait for each other.
	for _, claim := range slices.SortedFunc(slices.Values(claims), func(a, b Claim) int { return cmp.Compare(a.Name, b.Name) }) {
		if result := tx.db.Clauses(clause.OnConflict{DoNothing: true}).Create(&claim); result.Error != nil || result.RowsAffected == 0 {
			return claim.Name, result.Error
		}
	}
	return "", nil
}

// ReleaseClaims frees the resource's names, other than those that it keeps.
func (tx *Tx) ReleaseClaims(resource *Resource, kept ...string) error {
	query := tx.db.Where("resource_id = ?", resource.ID)
	if len(kept) > 0 {
		query = query.Where("name NOT IN ?", kept)
	}
	return query.Delete(&Claim{}).Error
}
