package models

import (
	"cmp"
	"slices"

	"gorm.io/gorm/clause"
)

// Claim gives a name, such as a host in DNS, to one resource of all the teams'. It lasts until the
// spec drops the name or the resource is gone.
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

// ReplaceClaims gives these resources the claims, and no others. It returns the first name that
// another holds: on PostgreSQL, a team may have taken it since this transaction looked.
func (tx *Tx) ReplaceClaims(resourceIDs []string, claims []Claim) (taken string, err error) {
	if err := eachChunk(resourceIDs, func(ids []string) error {
		return tx.db.Where("resource_id IN ?", ids).Delete(&Claim{}).Error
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

func (tx *Tx) releaseClaims(resource *Resource) error {
	_, err := tx.ReplaceClaims([]string{resource.ID}, nil)
	return err
}
